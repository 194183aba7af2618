"""Markdown: CommonMark with tables, and metadata in YAML front matter."""

import re
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

from collector.pages import Reading
from collector.readers.declared import by_key, declared
from collector.readers.encoding import decode, whole_file
from collector.readers.flow import unpaged, with_title
from collector.readers.html_blocks import blocks_of, parse
from collector.readers.options import ReadOptions
from query_processor.schema import Value

_FRONT_MATTER = re.compile(r"\s*--- *\n(.*?\n)(?:---|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_FIELD_OF_KEY = {"author": "authors", "tags": "keywords", "lang": "language", "journal": "venue"} | {
    name: name for name in ("title", "authors", "date", "abstract", "keywords", "doi", "publisher", "language")
}


def read(path: Path, options: ReadOptions) -> Reading:
    embedded, text = _split_front_matter(decode(whole_file(path)), options.own_fields)
    blocks = blocks_of(parse(MarkdownIt().enable(["table", "strikethrough"]).render(text)))
    return unpaged(blocks if "title" in embedded else with_title(blocks), embedded, trusted=bool(embedded))


def _split_front_matter(text: str, own_fields: tuple[str, ...]) -> tuple[dict[str, Value], str]:
    front = _FRONT_MATTER.match(text)
    try:
        settings = yaml.load(front[1], yaml.BaseLoader) if front else None  # builds only texts, lists and mappings
    except yaml.YAMLError:
        settings = None
    if not front or not isinstance(settings, dict):
        return {}, text
    given = {field: _texts(value) for key, value in settings.items() if (field := _FIELD_OF_KEY.get(key.lower()))}
    properties = {key: _texts(value) for key, value in settings.items()}
    pages = [text for text in properties.get("pages", ()) if not text.isdecimal()]  # a number alone is their count
    return declared(page_range=pages, **given) | by_key(properties, own_fields), text[front.end() :]


def _texts(value: object) -> list[str]:
    """A text, or a list of texts or of mappings with a `name`."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return [name for name in names if isinstance(name, str)]
