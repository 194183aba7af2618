"""A search from the search box. It takes a fixed number of statements, however many hits it has."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import itemgetter

from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from mediator.web import originals
from mediator.web.paging import PAGE_SIZE
from mediator.web.selects import (
    DOCUMENT_CARD,
    ELEMENT_ENTRY,
    NAMING,
    SNIPPET,
    count_by,
    matches,
    one_of,
    select,
)
from mediator.web.visit import Row, Visit

LONGEST_QUERY = 500
_SECTIONS_A_HIT = 2


@dataclass(frozen=True, slots=True)
class Tab:
    name: str
    label: Promise
    kinds: tuple[str, ...] = ()
    """Of the elements that it lists; none for the tab of whole documents."""


DOCUMENTS = Tab("documents", gettext_lazy("Documents"))
SECTIONS = Tab("sections", gettext_lazy("Sections"), ("chapter", "section"))
FIGURES = Tab("figures", gettext_lazy("Figures"), ("figure",))
TABLES = Tab("tables", gettext_lazy("Tables"), ("table",))
TABS = (DOCUMENTS, SECTIONS, FIGURES, TABLES)


def query_of(visit: Visit) -> str:
    query = visit.parameter("q")
    if len(query) > LONGEST_QUERY:
        message = gettext("a search takes at most %(limit)d characters") % {"limit": LONGEST_QUERY}
        raise DLSQLError(message, suggestion=gettext("Keep the words that matter most."))
    return query


@dataclass(frozen=True, slots=True)
class Search:
    visit: Visit
    query: str
    in_class: str

    def counts(self) -> dict[Tab, Counter[str]]:
        """Each tab's hits, by leaf class."""
        return {tab: Counter(dict(self.visit.run(self._count(tab)).rows)) for tab in TABS}

    def hits(self, tab: Tab, offset: int) -> list[Row]:
        columns = (*ELEMENT_ENTRY, *NAMING, "year") if tab.kinds else DOCUMENT_CARD
        relation, conditions = self._source(tab)
        hits = self.visit.rows(
            select((*columns, *SNIPPET), relation, *conditions, in_class=self.in_class, limit=PAGE_SIZE, offset=offset)
        )
        if tab is DOCUMENTS:
            sections = self._best_sections([hit["id"] for hit in hits])
            return [hit | {"sections": sections[hit["id"]]} for hit in hits]
        return hits if tab is SECTIONS else originals.with_pictures(hits)

    def _count(self, tab: Tab) -> tree.Select:
        relation, conditions = self._source(tab)
        return count_by("class", relation, *conditions, in_class=self.in_class)

    def _source(self, tab: Tab) -> tuple[str, list[tree.Expression]]:
        if tab is SECTIONS:
            return "elements", [matches(self.query), one_of("kind", tab.kinds)]
        return tab.name, [matches(self.query)]

    def _best_sections(self, documents: list[int]) -> dict[int, list[Row]]:
        """They are ranked first, since snippets take most of a page's time."""
        relation, conditions = self._source(SECTIONS)
        ranking = select(("id", "document", "level"), relation, *conditions, one_of("document", documents))
        ranked = _by_document(self.visit.rows(ranking))
        chosen = one_of("id", (identity for sections in ranked.values() for identity in _best_apart(sections)))
        shown = self.visit.rows(select((*ELEMENT_ENTRY, *SNIPPET), relation, matches(self.query), chosen))
        return _by_document([section for section in shown if section["snippet_marks"]])


def _by_document(elements: list[Row]) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for element in elements:
        grouped[element["document"]].append(element)
    return grouped


def _best_apart(ranked: list[Row]) -> list[int]:
    """The ids of a document's best sections, none inside another, or both would show the same passage."""
    lineage: dict[int, set[int]] = {}
    enclosing: list[Row] = []
    for section in sorted(ranked, key=itemgetter("id")):
        enclosing = [*(each for each in enclosing if each["level"] < section["level"]), section]
        lineage[section["id"]] = {each["id"] for each in enclosing}
    best: list[int] = []
    for identity in map(itemgetter("id"), ranked):
        if len(best) < _SECTIONS_A_HIT and not any(
            each in lineage[identity] or identity in lineage[each] for each in best
        ):
            best.append(identity)
    return best
