"""Small files for the tests of reading, made on the spot."""

import io
import zipfile

from collector.files import read_file
from collector.readers.formats import format_of, reader_for
from collector.readers.options import ReadOptions
from query_processor.schema import Schema


def saved(folder, content):
    path = folder / "stored"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def read_all(folder, content, name="", **options):
    return list(read_file(saved(folder, content), name, Schema(), ReadOptions(**options)))


def reading_of(folder, content, name=""):
    path = saved(folder, content)
    return reader_for(format_of(path, name))(path, ReadOptions())


def outline(reading):
    return [(block.role, block.level, block.text) for page in reading.pages for block in page.blocks]


def words_of(extraction):
    return " ".join(" ".join(f"{e.heading or ''} {e.text}" for e in extraction.elements).split())
