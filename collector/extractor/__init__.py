"""The one extractor: from any reader's pages and blocks to fields, elements and references."""

from collector.extractor.pipeline import extract

__all__ = ["extract"]
