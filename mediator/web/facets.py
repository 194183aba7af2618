"""Narrowing a search by the fields that are marked `facet`, to one value of each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from collector.values import clean_text
from dlsql_grammar import tree
from mediator.web.details import label_of, text_of
from mediator.web.visit import Visit

_MOST_VALUES = 10
_COMMONEST_FIRST = (tree.Order(tree.Call("count"), descending=True),)


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    count: int | None
    is_chosen: bool
    url: str
    """Chooses it, or lets go of it if it is chosen."""


@dataclass(frozen=True, slots=True)
class Facet:
    label: str
    choices: list[Choice]


def facet_fields(visit: Visit) -> list[str]:
    return [field["name"] for field in visit.fields if field["facet"]]


def chosen_values(visit: Visit) -> dict[str, str]:
    """By field. A link to what is no longer a facet narrows nothing."""
    given = {name: clean_text(visit.request.GET.get(_parameter(name), "")) for name in facet_fields(visit)}
    return {name: value for name, value in given.items() if value}


def facet_of(visit: Visit, name: str, counting: tree.Select, chosen: Mapping[str, str]) -> Facet:
    """`counting` gives each of the field's values with its number of hits."""
    rows = visit.run(replace(counting, order_by=_COMMONEST_FIRST, limit=tree.Literal(_MOST_VALUES + 1))).rows
    counts = {str(value): count for value, count in rows if value is not None}
    values = list(counts)[:_MOST_VALUES]
    if name in chosen and chosen[name] not in values:
        values.insert(0, chosen[name])

    def choice(value: str) -> Choice:
        is_chosen = value == chosen.get(name)
        url = _url(visit, {name: None if is_chosen else value})
        return Choice(text_of(name, value), counts.get(value), is_chosen, url)

    return Facet(label_of(name), list(map(choice, values)))


def url_without(visit: Visit, chosen: Mapping[str, str]) -> str:
    return _url(visit, dict.fromkeys(chosen))


def _url(visit: Visit, values: Mapping[str, str | None]) -> str:
    query = visit.request.GET.copy()
    query.pop("page", None)
    for name, value in values.items():
        query.setlist(_parameter(name), [] if value is None else [value])
    return f"?{query.urlencode()}"


def _parameter(name: str) -> str:
    """With a prefix, since a field may be called `page` or `tab`."""
    return f"by.{name}"
