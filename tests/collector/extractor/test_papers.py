"""A two-column paper, from the PDF to the extraction."""

from dataclasses import replace

import pytest
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.platypus import KeepTogether, PageBreak, Table

from collector.extraction import Reference
from collector.extractor import extract
from collector.readers.options import ReadOptions
from collector.readers.pdf import read
from query_processor.document import Kind
from tests.collector.typesetting import heading, line, paragraph, prose, typeset

TITLE = "Counting the Books of a Small Library Without Taking Them off the Shelves"
FOOTNOTE = "Received 3 May 2018; published 7 February 2019. doi:10.1234/shelf.2019.42"
ABSTRACT = "We count books from across the room. " + prose(4)


def margins(canvas, page):
    canvas.setFont("Helvetica", 8)
    canvas.drawString(56, 760, "Journal of Shelving 12 (2019) 101-104")
    canvas.drawString(295, 40, str(100 + page))
    if page == 1:
        canvas.drawString(56, 52, FOOTNOTE)
        canvas.rotate(90)
        canvas.drawString(300, -25, "Downloaded by a visitor on 1 June 2021")


def text(seed, sentences=12):
    return paragraph(prose(sentences, seed))


def reference(entry):
    return paragraph(entry, fontSize=8, leading=10, leftIndent=12, firstLineIndent=-12, alignment=0)


def story():
    drawing = Drawing(200, 100, Rect(0, 0, 200, 100, fillColor=None), String(40, 50, "Oak shelf", fontSize=7))
    cells = Table(
        [["Room", "Volumes"], ["Attic", "4711"], ["Cellar", "815"]], 90, style=[("SIZE", (0, 0), (-1, -1), 8)]
    )
    return [
        heading("Abstract"),
        paragraph(ABSTRACT, fontSize=9),
        line("<b>Keywords:</b> shelving; book counts; small libraries", 9),
        heading("1 Introduction"),
        *map(text, range(4)),
        heading("2 Counting by Eye"),
        text(4),
        heading("2.1 Rooms", 10),
        paragraph("Figure 1 shows a shelf. " + prose(8)),
        KeepTogether([drawing, line("Figure 1: A shelf, seen from the door.", 9)]),
        text(5),
        paragraph("<i>2.1.1 The attic.</i> " + prose(9), spaceBefore=6),
        KeepTogether([line("Table 1. Volumes in each room.", 9), cells]),
        heading("3 Conclusion"),
        *map(text, range(6, 12)),
        heading("References"),
        reference("Cutter, C. A. (1876). Rules for a printed dictionary catalogue. Washington: Printing Office."),
        reference(
            "Otlet, P., &amp; La Fontaine, H. (1895). A universal list of books. Bulletin, 1, 15-38. doi:10.1234/otlet"
        ),
    ]


def head():
    return [
        line("Research Article", 20, "Helvetica"),
        line(TITLE, 17, "Times-Bold", centred=True),
        line(
            "Ada M. Byron<super>1,*</super>, Jan van der Berg<super>2</super> and LI WEI<super>1</super>",
            11,
            centred=True,
        ),
        line(
            "<super>1</super>University of Ely, <super>2</super>Delft Public Library", 9, "Times-Italic", centred=True
        ),
    ]


@pytest.fixture(scope="module", params=["pdfium", "pdfminer"])
def paper(request, tmp_path_factory):
    path = typeset(tmp_path_factory.mktemp("paper") / "a.pdf", story(), head=head(), margins=margins)
    return extract(read(path, ReadOptions(pdf_engine=request.param)))


def test_the_fields_are_read_from_the_first_page(paper):
    assert paper.fields == {
        "title": TITLE,
        "authors": ("Ada M. Byron", "Jan van der Berg", "Li Wei"),
        "abstract": ABSTRACT,
        "keywords": ("shelving", "book counts", "small libraries"),
        "doi": "10.1234/shelf.2019.42",
        "date": "2019-02-07",
        "year": 2019,
        "venue": "Journal of Shelving",
        "pages": 3,
    }
    assert paper.confidence.keys() == paper.fields.keys()


def test_sections_nest_and_their_floats_follow_them(paper):
    assert [(element.kind, element.level, element.heading) for element in paper.elements] == [
        (Kind.FRONT, 1, None),
        (Kind.ABSTRACT, 1, "Abstract"),
        (Kind.SECTION, 1, "1 Introduction"),
        (Kind.SECTION, 1, "2 Counting by Eye"),
        (Kind.SECTION, 2, "2.1 Rooms"),
        (Kind.FIGURE, 3, "Figure 1: A shelf, seen from the door."),
        (Kind.SECTION, 3, "2.1.1 The attic"),
        (Kind.TABLE, 4, "Table 1. Volumes in each room."),
        (Kind.SECTION, 1, "3 Conclusion"),
        (Kind.REFERENCES, 1, "References"),
    ]


def test_sections_know_their_pages(paper):
    ranges = [(element.first_page, element.last_page) for element in paper.elements]
    assert (ranges[2], ranges[3], ranges[-2]) == ((1, 1), (2, 2), (2, 3))


