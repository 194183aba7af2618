"""The parts of a document that is a ZIP file: DOCX, ODT and EPUB."""

from zipfile import BadZipFile, ZipFile

from collector.compression import UNPACKING_ERRORS
from collector.extraction import UnreadableFileError
from collector.readers.encoding import MAX_TEXT_BYTES

ZIP_ERRORS = (BadZipFile, RuntimeError, ValueError, *UNPACKING_ERRORS)
"""What zipfile raises for a damaged or locked file, or a compression that it lacks."""


class Parts:
    """Reads parts by name, up to MAX_TEXT_BYTES for them all."""

    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._members = {member.filename.replace("\\", "/").lower(): member for member in package.infolist()}
        self._allowance = MAX_TEXT_BYTES

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        if name not in self:
            raise UnreadableFileError(f"the file is damaged: its part {name} is missing")
        member = self._members[name.lower()]
        self._allowance -= member.file_size
        if self._allowance < 0:
            raise UnreadableFileError(f"its text unpacks to over {MAX_TEXT_BYTES >> 20} MB, the limit for one document")
        try:
            with self._package.open(member) as part:
                return part.read(member.file_size)  # with a size, zipfile unpacks no more than was declared
        except ZIP_ERRORS:
            raise UnreadableFileError(f"the file is damaged: its part {name} cannot be unpacked") from None
