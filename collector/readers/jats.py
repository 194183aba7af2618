"""JATS and NLM: the XML in which publishers and PubMed Central keep articles."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from collector.extraction import UnreadableFileError
from collector.licences import creative_commons
from collector.pages import Block, Reading, Role
from collector.readers.declared import by_key, declared, page_range
from collector.readers.encoding import whole_file
from collector.readers.flow import Look, Paragraph, plain_block, table, unpaged
from collector.readers.options import ReadOptions
from collector.readers.safe_xml import Node, attribute, parse, text_of, texts_of
from query_processor.schema import Value

_SECTIONS = frozenset({"sec", "ack", "app", "ref-list", "glossary", "notes", "sub-article"})
_DEFAULT_HEADINGS = {"ack": "Acknowledgements", "ref-list": "References"}
_CAPTIONED = {"fig": Role.FIGURE_CAPTION, "table-wrap": Role.TABLE_CAPTION}
_ROLES = {"fn": Role.NOTE, "code": Role.CODE, "preformat": Role.CODE, "abstract": Role.ABSTRACT}
_INLINE = {
    "bold", "email", "ext-link", "inline-formula", "italic", "label", "math", "monospace", "named-content", "sc",
    "strike", "styled-content", "sub", "sup", "underline", "uri", "xref",
}  # fmt: skip
_UNREAD = ("object-id", "tex-math", "annotation", "alt-text", "institution-id", "contrib-id")


def read(path: Path, options: ReadOptions) -> Reading:
    articles = list(parse(whole_file(path)).iter("article"))
    if len(articles) != 1:
        raise UnreadableFileError(f"it holds {len(articles)} articles; load each as a file of its own")
    article = articles[0]
    etree.strip_elements(article, *_UNREAD, with_tail=False)
    for mark in article.iter("xref", "label", "break"):  # set apart only by their type in print
        if mark.tag != "xref" or mark.find("sup") is not None:
            mark.text, mark.tail = f" {mark.text or ''}", f" {mark.tail or ''}"
    record = by_key(_custom(article), options.own_fields) | _record(article) | _publication(article)
    blocks = _front(article, record)
    for part in article.iterchildren("body", "floats-group", "floats-wrap", "back", "sub-article"):
        blocks += _blocks(part, 0, None)
    return unpaged(blocks, record, trusted=True)


def _record(article: Node) -> dict[str, Value]:
    meta = "front/article-meta/"
    abstracts = sorted(article.iterfind(meta + "abstract"), key=lambda node: node.get("abstract-type") is not None)
    people = article.findall(meta + "contrib-group/contrib")
    return declared(
        title=": ".join(texts_of(article, meta + "title-group/article-title") + texts_of(article, meta + "*/subtitle")),
        authors=[_name(author) for author in people if author.get("contrib-type", "author") == "author"],
        contributor=[_name(person) for person in people if person.get("contrib-type", "author") != "author"],
        date=[_date(date) for date in article.iterfind(meta + "pub-date") if "pmc" not in date.get("pub-type", "")],
        abstract=[" ".join(block.text for block in _abstract(abstract)) for abstract in abstracts],
        keywords=[f"{keyword};" for keyword in texts_of(article, meta + "kwd-group//kwd")],
        doi=texts_of(article, meta + "article-id[@pub-id-type='doi']"),
        publisher=texts_of(article, "front/journal-meta//publisher-name"),
        venue=texts_of(article, "front/journal-meta//journal-title") + texts_of(article, meta + "conference/conf-name"),
        language=article.get("{http://www.w3.org/XML/1998/namespace}lang"),
    )


def _publication(article: Node) -> dict[str, Value]:
    """Where the article appeared, and on what terms."""

    def meta(path: str) -> list[str]:
        return texts_of(article, f"front/article-meta/{path}")

    related = article.iterfind("front/article-meta/related-article")
    return declared(
        type=article.get("article-type"),
        volume=meta("volume"),
        issue=meta("issue"),
        page_range=[page_range(meta("fpage"), meta("lpage")), *meta("page-range"), *meta("elocation-id")],
        isbn=meta("isbn") + texts_of(article, "front/journal-meta/isbn"),
        issn=texts_of(article, "front/journal-meta/issn"),
        rights=meta("/copyright-statement"),
        licence=[_licence(terms) for terms in article.iterfind("front/article-meta//license")],
        relation=[attribute(other, "href") or "" for other in related],
    )


def _licence(terms: Node) -> str:
    """By name or address. Whole paragraphs of terms would make a poor facet."""
    addresses = [*filter(None, [attribute(terms, "href"), *texts_of(terms, "license_ref")])]
    links = [attribute(link, "href") or "" for link in terms.iter("ext-link", "uri")]
    return creative_commons(" ".join([*addresses, text_of(terms), *links])) or next(iter(addresses), "")


def _custom(article: Node) -> dict[str, list[str]]:
    pairs = article.iterfind("front//custom-meta")
    return {text_of(pair.find("meta-name")): texts_of(pair, "meta-value") for pair in pairs}


def _name(person: Node) -> str:
    body = person.find("collab")
    if body is not None:
        return (body.text or text_of(body)).replace(",", "")
    parts = (text_of(person.find(f".//{part}")) for part in ("given-names", "surname", "suffix"))
    return " ".join(filter(None, parts)) or text_of(person.find(".//string-name"))


def _date(date: Node) -> str:
    return date.get("iso-8601-date") or "-".join(
        filter(None, (text_of(date.find(p)) for p in ("year", "month", "day")))
    )


def _front(article: Node, record: dict[str, Value]) -> list[Block]:
    authors = record.get("authors")
    blocks = plain_block(str(record.get("title", "")), Role.TITLE)
    blocks += plain_block(", ".join(map(str, authors)) if isinstance(authors, tuple) else "")
    for affiliation in article.iterfind("front//aff"):
        blocks += plain_block(_spaced(affiliation))
    for abstract in article.iterfind("front/article-meta/*"):
        if abstract.tag in ("abstract", "trans-abstract"):
            blocks += _abstract(abstract)
    return blocks


def _abstract(node: Node) -> list[Block]:
    """Without its own heading. Those of its parts stay, as text."""
    texts = (text_of(part) for part in node.iter("title", "p") if part is not node.find("title"))
    return [block for text in texts for block in plain_block(text, Role.ABSTRACT)]


def _blocks(node: Node, depth: int, role: Role | None) -> list[Block]:
    if node.tag == "ref":
        return plain_block(_reference(node), Role.REFERENCE)
    if node.tag == "table":
        return table((plain_block(_spaced(cell)) for cell in row) for row in node.iter("tr"))
    if node.tag in _CAPTIONED:
        return _headed(node, "caption", _CAPTIONED[node.tag], depth)
    if node.tag in _SECTIONS:
        return _headed(node, "title", Role.HEADING, depth + 1)
    return list(_mixed(node, depth, _ROLES.get(node.tag, role)))


def _headed(node: Node, tag: str, role: Role, depth: int) -> list[Block]:
    """A section, figure or table: its label and title as one block, then the rest."""
    head = [text_of(part) for path in ("label", "title", "caption/*") for part in node.iterfind(path)]
    blocks = plain_block(" ".join(head) or _DEFAULT_HEADINGS.get(node.tag, ""), role, depth if tag == "title" else 0)
    rest = (child for child in node if child.tag not in ("label", "title", "caption"))
    return blocks + [block for child in rest for block in _blocks(child, depth, None)]


def _mixed(node: Node, depth: int, role: Role | None) -> Iterator[Block]:
    """A paragraph may have lists, figures and tables in the midst of its text."""
    paragraph = Paragraph()
    paragraph.add(node.text, Look())
    for child in node:
        if child.tag in _INLINE or (node.tag == "p" and len(child) == 0 and child.tag not in _ROLES):
            paragraph.add("".join(map(str, child.itertext())), Look(bold=child.tag == "bold"))
        else:
            yield from paragraph.take(role)
            yield from _blocks(child, depth, role)
        paragraph.add(child.tail, Look())
    yield from paragraph.take(role)


def _reference(node: Node) -> str:
    """As it would be printed. A citation that is only tagged parts is given the usual punctuation."""
    for number in node.iterfind(".//pub-id"):
        if number.get("pub-id-type") != "doi":
            number.text = None
    citation = next((found for found in node.iter() if found.tag.endswith("citation")), node)
    punctuated = any(text.strip() for text in [citation.text or "", *(part.tail or "" for part in citation)])
    if punctuated:
        for part in citation.iter("surname", "given-names", "name", "pub-id"):
            part.text = f" {part.text or ''}"
        return text_of(citation)
    names = [_name(name) for name in citation.iter("name", "string-name")] + texts_of(citation, ".//collab")
    titles = [text_of(part) for tag in ("article-title", "chapter-title", "source") for part in citation.iter(tag)]
    told = (
        "person-group",
        "name",
        "string-name",
        "collab",
        "year",
        "article-title",
        "chapter-title",
        "source",
        "label",
    )
    rest = ", ".join(filter(None, (_spaced(part) for part in citation if part.tag not in told)))
    parts = (", ".join(names), text_of(citation.find("year")), *titles, rest)
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)


def _spaced(node: Node) -> str:
    """The text, with a space between the parts that are not running text."""
    inner = (
        (text_of(part) if part.tag in _INLINE - {"label"} else f" {_spaced(part)} ") + (part.tail or "")
        for part in node
    )
    return " ".join(((node.text or "") + "".join(inner)).split()).replace(" ,", ",")
