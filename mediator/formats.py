"""A result as text: a table, CSV or JSON. In each, users' text stays text."""

import csv
import io
import json
from collections.abc import Iterator

from dlsql_grammar.errors import cells, printable
from mediator.result import Result, counted

_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NARROWEST_COLUMN = 12


def json_line(value: object) -> str:
    """One line, also for a reader that splits lines at every Unicode line break."""
    line = json.dumps(value, ensure_ascii=False)
    return line if line.isascii() else line.translate(_LINE_SEPARATORS)


def cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case tuple():
            return "; ".join(map(cell_text, value))
        case _:
            return str(value)


def csv_lines(result: Result) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (result.columns, *result.rows):
        texts = ((value, cell_text(value)) for value in row)
        writer.writerow(
            f"'{text}" if isinstance(value, str | tuple) and text.lstrip(" ").startswith(_FORMULA_STARTS) else text
            for value, text in texts
        )
        yield buffer.getvalue().removesuffix("\r\n")
        buffer.seek(0)
        buffer.truncate()


def table_lines(result: Result, width: int | None = None) -> Iterator[str]:
    """With a `width`, as on a terminal, the widest columns are cut to fit."""
    rows = [[_table_cell(value) for value in row] for row in (result.columns, *result.rows)]
    widths = [max(map(cells, column)) for column in zip(*rows, strict=True)]
    while width and sum(widths) + 2 * len(widths) - 2 > width and max(widths) > _NARROWEST_COLUMN:
        longest = min(max(widths) - 1, width)
        widths = [min(each, longest) for each in widths]
    is_number = [
        all(type(row[index]) in (int, float, type(None)) for row in result.rows) for index in range(len(widths))
    ]
    rows.insert(1, ["-" * each for each in widths])
    for row in rows:
        yield "  ".join(map(_fitted, row, widths, is_number)).rstrip()
    yield f"({counted(len(result.rows), 'row')}{', cut short' if result.partial else ''})"


def _table_cell(value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else cell_text(value)
    return text if text.isprintable() else printable(" ".join(text.split()))


def _fitted(text: str, width: int, to_the_right: bool) -> str:
    if cells(text) > width:
        text = text[:width]
        while cells(text) >= width:
            text = text[:-1]
        text += "…"
    padding = " " * (width - cells(text))
    return padding + text if to_the_right else text + padding
