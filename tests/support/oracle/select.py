"""A SELECT, written as DLSQL and evaluated by looking at every row."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

from tests.support.oracle.conditions import Condition, literal, sortable

AGGREGATES = {
    "count": len,
    "min": lambda values: min(values, key=sortable, default=None),
    "max": lambda values: max(values, key=sortable, default=None),
    "sum": lambda values: sum(values) if values else None,
    "avg": lambda values: sum(values) / len(values) if values else None,
}


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool = False
    nulls_first: bool = False

    def __str__(self):
        return self.column + " DESC" * self.descending + " NULLS FIRST" * self.nulls_first


@dataclass(frozen=True)
class Select:
    columns: tuple = ("id", "score")
    """With `aggregates`, these are the keys of the groups."""
    relation: str = "documents"
    classes: tuple = ()
    where: Condition | None = None
    aggregates: tuple = ()
    """Pairs of a function and a column."""
    order: tuple = ()
    limit: int | None = None
    offset: int = 0
    distinct: bool = False

    @property
    def names(self):
        return [*self.columns, *(f"{function}({column})" for function, column in self.aggregates)]

    def __str__(self):
        clauses = {
            "SELECT DISTINCT" if self.distinct else "SELECT": ", ".join(self.names),
            "FROM": self.relation,
            "IN CLASS": self.classes and f"({', '.join(map(literal, self.classes))})",
            "WHERE": self.where and self.where.written,
            "GROUP BY": self.aggregates and ", ".join(self.columns),
            "ORDER BY": ", ".join(map(str, self.order)),
            "LIMIT": self.limit is not None and str(self.limit),
            "OFFSET": self.offset,
        }
        return " ".join(f"{keyword} {text}" for keyword, text in clauses.items() if text)

    def rows(self, model, who):
        found = list(self._matching(model, who))
        if self.aggregates:
            found, order = self._groups(found), [*self.order, *map(Order, self.columns)]
        else:
            order = [*(self.order or [Order("score", descending=True)]), Order("id")]
        for key in reversed(order):
            nulls = [row for row in found if row.get(key.column) is None]
            known = [row for row in found if row.get(key.column) is not None]
            known.sort(key=lambda row: sortable(row[key.column]), reverse=key.descending)
            found = nulls + known if key.nulls_first else known + nulls
        rows = [[row.get(name) for name in self.names] for row in found]
        if self.distinct:
            rows = list({repr(row): row for row in rows}.values())
        return rows[self.offset :][: self.limit]

    def _matching(self, model, who):
        of_elements = self.relation != "documents"
        score = model.scorer(self.where.sought if self.where else (), of_elements)
        for row in model.rows(of_elements, who):
            is_kind = self.relation in ("documents", "elements", f"{row.values.get('kind')}s")
            in_class = not self.classes or any(f"{row.values['class']}/".startswith(f"{c}/") for c in self.classes)
            if is_kind and in_class:
                row = replace(row, values=row.values | {"score": score(row)})
                if self.where is None or self.where.holds(row):
                    yield row.values

    def _groups(self, rows):
        groups = defaultdict(list, {} if self.columns else {(): []})
        for row in rows:
            keys = (row.get(column) for column in self.columns)
            for group in product(*(set(key) if isinstance(key, list) else [key] for key in keys)):
                groups[group].append(row)
        return [
            dict(zip(self.names, [*group, *(_aggregate(*each, members) for each in self.aggregates)], strict=True))
            for group, members in groups.items()
        ]


def _aggregate(function, column, rows):
    return AGGREGATES[function]([row.get(column) for row in rows if column == "*" or row.get(column) is not None])
