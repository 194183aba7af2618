"""How rows are put into words and links on a page."""

from django import template
from django.core.paginator import Page
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_lazy

from mediator.catalog.paths import ancestors
from mediator.catalog.records import File
from mediator.formats import cell_text
from mediator.web import details
from mediator.web.selects import NAMING, element_address
from mediator.web.visit import Row

register = template.Library()
register.filter(details.doi_url)
register.filter(details.card_details)
register.filter(cell_text)

_KIND_NAMES = {
    "front": gettext_lazy("Front matter"),
    "abstract": gettext_lazy("Abstract"),
    "contents": gettext_lazy("Contents"),
    "figure": gettext_lazy("Figure"),
    "table": gettext_lazy("Table"),
    "references": gettext_lazy("References"),
}


@register.filter
def document_name(row: Row) -> str:
    return next((str(row[column]) for column in NAMING if row[column]), gettext("Untitled"))


@register.filter
def element_name(element: Row) -> str:
    return str(element["heading"] or _KIND_NAMES.get(element["kind"]) or gettext("Text"))


@register.filter
def shortened(text: str, length: int) -> str:
    """Cut at a space, if there is one near the limit."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", length * 3 // 4, length)
    return text[: max(space, 0) or length] + "…"


@register.filter
def page_range(element: Row) -> str:
    first, last = element["first_page"], element["last_page"]
    if first and last and last > first:
        return gettext("pp. %(first)d–%(last)d") % {"first": first, "last": last}
    return gettext("p. %(page)d") % {"page": first} if first else ""


@register.filter
def file_url(element: Row) -> str:
    """The file at the element's page, where a browser can open it there."""
    if element["format"] != "pdf" or not element["first_page"]:
        return ""
    return f"{reverse('file', args=[element['document']])}#page={element['first_page']}"


@register.filter
def text_url(element: Row) -> str:
    return reverse("element", args=element_address(element["id"]))


@register.filter
def element_url(element: Row) -> str:
    return file_url(element) or text_url(element)


@register.filter
def picture_url(element: Row) -> str:
    return reverse("picture", args=element_address(element["id"]))


@register.simple_tag
def version_url(document_id: int, file: File) -> str:
    """That of the current version stays the same when the file is replaced."""
    return reverse("named-file", args=[document_id, file.name]) + ("" if file.current else f"?version={file.version}")


@register.simple_tag
def search_url(field: str, phrase: str) -> str:
    words = phrase.translate(dict.fromkeys(map(ord, '"“”„'), " "))
    query = f'{field}:"{words}"'
    return f"{reverse('search')}?{urlencode({'q': query})}"


@register.filter
def highlighted(row: Row) -> SafeString:
    """The row's snippet, with its matched words marked."""
    text, marks = row["snippet"] or "", row["snippet_marks"] or ()
    starts, ends = marks[::2], (0, *marks[1::2])
    pieces = ((text[after:start], text[start:end]) for after, start, end in zip(ends, starts, ends[1:], strict=False))
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", pieces), text[ends[-1] :])


@register.filter
def trail(path: str) -> list[tuple[str, str]]:
    """The path and the name of each class from the top down to this one."""
    return [(each, class_name(each)) for each in ancestors(path)] if path else []


@register.filter
def class_name(path: str) -> str:
    return path.rpartition("/")[2]


@register.filter
def grouped(number: int) -> str:
    return number_format(number, force_grouping=True)


@register.filter
def nearby_pages(page: "Page[int]") -> list[int | None]:
    """None stands for a gap."""
    numbers = page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
    return [number if isinstance(number, int) else None for number in numbers]
