"""A thesis, from the PDF to the extraction."""

import pytest
from reportlab.platypus import PageBreak, Spacer

from collector.extractor import extract
from collector.readers.options import ReadOptions
from collector.readers.pdf import read
from query_processor.document import Kind
from tests.collector.typesetting import heading, line, paragraph, prose, typeset

CHAPTERS = ("Shelves", "Ladders", "Lamps")


def margins(canvas, page):
    canvas.setFont("Times-Italic", 9)
    if page > 3 and page % 2:
        canvas.drawString(76, 760, f"Chapter {page // 2 - 1}. {CHAPTERS[page // 2 - 2]}")
        canvas.drawString(510, 760, str(page - 3))


def chapter(number, name):
    return [
        PageBreak(),
        heading(f"Chapter {number}", 18),
        heading(name, 22),
        paragraph(prose(40, number)),
        heading(f"{number}.1 Making {name}"),
        paragraph(f"{prose(70, number)} The last word is {name.lower()}."),
    ]


@pytest.fixture(scope="module")
def thesis(tmp_path_factory):
    title_page = [
        line("UNIVERSITY OF ELY", 20, centred=True),
        Spacer(0, 60),
        line("The Furniture of Libraries", 18, "Times-Bold", centred=True),
        line("by", 12, centred=True),
        line("Ada Byron", 14, centred=True),
        Spacer(0, 60),
        line("A thesis submitted for the degree of Doctor of Philosophy", 12, centred=True),
        line("Supervisor: Prof. Dr. Paul Otlet", 12, centred=True),
        line("March 2015", 12, centred=True),
    ]
    abstract = [
        PageBreak(),
        heading("Abstract", 22),
        line("The Furniture of Libraries", centred=True),
        paragraph(prose(6)),
    ]
    entries = [line(f"{number} {name} {'. ' * 40}{2 * number - 1}") for number, name in enumerate(CHAPTERS, 1)]
    chapters = [part for number, name in enumerate(CHAPTERS, 1) for part in chapter(number, name)]
    story = [*title_page, *abstract, PageBreak(), heading("Contents", 22), *entries, *chapters]
    return extract(read(typeset(tmp_path_factory.mktemp("thesis") / "a.pdf", story, margins=margins), ReadOptions()))


def test_the_title_page_gives_degree_advisor_and_institution(thesis):
    assert thesis.fields == {
        "title": "The Furniture of Libraries",
        "authors": ("Ada Byron",),
        "abstract": prose(6),
        "degree": "Doctor of Philosophy",
        "advisor": ("Paul Otlet",),
        "institution": "University of Ely",
        "date": "2015-03",
        "year": 2015,
        "pages": 9,
    }


def test_chapters_hold_their_sections(thesis):
    assert [(e.kind, e.level, e.heading, e.first_page, e.last_page) for e in thesis.elements[1:5]] == [
        (Kind.ABSTRACT, 1, "Abstract", 2, 2),
        (Kind.CONTENTS, 1, "Contents", 3, 3),
        (Kind.CHAPTER, 1, "Chapter 1 Shelves", 4, 5),
        (Kind.SECTION, 2, "1.1 Making Shelves", 5, 5),
    ]


def test_the_contents_lose_their_rows_of_dots(thesis):
    assert thesis.elements[2].text == "1 Shelves\t1\n2 Ladders\t3\n3 Lamps\t5"


def test_running_heads_that_name_the_chapter_are_left_out_and_nothing_else(thesis):
    assert thesis.elements[-1].text == f"{prose(70, 3)} The last word is lamps."
