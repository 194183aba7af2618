"""Opening a PDF with pdfium."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2

from collector.extraction import UnreadableFileError

NEEDS_PASSWORD = "this PDF needs a password; load a copy that was saved without one"
DAMAGED = "this PDF is damaged or incomplete, and no page of it can be read; get the file again"

_PDFIUM = threading.RLock()
"""pdfium is not thread-safe, even across documents."""


class DamagedPdfError(UnreadableFileError):
    """pdfium cannot make sense of the file. Another engine still may."""


@contextmanager
def opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM:
        # pdfium's last error outlives the call that set it, so it is asked only when a load has just failed.
        handle = pypdfium2.raw.FPDF_LoadDocument(os.fsencode(path) + b"\0", None)
        if not handle:
            locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            if pypdfium2.raw.FPDF_GetLastError() in locked:
                raise UnreadableFileError(NEEDS_PASSWORD)
            raise DamagedPdfError(DAMAGED)
        document = pypdfium2.PdfDocument(handle)
        try:
            yield document
        finally:
            document.close()
