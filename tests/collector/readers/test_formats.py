"""One small document, in each format."""

from struct import pack, pack_into

import pytest

from collector.extraction import UnreadableFileError
from collector.pages import Role
from collector.readers import zipped as zipped_documents
from collector.readers.formats import format_of
from collector.readers.word_binary import WordFile
from tests.collector.samples import outline, reading_of, saved, zipped

PAGE = "<html><head><title/></head><h1>Tides</h1><h2>Causes</h2><p>The <b>moon</b> pulls, café.</p></html>"
WORD = """<w:document xmlns:w="w"><w:body>
<w:p><w:pPr><w:pStyle w:val="T"/></w:pPr><w:r><w:t>Tides</w:t></w:r></w:p>
<w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr><w:r><w:t>Causes</w:t></w:r></w:p>
<w:p><w:r><w:t>The mo</w:t></w:r><w:del><w:r><w:t>sun</w:t></w:r></w:del><w:ins><w:r><w:t>on pulls, café.</w:t></w:r>
</w:ins></w:p></w:body></w:document>"""
WORD_STYLES = """<w:styles xmlns:w="w"><w:style w:styleId="T"><w:name w:val="Title"/></w:style>
<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Mine"><w:basedOn w:val="H"/></w:style></w:styles>"""
SAMPLES = {
    "text": "Tides\n=====\n\nCauses\n------\nThe moon pul-\r\nls, café.\n".encode("cp1252"),
    "markdown": "# Tides\n\n## Causes\n\nThe **moon** pulls,\ncafé.\n",
    "html": PAGE.replace("<h1>", "<nav><a href='/'>Home</a></nav><script>var x</script><h1>").encode("utf-16"),
    "rtf": r"{\rtf1\ansi{\stylesheet{\s1 heading 1;}{\s2 Title;}}{\*\x no}\s2 Tides\par\pard\s1 Causes\par"
    r"\pard The {\b moon} pulls, caf\u233\'e9.\par}",
    "docx": zipped({"[Content_Types].xml": "", "word/document.xml": WORD, "word/styles.xml": WORD_STYLES}),
    "odt": zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": '<c><style name="Title"/><body><text><p style-name="Title">Tides</p><h>Causes</h>'
            "<p>The<s/><span>moon</span> pulls, café.</p><tracked-changes><p>no</p></tracked-changes>"
            "</text></body></c>",
        }
    ),
    "epub": zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": '<package><item id="a" href="a%201.xhtml" media-type="application/xhtml+xml"/>'
            '<itemref idref="a"/></package>',
            "b/a 1.xhtml": PAGE,
        }
    ),
    "jats": '<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY own "never expanded">]><article><front><article-meta>'
    "<title-group><article-title>Tides</article-title></title-group></article-meta></front><body><sec>"
    "<title>Causes</title><p>The <bold>moon</bold> pulls&own;, caf&eacute;.</p></sec></body></article>",
}


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_told_by_content_and_gives_the_same_blocks(tmp_path, format):
    assert format_of(saved(tmp_path, SAMPLES[format]), "misnamed.doc") == format
    assert outline(reading_of(tmp_path, SAMPLES[format])) == [
        (Role.TITLE, 0, "Tides"),
        (Role.HEADING, 1, "Causes"),
        (None, 0, "The moon pulls, café."),
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("koi8-r", "Библиотека хранит все книги, которые ей были подарены."),
        ("cp1251", "Библиотека хранит все книги, которые ей были подарены."),
        ("cp1250", "Knihovna uchovává všechny knihy, které jí čtenáři věnovali, a půjčuje je každému."),
        ("iso8859-2", "Biblioteka przechowuje książki, które podarowali jej czytelnicy, i udostępnia je światu."),
        ("shift_jis", "図書館は寄贈されたすべての本を保管しています。"),
        ("gbk", "图书馆保存所有捐赠的图书，任何人都可以阅读。"),
        ("cp1252", "A paper by Müller"),
    ],
)
def test_text_is_read_in_its_own_encoding(tmp_path, encoding, text):
    assert outline(reading_of(tmp_path, text.encode(encoding))) == [(None, 0, text)]


@pytest.mark.parametrize(
    "content",
    [
        '<html><meta name="citation_title" content="Tides"><meta name="citation_author" content="Lee, Ann">'
        '<meta name="DC.Date" content="2015/01/29"><meta name="citation_doi" content="doi:10.1000/x1"><p>Text',
        "---\ntitle: Tides\nauthor:\n  - name: Ann Lee\ndate: 2015-01-29\ndoi: 10.1000/x1\n---\n\nText",
    ],
    ids=["meta tags", "front matter"],
)
def test_a_publishers_record_is_trusted(tmp_path, content):
    reading = reading_of(tmp_path, content)
    expected = {"title": "Tides", "authors": ("Ann Lee",), "date": "2015-01-29", "year": 2015, "doi": "10.1000/x1"}
    assert (reading.embedded, reading.trusted) == (expected, True)


def test_colour_codes_and_padding_are_not_text(tmp_path):
    assert outline(reading_of(tmp_path, "\x1b[32mThe moon\x1b[0m pulls\0", "a.md")) == [(None, 0, "The moon pulls")]


def test_an_item_of_a_pages_reference_list_is_one_block(tmp_path):
    page = '<html><ol class="references"><li><p>Lee A: Tides.</p><p>Nature 1999</p></li><li>Chen B: Winds.</li></ol>'
    assert outline(reading_of(tmp_path, page)) == [
        (Role.REFERENCE, 0, "Lee A: Tides. Nature 1999"),
        (Role.REFERENCE, 0, "Chen B: Winds."),
    ]


def test_the_pieces_of_a_word_file_are_read_in_the_tables_order():
    stream = bytearray(1024) + "月".encode("utf-16-le") + "Café ".encode("cp1252")
    styles = pack("<3H", 2, 0, 0)
    pieces = pack("<BI3I", 2, 28, 0, 5, 6) + pack("<HIH", 0, 2**30 + 2 * 1026, 0) + pack("<HIH", 0, 1024, 0)
    pack_into("<H", stream, 2, 0xC1)  # Word 97
    pack_into("<I", stream, 0x4C, 6)  # characters in the body
    pack_into("<2I", stream, 0xA2, 0, len(styles))
    pack_into("<2I", stream, 0x1A2, len(styles), len(pieces))
    assert [stretch.text for stretch in WordFile(bytes(stream)).stretches(styles + pieces)] == ["Café ", "月"]


def test_a_part_over_the_limit_is_not_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(zipped_documents, "MAX_TEXT_BYTES", 100)
    with pytest.raises(UnreadableFileError, match="limit"):
        reading_of(tmp_path, SAMPLES["docx"])


def test_an_rtf_title_that_comes_twice_is_taken_in_unicode(tmp_path):
    content = r"{\rtf1{\info{\upr{\title ??}{\*\ud{\title \u22270?\u20070?}}}}Text.\par}"
    assert reading_of(tmp_path, content).embedded["title"] == "图书"


@pytest.mark.parametrize("line", ["On re-", "word " * 40 + "re-"])
def test_a_broken_word_is_mended_whatever_the_length_of_its_line(tmp_path, line):
    content = f"{line}\ntrieval, in a line of the usual width for a text\nand another line of about the same width."
    assert any("retrieval" in block.text for block in reading_of(tmp_path, content).pages[0].blocks)
