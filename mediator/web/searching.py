"""A search from the search box. It takes a fixed number of statements, however many hits it has."""

from collections import Counter, defaultdict
from dataclasses import dataclass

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
_CANDIDATES_A_HIT = 4
"""More than are shown, since a section and its subsection often have the same snippet."""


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
        """They are ranked first, so that snippets are made for a few alone."""
        relation, conditions = self._source(SECTIONS)
        ranked: dict[int, list[int]] = defaultdict(list)
        for row in self.visit.rows(select(("id", "document"), relation, *conditions, one_of("document", documents))):
            ranked[row["document"]].append(row["id"])
        candidates = one_of("id", (each for ids in ranked.values() for each in ids[:_CANDIDATES_A_HIT]))
        by_snippet: dict[int, dict[str, Row]] = defaultdict(dict)
        for row in self.visit.rows(select((*ELEMENT_ENTRY, *SNIPPET), relation, matches(self.query), candidates)):
            if row["snippet_marks"]:
                found = by_snippet[row["document"]]
                found[row["snippet"]] = max(found.get(row["snippet"], row), row, key=lambda each: each["level"])
        return {document: list(by_snippet[document].values())[:_SECTIONS_A_HIT] for document in documents}