def test_paragraphs_are_whole_across_columns(paper):
    assert paper.elements[1].text == ABSTRACT
    assert paper.elements[2].text.split("\n\n") == [*(prose(12, seed) for seed in range(4)), FOOTNOTE]


def test_running_heads_page_numbers_and_stamps_are_left_out(paper):
    everything = " ".join(element.text for element in paper.elements)
    assert [words for words in ("Journal of Shelving", "101", "102", "Downloaded") if words in everything] == []


def test_what_is_printed_inside_a_float_is_its_text(paper):
    assert paper.elements[5].text == "Oak shelf"
    assert paper.elements[7].text.split() == ["Room", "Volumes", "Attic", "4711", "Cellar", "815"]


def test_each_float_has_a_region_of_about_its_size(paper):
    figure, table = paper.regions
    assert (figure.element, table.element) == (5, 7)
    assert 100 <= figure.box.height < 125
    assert 200 <= figure.box.width < 260
    assert 40 <= table.box.height < 70


def test_the_references_are_split_at_their_hanging_indents(paper):
    assert [Reference("", r.title, r.authors, r.year, r.doi) for r in paper.references] == [
        Reference("", "Rules for a printed dictionary catalogue", ("C. A. Cutter",), 1876),
        Reference("", "A universal list of books", ("P. Otlet", "H. La Fontaine"), 1895, "10.1234/otlet"),
    ]


def extracted(tmp_path, story):
    return extract(read(typeset(tmp_path / "a.pdf", story), ReadOptions()))


def test_a_repositorys_cover_sheet_is_passed_over(tmp_path):
    cover = [
        line("Ely Research Repository", 24),
        line("This is the accepted manuscript. Terms of use apply. Downloaded from the repository in 2023."),
        PageBreak(),
    ]
    fields = extracted(tmp_path, [*cover, *head(), *story()]).fields
    assert (fields["title"], fields["authors"][0]) == (TITLE, "Ada M. Byron")


def test_an_abstract_without_a_label_is_found_with_less_confidence(tmp_path, paper):
    extraction = extracted(tmp_path, [*head(), *story()[1:]])
    assert extraction.fields["abstract"] == ABSTRACT
    assert extraction.confidence["abstract"] < paper.confidence["abstract"]


def test_unnumbered_headings_nest_by_their_type(tmp_path):
    headings = [("Rooms", 13), ("The Attic", 11), ("The Cellar", 11), ("Ladders", 13)]
    sections = [part for seed, (words, size) in enumerate(headings) for part in (heading(words, size), text(seed))]
    elements = extracted(tmp_path, [*head(), *sections]).elements
    assert [(e.heading, e.level) for e in elements[1:]] == [
        ("Rooms", 1),
        ("The Attic", 2),
        ("The Cellar", 2),
        ("Ladders", 1),
    ]


def test_the_items_of_a_numbered_list_are_no_headings(tmp_path):
    items = [line(f"{number}. Dust the shelf", font="Times-Italic") for number in (1, 2, 3)]
    elements = extracted(tmp_path, [*head(), heading("Introduction"), text(1), *items, text(2)]).elements
    assert [element.heading for element in elements] == [None, "Introduction"]


def test_a_numbered_reference_list_needs_no_heading(tmp_path):
    entries = [reference(f"[{n}] A. Cutter and P. Otlet, Phys. Rev. {n}, 100 (195{n}).") for n in range(1, 6)]
    extraction = extracted(tmp_path, [*head(), heading("Introduction"), text(1), text(2), *entries])
    assert extraction.elements[-1].kind is Kind.REFERENCES
    assert [(cited.year, cited.title) for cited in extraction.references] == [(1950 + n, None) for n in range(1, 6)]


def test_a_heading_is_no_byline_because_a_sentence_near_it_names_an_organisation(tmp_path):
    opening = [line(TITLE, 20), line("Kindly hosted by the Shelf Foundation"), heading("Latest Events")]
    assert "authors" not in extracted(tmp_path, [*opening, line("Meet us in the old museum."), text(1), text(2)]).fields


def test_a_declared_title_gets_back_the_space_that_a_line_break_cost_it(tmp_path):
    reading = read(typeset(tmp_path / "a.pdf", [line("Counting Books in<br/>LibreShelf", 20), text(1)]), ReadOptions())
    extraction = extract(replace(reading, embedded={"title": "Counting books inLibreShelf"}))
    assert extraction.fields["title"] == "Counting books in LibreShelf"


def test_a_copyright_notice_that_is_declared_as_the_publisher_is_not_taken_for_one(tmp_path):
    notice = "The Authors. Published by Oak Ltd. This is free under a license"
    reading = read(typeset(tmp_path / "a.pdf", [*head(), line(notice, 7), *story()]), ReadOptions())
    assert extract(replace(reading, embedded={"publisher": notice})).fields["publisher"] == "Oak Ltd"
