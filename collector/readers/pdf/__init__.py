"""The PDF reader: an engine gives spans, which become lines, then paragraphs, then blocks in reading order."""

from collector.readers.pdf.pictures import render_region
from collector.readers.pdf.reader import read

__all__ = ["read", "render_region"]
