"""Readings that have no printed lines: markup, plain text and scans."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collector.extractor import extract
from collector.pages import Block, Box, Page, Reading, Role
from query_processor.document import Kind
from tests.collector.typesetting import prose


def extracted(*blocks, **reading):
    blocks = tuple(Block(block) if isinstance(block, str) else block for block in blocks)
    return extract(Reading((Page(None, blocks),), **reading))


def outline(extraction):
    return [(element.kind, element.level, element.heading) for element in extraction.elements]


def test_markup_gives_the_structure():
    extraction = extracted(
        Block("On Shelves", Role.TITLE),
        "Ada M. Byron and Paul Otlet",
        Block(prose(3), Role.ABSTRACT),
        Block("Rooms", Role.HEADING, 2),
        prose(4),
        Block("Volumes in each room", Role.TABLE_CAPTION),
        Block("Attic\t4711\nCellar\t815", Role.TABLE),
        Block("The attic", Role.HEADING, 4),
        Block("A ladder", Role.FIGURE_CAPTION),
        Block("Cutter CA. Rules for a catalogue. Libr J. 1876;1:1-9.", Role.REFERENCE),
    )
    assert extraction.fields == {"title": "On Shelves", "authors": ("Ada M. Byron", "Paul Otlet"), "abstract": prose(3)}
    assert outline(extraction) == [
        (Kind.FRONT, 1, None),
        (Kind.ABSTRACT, 1, None),
        (Kind.SECTION, 1, "Rooms"),
        (Kind.TABLE, 2, "Volumes in each room"),
        (Kind.SECTION, 2, "The attic"),
        (Kind.FIGURE, 3, "A ladder"),
        (Kind.REFERENCES, 1, None),
    ]
    assert extraction.elements[3].text == "Attic\t4711\nCellar\t815"
    assert extraction.references[0].title == "Rules for a catalogue"


def test_plain_text_shows_its_title_abstract_and_numbered_headings():
    extraction = extracted(
        *("On Shelves", "Abstract", prose(3)),
        *(
            "1. Rooms",
            prose(4),
            "1. Dust it",
            "2. Fill it",
            prose(4),
            "1.1 The attic",
            prose(4),
            "2. Ladders",
            prose(4),
        ),
    )
    assert extraction.fields == {"title": "On Shelves", "abstract": prose(3)}
    assert [(level, heading) for _, level, heading in outline(extraction)[2:]] == [
        (1, "1. Rooms"),
        (2, "1.1 The attic"),
        (1, "2. Ladders"),
    ]


def test_a_scan_shows_its_title_and_headings_by_their_rough_sizes():
    printed = [
        ("On Shelves", 19),
        (prose(9), 10.2),
        ("Rooms", 13.6),
        (prose(9), 9.7),
        ("Ladders", 14.3),
        (prose(9), 10),
    ]
    blocks = [
        Block(text, size=size, box=Box(70, 200 + 70 * n, 500, 250 + 70 * n)) for n, (text, size) in enumerate(printed)
    ]
    extraction = extract(Reading((Page(1, tuple(blocks)),)))
    assert extraction.fields["title"] == "On Shelves"
    assert outline(extraction) == [(Kind.FRONT, 1, None), (Kind.SECTION, 1, "Rooms"), (Kind.SECTION, 1, "Ladders")]


def test_a_document_without_headings_is_one_section_and_a_sentence_is_no_title():
    extraction = extracted(prose(1), prose(5))
    assert extraction.fields == {}
    assert [(e.kind, e.heading, e.text) for e in extraction.elements] == [
        (Kind.SECTION, None, f"{prose(1)}\n\n{prose(5)}")
    ]


def test_a_long_document_without_headings_is_cut_between_paragraphs():
    paragraphs = [prose(20, seed) for seed in range(50)]
    elements = extracted(*paragraphs).elements
    assert len(elements) == 3
    assert "\n\n".join(element.text for element in elements) == "\n\n".join(paragraphs)


def test_contents_without_a_heading_are_known_by_their_rows_of_dots():
    entries = "\n".join(f"{number} Rooms . . . . . . {3 * number}" for number in range(1, 7))
    assert Kind.CONTENTS in [element.kind for element in extracted("On Shelves", entries, prose(9)).elements]


def test_a_heading_under_the_title_is_no_author():
    assert "authors" not in extracted(Block("On Shelves", Role.TITLE), Block("Latest News", bold=True), prose(9)).fields


def test_a_word_processors_metadata_counts_only_where_the_text_bears_it_out():
    embedded = {"title": "Microsoft Word - draft3.doc", "authors": ("Byron, Ada", "Office User")}
    fields = extracted("On Shelves", f"Notes of Ada Byron. {prose(9)}", embedded=embedded).fields
    assert fields == {"title": "On Shelves", "authors": ("Ada Byron",)}


def test_a_publishers_record_is_taken_as_it_is():
    extraction = extracted("Home", prose(3), embedded={"title": "On Shelves", "date": "2019-02"}, trusted=True)
    assert extraction.fields == {"title": "On Shelves", "date": "2019-02", "year": 2019}
    assert min(extraction.confidence.values()) > 0.95


def test_the_doi_and_year_of_a_reference_are_not_the_documents():
    fields = extracted("On Shelves", prose(5), "References", "Cutter, C. (1876). Rules. doi:10.1234/rules").fields
    assert fields == {"title": "On Shelves"}


@pytest.mark.parametrize(
    ("printed", "keywords"),
    [
        ("Keywords: oak, pine (dry, split), and ash.", ("oak", "pine (dry, split)", "ash")),
        ("Index Terms—oak; pine, dry", ("oak", "pine, dry")),
        ("Key words oak · pine", ("oak", "pine")),
        ("Keywords:\noak shelves\npine\nJEL: A1", ("oak shelves", "pine")),
        ("关键词：书架；图书馆", ("书架", "图书馆")),
    ],
)
def test_keywords_are_split_at_their_own_separator(printed, keywords):
    assert extracted("On Shelves", printed).fields["keywords"] == keywords


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Ada Byron, PhD, Paul Otlet, Jr., and Li Wei MD", ("Ada Byron", "Paul Otlet Jr", "Li Wei")),
        ("By Dr. Søren O’Brien (soren@example.org)", ("Søren O’Brien",)),
        ("MARIA DE SOUZA1* & J.-P. Serre2", ("Maria de Souza", "J.-P. Serre")),
        ("Ada Byron, the Ely Shelving Group, The Oak Consortium", ("Ada Byron", "The Oak Consortium")),
        ("张伟，李娜", ("张伟", "李娜")),
    ],
)
def test_names_lose_their_degrees_marks_and_addresses(byline, authors):
    assert extracted(Block("On Shelves", Role.TITLE), byline).fields["authors"] == authors


def test_of_abstracts_in_two_languages_the_one_in_the_titles_is_taken():
    spanish = "Contamos los libros de una biblioteca sin sacarlos de los estantes."
    fields = extracted("Los estantes de una biblioteca", f"Abstract: {prose(2)}", f"Resumen: {spanish}").fields
    assert fields["abstract"] == spanish


TEXTS = st.sampled_from(
    [
        prose(4),
        "Abstract",
        "References",
        "Contents",
        "1 Rooms",
        "1.1 Oak 7",
        "Table 1: Oak",
        "[1] Cutter, C. 1876.",
        "7",
        "-",
    ]
)
BLOCKS = st.builds(Block, TEXTS, st.none() | st.sampled_from(Role), st.integers(0, 3), st.sampled_from([0, 10, 14]))


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(BLOCKS, max_size=12))
def test_any_blocks_keep_each_word_once_and_levels_that_skip_none(blocks):
    elements = extracted(*blocks).elements

    def words(texts):
        # The label that runs into an abstract is no part of it.
        return Counter(word for text in texts for word in text.split() if word != "Abstract")

    assert words(f"{e.heading or ''} {e.text}" for e in elements) == words(block.text for block in blocks)
    assert all(e.level <= level + 1 for level, e in zip([0, *(e.level for e in elements)], elements, strict=False))
