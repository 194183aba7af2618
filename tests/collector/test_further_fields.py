import json

import pytest

from collector.files import read_file
from collector.readers.options import ReadOptions
from collector.values import BadValueError, coerce
from query_processor.schema import BUILT_IN_FIELDS, OFFERED_FIELDS, Field, Schema, Type
from tests.collector.samples import saved, zipped

OFFERED = {field.name for field in OFFERED_FIELDS}
SHELF = Field(100, "shelf_mark")
STATE = Field(101, "state", choices=("Draft", "In press"))
WITH_PROPERTIES = {
    "html": '<html><meta name="Shelf-Mark" content="Q 7"><meta name="ISBN" content="0-306-40615-2"><p>Tides</p>',
    "markdown": "---\nShelf mark: Q 7\nisbn: 0306406152\n---\n\n# Tides\n",
    "docx": zipped(
        {
            "[Content_Types].xml": "",
            "word/document.xml": "<document><body><p><r><t>Tides</t></r></p></body></document>",
            "docProps/custom.xml": '<P><property name="Shelf Mark"><lpwstr>Q 7</lpwstr></property>'
            '<property name="ISBN"><lpwstr>0306406152</lpwstr></property></P>',
        }
    ),
    "odt": zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": "<c><body><text><p>Tides</p></text></body></c>",
            "meta.xml": '<m><meta><user-defined name="shelf_mark">Q 7</user-defined>'
            '<user-defined name="isbn">0306406152</user-defined></meta></m>',
        }
    ),
    "rtf": r"{\rtf1\ansi{\*\userprops{\propname Shelf mark}\proptype30{\staticval Q 7}"
    r"{\propname ISBN}\proptype30{\staticval 0306406152}}Tides\par}",
    "jats": "<article><front><article-meta><isbn>0306406152</isbn><custom-meta><meta-name>shelf-mark</meta-name>"
    "<meta-value>Q 7</meta-value></custom-meta></article-meta></front><body><p>Tides</p></body></article>",
}


def read(folder, content, *fields, name=""):
    return list(read_file(saved(folder, content), name, Schema((*BUILT_IN_FIELDS, *fields)), ReadOptions()))


def offered(folder, content):
    return {name: value for name, value in read(folder, content)[0].fields.items() if name in OFFERED}


def page(*tags):
    return "<html>" + "".join(f'<meta name="{name}" content="{content}">' for name, content in tags) + "<p>Tides</p>"


def test_a_web_page_declares_every_offered_field(tmp_path):
    html = page(
        ("DC.contributor", "Lee, Ann"),
        ("DC.contributor", "University of Bath, Library"),
        ("DCTERMS.spatial", "North Sea"),
        ("DC.relation", "https://example.org/a;b"),
        ("DC.rights", "https://creativecommons.org/licenses/by-sa/4.0/"),
        ("DC.source", "Sea Notes"),
        ("DC.type", "Text"),
        ("DC.identifier", "urn:isbn:978-0-306-40615-7"),
        ("citation_volume", "12"),
        ("citation_issue", "3"),
        ("citation_firstpage", "45"),
        ("citation_lastpage", "67"),
        ("citation_issn", "0378-5954"),
        ("citation_issn", "03785955"),
        ("citation_technical_report_number", "TR-9"),
    )
    assert offered(tmp_path, html) == {
        "contributor": ("Ann Lee", "University of Bath, Library"),
        "coverage": "North Sea",
        "relation": ("https://example.org/a;b",),
        "rights": "https://creativecommons.org/licenses/by-sa/4.0/",
        "licence": "CC BY-SA 4.0",
        "source": "Sea Notes",
        "type": "Text",
        "isbn": "9780306406157",
        "volume": "12",
        "issue": "3",
        "page_range": "45-67",
        "issn": "0378-5955",
        "report_number": "TR-9",
    }


