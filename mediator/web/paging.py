"""Which page of a long list is shown."""

from django.core.paginator import Page, Paginator

from mediator.web.visit import Visit

PAGE_SIZE = 10


def page_of(visit: Visit, total: int) -> "Page[int]":
    """The page that the query string asks for, or the nearest one. Its items are the offsets of its rows."""
    asked = visit.parameter("page")
    return Paginator(range(total), PAGE_SIZE).get_page(asked if asked.isdecimal() and asked.strip("0") else 1)


def offset_of(page: "Page[int]") -> int:
    return (page.number - 1) * PAGE_SIZE
