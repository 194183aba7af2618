"""The home page, and the classes."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from dlsql_grammar import tree
from mediator.web.details import card_columns
from mediator.web.paging import PAGE_SIZE, offset_of, page_of
from mediator.web.selects import NEWEST_FIRST, SNIPPET, select
from mediator.web.visit import Row, Visit

_RECENT = 6
_CLASS_COLUMNS = ("path", "name", "parent", "documents", "subclasses")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    visit = Visit(request)
    classes = visit.rows(select(_CLASS_COLUMNS, "classes", tree.IsNull(tree.Column("parent"))))
    recent = visit.rows(select(card_columns(visit), "documents", order_by=NEWEST_FIRST, limit=_RECENT))
    return visit.render("web/home.html", classes=classes, total=_documents_in(classes), recent=recent)


@require_safe
def browse(request: HttpRequest, path: str = "") -> HttpResponse:
    visit = Visit(request)
    classes = visit.rows(select(_CLASS_COLUMNS, "classes", in_class=path))
    current = classes[0] if path else None  # a class is listed before those below it
    path = current["path"] if current else ""
    subclasses = [each for each in classes if (each["parent"] or "") == path]
    page = page_of(visit, _documents_in([current] if current else subclasses))
    columns = (*card_columns(visit), *SNIPPET)
    documents = visit.rows(
        select(columns, "documents", in_class=path, order_by=NEWEST_FIRST, limit=PAGE_SIZE, offset=offset_of(page))
    )
    return visit.render(
        "web/browse.html", current=current, in_class=path, classes=subclasses, page=page, documents=documents
    )


def _documents_in(classes: list[Row]) -> int:
    return sum(each["documents"] for each in classes)
