"""A classification scheme, from an indented list or a CSV table, as class paths."""

from collector.extraction import UnreadableFileError
from collector.readers.encoding import decode, preview
from collector.schemes.outline import outline_paths
from collector.schemes.rows import read_rows
from collector.schemes.table import table_paths

MAX_BYTES = 16 * 2**20


def read_scheme(data: bytes) -> list[str]:
    """Each class once, in the file's order but after its ancestors. A slash inside a name becomes a hyphen."""
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"the file is over {MAX_BYTES >> 20} MB, the limit for a scheme; import it in parts")
    if preview(data[:4096]) is None:
        raise UnreadableFileError("the file is not text; save the scheme as CSV or as an indented list")
    rows = read_rows(decode(data))
    is_table = any(len(row.cells) > 1 for row in rows)
    paths: dict[str, str] = {}
    for names in table_paths(rows) if is_table else outline_paths(rows):
        path = ""
        for name in names:
            path = f"{path}/{name.replace('/', '-')}".removeprefix("/")
            path = paths.setdefault(path.casefold(), path)
    if not paths:
        raise UnreadableFileError("the file names no class; write one a line, with subclasses indented")
    return list(paths.values())
