"""Asking pdfium about many characters of a page at once.

pdfium answers for one character a call, so the cost of a call decides how fast a PDF is read. Here `map` makes the
calls, through prototypes that skip ctypes' checks of arguments, and the answers land in arrays.
"""

import ctypes
from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from collector.pages import Font
from collector.readers.pdf.spans import font_named

Codes = NDArray[np.uint32]
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

_ITALIC_FLAG = 1 << 6
_SMALLEST_SIZE = 2.5
_TALL_LETTER = 0.7
"""In ems: the height of a capital, or of a letter with an ascender or a descender."""


def _unchecked(function: Any, result: Any) -> Callable[..., Any]:
    """The same C function at half the cost. It must be given nothing but pointers and integers of C's `int`."""
    bare: Any = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None
    return bare  # type: ignore[no-any-return]


_unicode_at = _unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_object_at = _unchecked(raw.FPDFText_GetTextObject, ctypes.c_ssize_t)
_box_at = _unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int)
_matrix_at = _unchecked(raw.FPDFText_GetMatrix, ctypes.c_int)
_size_at = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_of = _unchecked(raw.FPDFTextObj_GetFont, ctypes.c_ssize_t)


class Characters:
    """The characters of a text page, by index. Places are in the PDF's own space, with y upwards."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = ctypes.byref(text_page.raw.contents)
        self._count: int = max(text_page.count_chars(), 0)

    def codes(self) -> Codes:
        buffer = (ctypes.c_ushort * (2 * self._count + 1))()
        if raw.FPDFText_GetText(self._page, 0, self._count, buffer) == self._count + 1:
            codes: Codes = np.asarray(buffer)[: self._count].astype(np.uint32)
            unsure = np.flatnonzero(codes == 0xFFFE)  # a hyphen, or a glyph without a code
        else:  # the bulk call left out control characters, which shifts the indices
            codes, unsure = np.zeros(self._count, np.uint32), np.arange(self._count)
        codes[unsure] = np.minimum(self._each(_unicode_at, unsure, np.uint32), 0x10FFFF)
        return codes

    def is_generated(self, index: int) -> bool:
        """Whether it is a space or a line break that pdfium inferred from a gap."""
        return bool(raw.FPDFText_IsGenerated(self._page, index) == 1)

    def objects(self, indices: Indices) -> Indices:
        """The addresses of the text objects that draw them."""
        return self._each(_object_at, indices, np.intp)

    def boxes(self, indices: Indices) -> Floats:
        """Rows of left, top, right and bottom."""
        return self._structures(_box_at, indices, floats=4)

    def matrices(self, indices: Indices) -> Floats:
        """Rows of a, b, c, d, e and f, of their text objects."""
        return self._structures(_matrix_at, indices, floats=6)

    def fonts(self, indices: Indices, objects: Indices, matrices: Floats) -> tuple[list[Font], Indices]:
        """The distinct fonts as they are shown, and the position of each character's font among them."""
        a, b, c, d = matrices[:, :4].T
        area = np.abs(a * d - b * c)
        sizes = np.abs(self._each(_size_at, indices, np.float64)) * area / np.maximum(np.hypot(a, b), 1e-9)
        sheared = np.abs(a * c + b * d) > 0.1 * area
        addresses = np.fromiter(map(_font_of, map(ctypes.c_void_p, objects.tolist())), np.intp, len(objects))
        if np.median(sizes) < _SMALLEST_SIZE:
            for address in np.unique(addresses[sizes < _SMALLEST_SIZE]):
                sizes[addresses == address] = self._measured_size(indices[addresses == address])
        keys = list(zip(addresses.tolist(), np.clip(sizes.round(1), 1, 9999).tolist(), sheared.tolist(), strict=True))
        positions: dict[Font, int] = {}
        position_of = {key: positions.setdefault(_font(*key), len(positions)) for key in dict.fromkeys(keys)}
        return list(positions), np.array([position_of[key] for key in keys])

    def _measured_size(self, starts: Indices) -> float:
        """A bitmap font, as dvips embeds them, states the size of its pixels. Its tall letters tell its own."""
        sample = np.minimum(starts[:50, None] + np.arange(8), self._count - 1)
        sample = sample[self.objects(sample.ravel()).reshape(sample.shape) == self.objects(starts[:50])[:, None]]
        _, tops, _, bottoms = self.boxes(sample).T
        return round(float(np.percentile(tops - bottoms, 80)) / _TALL_LETTER)

    def _each(self, function: Callable[..., Any], indices: Indices, dtype: type[Any]) -> NDArray[Any]:
        return np.fromiter(map(function, repeat(self._page), indices.tolist()), dtype, len(indices))

    def _structures(self, function: Callable[..., Any], indices: Indices, floats: int) -> Floats:
        buffer = (ctypes.c_float * (floats * len(indices)))()
        targets = map(ctypes.byref, repeat(buffer), range(0, ctypes.sizeof(buffer), 4 * floats))
        deque(map(function, repeat(self._page), indices.tolist(), targets), maxlen=0)
        answers = np.frombuffer(memoryview(buffer), np.float32).reshape(-1, floats)
        return np.where(np.isfinite(answers), answers, 0).astype(np.float64)


def _font(address: int, size: float, sheared: bool) -> Font:
    font = ctypes.cast(address, raw.FPDF_FONT)
    name = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    italic = sheared or bool(max(raw.FPDFFont_GetFlags(font), 0) & _ITALIC_FLAG)
    return font_named(name.value.decode("latin-1"), size, italic=italic)
