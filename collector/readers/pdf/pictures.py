"""Cropped pictures of figures and tables."""

import io
from pathlib import Path

from collector.extraction import UnreadableFileError
from collector.pages import Box
from collector.readers.pdf.documents import opened

_PIXELS_PER_POINT = 2.0
_MAX_PIXELS_A_SIDE = 2000
_BORDER_PIXELS = 8


def render_region(path: Path, page: int, box: Box) -> bytes:
    """A PNG of that part of a page (counted from 1), trimmed to what is printed in it."""
    from PIL import ImageOps

    with opened(path) as document:
        if not 1 <= page <= len(document):
            raise UnreadableFileError(f"this PDF has no page {page}")
        sheet = document[page - 1]
        width, height = sheet.get_size()
        box = Box(max(box.left, 0), max(box.top, 0), min(box.right, width), min(box.bottom, height))
        scale = min(_PIXELS_PER_POINT, _MAX_PIXELS_A_SIDE / max(box.width, box.height, 1))
        if min(box.width, box.height) * scale < 3:
            raise UnreadableFileError(f"that region lies outside page {page}")
        margins = (box.left, height - box.bottom, width - box.right, box.top)
        picture = sheet.render(scale=scale, crop=margins).to_pil().convert("RGB")
    printed = picture.crop(ImageOps.invert(picture).getbbox())
    png = io.BytesIO()
    ImageOps.expand(printed, _BORDER_PIXELS, "white").save(png, "PNG")
    return png.getvalue()
