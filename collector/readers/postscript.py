"""PostScript, which Ghostscript turns into PDF."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from collector.extraction import UnreadableFileError
from collector.pages import Reading
from collector.readers import pdf
from collector.readers.options import ReadOptions
from collector.readers.programs import GHOSTSCRIPT

_OPTIONS = ("-P-", "-dSAFER", "-dBATCH", "-dNOPAUSE", "-q", "-sDEVICE=pdfwrite", "-sstdout=%stderr")


def read(path: Path, options: ReadOptions) -> Reading:
    with tempfile.TemporaryDirectory(prefix="dlserver-") as folder:
        converted = Path(folder, "converted.pdf")
        run = GHOSTSCRIPT.run(*_OPTIONS, f"-sOutputFile={converted}", "-f", path.absolute())
        error = re.search(rb"Error: /(\w+)", run.stderr)
        fault = f"Ghostscript stopped at an error ({error[1].decode() if error else 'unnamed'})"
        try:
            reading = pdf.read(converted, options)
        except UnreadableFileError:
            raise UnreadableFileError(f"the file is damaged: {fault}") from None
    if run.returncode == 0:
        return reading
    if not any(page.blocks for page in reading.pages):
        raise UnreadableFileError(f"the file is damaged: {fault}")
    return replace(reading, warnings=(*reading.warnings, f"{fault}; only {len(reading.pages)} pages were read"))
