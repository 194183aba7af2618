"""What merely looks like a running head must stay in the text."""

import pytest

from collector.extractor import extract
from collector.readers.options import ReadOptions
from collector.readers.pdf import read
from tests.collector.typesetting import draw, page_of, prose, write


def text_of(tmp_path, pages):
    elements = extract(read(draw(tmp_path / "a.pdf", *pages), ReadOptions())).elements
    return " ".join(word for element in elements for word in f"{element.heading or ''} {element.text}".split())


@pytest.mark.parametrize("pattern", ["The only line of page {}", "{} books stand on this shelf"])
def test_pages_that_hold_one_line_each_keep_it(tmp_path, pattern):
    lines = [pattern.format(number) for number in range(1, 9)]
    assert text_of(tmp_path, [page_of(line) for line in lines]) == " ".join(lines)


def test_the_rows_of_a_table_that_runs_over_pages_are_kept(tmp_path):
    def page(number):
        def rows(canvas):
            write(canvas, 70, 300, [prose(1, seed) for seed in range(10)])
            canvas.setFont("Helvetica", 8)
            write(canvas, 70, 60, [f"Shelf of oak {17 * number} holds {4000 + 7 * number} books"])

        return rows

    assert "holds 4021 books" in text_of(tmp_path, map(page, range(6)))


def test_a_running_head_in_the_bodys_own_type_is_left_out(tmp_path):
    def page(canvas):
        write(canvas, 70, 300, [prose(1, seed) for seed in range(10)])
        if canvas.getPageNumber() > 1:
            write(canvas, 70, 50, [f"Annual report, page {canvas.getPageNumber()}"])

    assert "Annual report" not in text_of(tmp_path, [page] * 4)