def test_jats_declares_where_an_article_appeared_and_its_terms(tmp_path):
    article = """<article article-type="review"><front><journal-meta><issn>0378-5955</issn></journal-meta>
    <article-meta><contrib-group><contrib contrib-type="editor"><surname>Lee</surname></contrib></contrib-group>
    <volume>2</volume><issue>1</issue><fpage>7</fpage><lpage>7</lpage><permissions>
    <copyright-statement>© Lee</copyright-statement><license href="http://creativecommons.org/licenses/by/3.0"/>
    </permissions></article-meta></front><body><p>Tides</p></body></article>"""
    assert offered(tmp_path, article) == {
        "type": "review",
        "issn": "0378-5955",
        "contributor": ("Lee",),
        "volume": "2",
        "issue": "1",
        "page_range": "7",
        "rights": "© Lee",
        "licence": "CC BY 3.0",
    }


def test_an_epub_declares_dublin_core_but_its_converter_is_no_contributor(tmp_path):
    package = """<package><metadata><identifier scheme="ISBN">0306406152</identifier><rights>Public domain</rights>
    <creator role="trl">Bo Chen</creator><contributor role="bkp">a program</contributor><source>Sea Notes</source>
    </metadata><item id="a" href="a.html" media-type="text/html"/><itemref idref="a"/></package>"""
    container = '<container><rootfile full-path="p.opf"/></container>'
    book = zipped({"META-INF/container.xml": container, "p.opf": package, "a.html": "<p>Tides</p>"})
    assert offered(tmp_path, book) == {
        "isbn": "0306406152",
        "rights": "Public domain",
        "contributor": ("Bo Chen",),
        "source": "Sea Notes",
    }


@pytest.mark.parametrize("format", WITH_PROPERTIES)
def test_a_property_fills_the_field_of_its_name(tmp_path, format):
    [found] = read(tmp_path, WITH_PROPERTIES[format], SHELF, name="a.md" if format == "markdown" else "")
    assert (found.fields["shelf_mark"], found.fields["isbn"]) == ("Q 7", "0306406152")
    assert "shelf_mark" not in read(tmp_path, WITH_PROPERTIES[format])[0].fields


def test_values_take_the_types_of_the_schema_and_a_misfit_draws_a_warning(tmp_path):
    fields = (STATE, Field(26, "volume", Type.INTEGER), Field(102, "rooms", Type.INTEGER, multiple=True))
    [found] = read(tmp_path, "---\nstate: lost\nvolume: 12\nrooms: 1; 2\n---\nTides", *fields, name="a.md")
    assert (found.fields["volume"], found.fields["rooms"], found.fields.get("state")) == (12, (1, 2), None)
    assert found.warnings == ("a value was left out. state: 'lost' is not one of 'Draft', 'In press'",)


def test_what_is_declared_outranks_what_is_printed(tmp_path):
    html = page(("citation_isbn", "0306406152")) + "<p>ISBN 978-0-306-40615-7</p><p>ISSN 0378-5955</p>"
    assert offered(tmp_path, html) == {"isbn": "0306406152", "issn": "0378-5955"}


def test_a_choice_ignores_case_and_gets_the_declared_spelling():
    assert coerce(STATE, " IN  PRESS") == "In press"
    assert coerce(STATE, "") is None
    with pytest.raises(BadValueError, match="and 16 more; did you mean 'room z'"):
        coerce(Field(100, "room", choices=tuple(f"room {chr(97 + n)}" for n in range(26))), "rom z")


def test_dublin_core_keys_stand_for_our_fields_unless_the_schema_has_their_names(tmp_path):
    record = json.dumps({"creator": "Ann Lee", "subject": "sea", "description": "Of tides", "abstract": None})
    [found] = read(tmp_path, record, Field(100, "subject"))
    assert [found.fields.get(name) for name in ("authors", "abstract", "subject", "keywords")] == [
        ("Ann Lee",),
        "Of tides",
        "sea",
        None,
    ]


def test_an_export_with_a_description_is_still_unwrapped(tmp_path):
    export = json.dumps({"description": "Our stock", "items": [{"title": "a"}, {"title": "b"}]})
    assert [found.fields["title"] for found in read(tmp_path, export)] == ["a", "b"]


def test_a_key_of_an_offered_field_says_how_to_keep_it(tmp_path):
    record = json.dumps({"title": "Tides", "ISBN": "1", "license": "MIT"})
    assert "run CREATE FIELD isbn; CREATE FIELD licence and" in read(tmp_path, record)[1].message
    [found] = read(tmp_path, record, *OFFERED_FIELDS)
    assert (found.fields["isbn"], found.fields["licence"]) == ("1", "MIT")
