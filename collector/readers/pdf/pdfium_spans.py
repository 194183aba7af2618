"""Spans from pdfium.

A call into pdfium costs as much as ten steps of Python, and a page has thousands of characters. So the text comes in
one call, only the two ends of each word are asked for their place, `map` makes the calls, and NumPy joins the words.
"""

import ctypes
import re
from collections import deque
from collections.abc import Callable
from ctypes import c_float, c_int, c_size_t, c_uint, c_void_p
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from collector.pages import Font
from collector.readers.pdf.spans import ACCENTS, Sheet, Span, accented, font_named

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

_CLASSES = np.zeros(0x110000, np.uint8)
_BLANK, _ACCENT = 1, 2
_CLASSES[[0, 9, 10, 13, 32, 160]] = _BLANK
_CLASSES[[ord(accent) for accent in ACCENTS if accent not in "`ˆ˜¯"]] = _ACCENT  # those four abound in formulas
_LETTERSPACED = re.compile(r" ?(?:[^\W\d]{1,2} ){4,}[^\W\d]{1,2}\W?", re.ASCII)
_MAX_ACCENTS = 400
_ITALIC_FLAG = 1 << 6
_WORD_GAP = 0.9
"""In ems: words that stand closer are one span."""


def _bare(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The same C function, taking handles as plain integers, which halves the cost of a call."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, c_void_p).value or 0)


_unicode_at = _bare(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_object_at = _bare(raw.FPDFText_GetTextObject, c_size_t, c_void_p, c_int)
_box_at = _bare(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_matrix_at = _bare(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_size_at = _bare(raw.FPDFText_GetFontSize, ctypes.c_double, c_void_p, c_int)
_is_generated = _bare(raw.FPDFText_IsGenerated, c_int, c_void_p, c_int)
_font_of = _bare(raw.FPDFTextObj_GetFont, c_size_t, c_void_p)


def read_sheet(page: pypdfium2.PdfPage) -> Sheet:
    text_page = page.get_textpage()
    try:
        width, height = page.get_size()
        return Sheet(width, height, _spans(text_page, page))
    finally:
        text_page.close()


def _spans(text_page: pypdfium2.PdfTextPage, page: pypdfium2.PdfPage) -> list[Span]:
    handle = ctypes.cast(text_page.raw, c_void_p).value or 0
    codes = _code_units(text_page, handle)
    _attach_accents(handle, codes)
    hyphens = (codes == 0x0002) | (codes == 0xFFFE)  # pdfium's marks for a hyphen at the end of a line
    codes[hyphens] = ord("-")
    inked = _CLASSES[codes] != _BLANK
    if not inked.any():
        return []
    first, last, objects = _pieces(handle, inked, hyphens)

    # A text object has one font and one baseline, so its first piece speaks for the rest.
    unique, speaker, owner = np.unique(objects, return_index=True, return_inverse=True)
    matrices = _ask(_matrix_at, handle, first[speaker], width=6)
    fonts = _fonts(handle, unique, first[speaker], matrices)
    numbers = {font: number for number, font in enumerate(fonts)}
    font = np.array([numbers[font] for font in fonts])[owner]
    size = np.array([font.size for font in fonts])[owner]
    heads, tails = _ask(_box_at, handle, first, width=4), _ask(_box_at, handle, last, width=4)
    left, right, baseline, turn = _places(page, matrices[owner], heads, tails, size)

    gap = left[1:] - right[:-1]
    joined = (font[1:] == font[:-1]) & (turn[1:] == turn[:-1]) & (np.abs(np.diff(baseline)) < 0.1 * size[1:])
    joined &= (np.abs(gap) < _WORD_GAP * size[1:]) & (codes[first[1:] - 1] != ord("\n"))
    opens = np.flatnonzero(np.r_[True, ~joined])
    starts, ends = first[opens], last[np.r_[opens[1:], len(first)] - 1] + 1
    starts -= (starts > 0) & ((codes[starts - 1] == 32) | (codes[starts - 1] == 160))
    codes[~inked] = ord(" ")
    text = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    counts = np.diff(opens, append=len(first))
    for n in np.flatnonzero((counts > 4) & (ends - starts < 3 * counts)).tolist():
        if _LETTERSPACED.fullmatch(texts[n]):
            pieces = slice(opens[n], opens[n] + counts[n])
            letters = [text[a : b + 1] for a, b in zip(first[pieces], last[pieces], strict=True)]
            texts[n] = _closed_up(letters, gap[pieces][: len(letters) - 1])
    columns = (
        texts,
        [fonts[number] for number in font[opens].tolist()],
        np.minimum.reduceat(left, opens).tolist(),
        np.maximum.reduceat(right, opens).tolist(),
        baseline[opens].tolist(),
        turn[opens].tolist(),
    )
    return list(map(Span, *columns))


def _closed_up(letters: list[str], gaps: Floats) -> str:
    """pdfium takes the gaps in l e t t e r s p a c e d text for spaces. The real ones are wider than the rest."""
    spaces = gaps > 1.5 * max(np.median(gaps), 1)
    return letters[0] + "".join(" " * int(space) + letter for space, letter in zip(spaces, letters[1:], strict=True))


def _code_units(text_page: pypdfium2.PdfTextPage, handle: int) -> NDArray[np.uint32]:
    """The code of each character, at the character's own index."""
    count = max(text_page.count_chars(), 0)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text_page, 0, count, buffer) == count + 1:
        codes: NDArray[np.uint32] = np.asarray(buffer)[:count].astype(np.uint32)
        for index in np.flatnonzero(codes == 0xFFFE).tolist():  # a hyphen, or a glyph without a code
            codes[index] = _unicode_at(handle, index)
        return codes
    # The bulk call left out control characters, which shifts the indices.
    codes = np.fromiter(map(_unicode_at, repeat(handle), range(count)), np.uint32, count)
    codes[codes > 0x10FFFF] = 0xFFFD
    return codes


def _attach_accents(handle: int, codes: NDArray[np.uint32]) -> None:
    """Put each loose accent on the letter that it is drawn over. pdfium may list it as late as the line's end."""
    for index in np.flatnonzero(_CLASSES[codes] == _ACCENT)[:_MAX_ACCENTS].tolist():
        near = np.arange(max(index - 100, 0), min(index + 4, len(codes)))
        near = near[(codes[near] > ord("@")) & (_CLASSES[codes[near]] == 0)]
        [(left, top, right, bottom)] = _ask(_box_at, handle, np.array([index]), width=4)
        lefts, tops, rights, bottoms = _ask(_box_at, handle, near, width=4).T
        x, y = (left + right) / 2, (top + bottom) / 2
        for letter in near[(lefts < x) & (x < rights) & (bottoms < y) & (y < tops)][-1:]:
            if composed := accented(chr(codes[letter]), chr(codes[index])):
                codes[letter] = ord(composed)
                # A line break ends the span, which leaves it to the gap whether there is a space.
                beside = [other for other in (index - 1, index + 1) if _is_generated(handle, other) == 1]
                codes[[index, *beside]] = ord("\n")


def _pieces(handle: int, inked: NDArray[np.bool_], hyphens: NDArray[np.bool_]) -> tuple[Indices, Indices, Indices]:
    """The first and last character, and the text object, of each part of a word that one object draws."""

    def objects_at(indices: Indices) -> Indices:
        return np.fromiter(map(_object_at, repeat(handle), indices.tolist()), np.intp, len(indices))

    opens = inked & np.r_[True, ~inked[:-1] | hyphens[:-1]]
    closes = inked & np.r_[~inked[1:] | hyphens[:-1], True]
    heads = objects_at(np.flatnonzero(opens))
    # An object's characters are consecutive: a word that starts in the same object as the next one lies wholly in it.
    mixed = np.r_[heads[1:] != heads[:-1], True]
    mixed[mixed] = heads[mixed] != objects_at(np.flatnonzero(closes)[mixed])
    word = np.cumsum(opens) - 1
    objects = heads[word]
    unknown = np.flatnonzero(inked & ~opens & mixed[word])
    objects[unknown] = objects_at(unknown)
    changes = objects[1:] != objects[:-1]
    first = np.flatnonzero(opens | inked & np.r_[False, changes])
    last = np.flatnonzero(closes | inked & np.r_[changes, False])
    return first, last, objects[first]


def _ask(function: Callable[..., Any], handle: int, indices: Indices, width: int) -> Floats:
    """Have `function` fill in a structure of so many floats for each character."""
    answers = np.zeros((len(indices), width), c_float)
    addresses = range(answers.ctypes.data, answers.ctypes.data + answers.nbytes, width * answers.itemsize)
    deque(map(function, repeat(handle), indices.tolist(), addresses), maxlen=0)
    return answers.astype(np.float64)


def _fonts(handle: int, objects: Indices, indices: Indices, matrices: Floats) -> list[Font]:
    a, b, c, d = matrices[:, :4].T
    scale = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
    nominal = np.fromiter(map(_size_at, repeat(handle), indices.tolist()), np.float64, len(indices))
    sizes = np.maximum(np.abs(nominal * scale).round(1), 1.0)
    sheared = np.abs(a * c + b * d) > 0.1 * np.abs(a * d - b * c)
    keys = list(zip(map(_font_of, objects.tolist()), sizes.tolist(), sheared.tolist(), strict=True))
    fonts = {key: _font(*key) for key in set(keys)}
    return [fonts[key] for key in keys]


def _font(address: int, size: float, sheared: bool) -> Font:
    font = ctypes.cast(address, raw.FPDF_FONT)
    name = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    italic = sheared or bool(max(raw.FPDFFont_GetFlags(font), 0) & _ITALIC_FLAG)
    return font_named(name.value.decode("latin-1"), size, italic=italic)


def _places(
    page: pypdfium2.PdfPage, matrices: Floats, heads: Floats, tails: Floats, size: Floats
) -> tuple[Floats, Floats, Floats, Indices]:
    """Each piece's left, right, baseline and turn.

    Points are complex numbers with y downwards, so that a quarter turn clockwise is a multiplication by i.
    """
    rotation = page.get_rotation() // 90
    west, south, east, north = page.get_bbox()
    corner = (complex(west, -north), complex(west, -south), complex(east, -south), complex(east, -north))[rotation]

    def shown(x: Floats, y: Floats) -> NDArray[np.complex128]:
        return np.asarray((x - 1j * y - corner) * 1j**rotation)

    turn = np.rint(np.arctan2(-matrices[:, 1], matrices[:, 0]) / (np.pi / 2)).astype(np.intp)
    # In vertical writing the glyphs stand upright, but advance downwards.
    vertical = (turn == 0) & (heads[:, 1] - tails[:, 1] > 0.8 * size) & (np.abs(heads[:, 0] - tails[:, 0]) < size / 2)
    if vertical.sum() > 0.2 * len(vertical):
        turn[turn == 0] = 1
    turn = (turn + rotation) % 4
    upright = np.array([1, -1j, -1, 1j])[turn]
    edges = [(shown(boxes[:, x], boxes[:, x + 1]) * upright).real for boxes in (heads, tails) for x in (0, 2)]
    baseline = (shown(matrices[:, 4], matrices[:, 5]) * upright).imag
    return np.min(edges, axis=0), np.max(edges, axis=0), baseline, turn
