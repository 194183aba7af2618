"""The settings that govern how files are read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Travels to collectors as JSON, so a new attribute needs a default."""

    pdf_engine: str = "pdfium"
    """Which library reads a PDF first: `pdfium` or `pdfminer`."""
    ocr: bool = False
    """Whether scanned pages go through Tesseract now, which takes seconds a page."""
    default_language: str = "en"
    """ISO 639-1: the language to assume where a document does not show its own."""
    own_fields: tuple[str, ...] = ()
    """The names of the manager's own fields, which `read_file` takes from the schema."""
