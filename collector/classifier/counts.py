"""All that the classifier learns: the weight of each term in each class, summed over the samples.

A *cell* names a term (high 32 bits) and a class's label (low 32 bits). Only cells with a weight are kept, in order,
so the classes that hold a term lie side by side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from collector.classifier.features import Vector
from query_processor.arrays import Ints, owners, ranges, run_starts
from query_processor.storage.container import Container, Parts

Labelled = tuple[int, Vector]

_LABEL_BITS = np.uint64(32)
_LABEL_MASK = np.uint64(2**32 - 1)
_STORED_AS = {"cells": "<u8", "weights": "<i4", "labels": "<i8", "totals": "<i8"}


@dataclass(frozen=True, slots=True, eq=False)
class Counts:
    cells: Ints
    weights: Ints
    labels: Ints
    """In order. A class's *place* is its position here."""
    totals: Ints
    """A row for each class: how many samples it has, how many terms they have, and the weight of those."""

    @classmethod
    def of(cls, samples: Sequence[Labelled]) -> Self:
        labels = np.array([label for label, _ in samples], np.int64)
        totals = np.array([(1, len(vector.terms), vector.weights.sum()) for _, vector in samples], np.int64)
        totals = totals.reshape(-1, 3)
        terms = np.concatenate([np.empty(0, np.uint32), *(vector.terms for _, vector in samples)])
        weights = np.concatenate([np.empty(0, np.int32), *(vector.weights for _, vector in samples)])
        cells = _first_cells(terms) | np.repeat(labels, totals[:, 1]).astype(np.uint64)
        return cls(*_summed(cells, weights), *_summed(labels, totals))

    @classmethod
    def read(cls, container: Container) -> Self:
        cells, weights, labels, totals = (np.frombuffer(container[name], kind) for name, kind in _STORED_AS.items())
        return cls(cells, weights, labels, totals.reshape(-1, 3))

    def parts(self) -> Parts:
        arrays = {name: np.asarray(getattr(self, name), kind) for name, kind in _STORED_AS.items()}
        return {name: array.ravel().view(np.uint8).data for name, array in arrays.items()}

    @property
    def samples(self) -> Ints:
        return self.totals[:, 0]

    @property
    def masses(self) -> Ints:
        """The weight of all the terms of each class."""
        return self.totals[:, 2]

    @property
    def mean_weight(self) -> float:
        """Of one term in one sample."""
        _, terms, mass = self.totals.sum(axis=0)
        return float(max(mass, 1) / max(terms, 1))

    def postings(self, terms: Ints) -> tuple[Ints, Ints, Ints]:
        """For each cell of these terms: the term's position among them, the class's place, and the weight."""
        lowest = _first_cells(terms)
        firsts = self.cells.searchsorted(lowest)
        sizes = self.cells.searchsorted(lowest | _LABEL_MASK, "right") - firsts
        found = ranges(firsts, sizes)
        return owners(sizes), self.labels.searchsorted(_labels(self.cells[found])), self.weights[found]

    def changed(self, added: Sequence[Labelled] = (), removed: Sequence[Labelled] = ()) -> "Counts":
        more, fewer = Counts.of(added), Counts.of(removed)
        cells, weights = _summed(np.append(more.cells, fewer.cells), np.append(more.weights, -fewer.weights))
        labels, totals = _summed(
            np.concatenate([self.labels, more.labels, fewer.labels]),
            np.concatenate([self.totals, more.totals, -fewer.totals]),
        )
        cells, weights = self._merged(cells, weights)
        kept, alive = weights > 0, totals[:, 0] > 0
        if not alive.all():  # an emptied class leaves cells behind if a sample changed between coming and going
            kept &= ~np.isin(_labels(cells), labels[~alive])
        if not kept.all():
            cells, weights = cells[kept], weights[kept]
        return Counts(cells, weights, labels[alive], totals[alive])

    def _merged(self, cells: Ints, weights: Ints) -> tuple[Ints, Ints]:
        """These cells and ours together. Both are in order, so ours are only copied, never sorted again."""
        places = self.cells.searchsorted(cells)
        new = places == self.cells.searchsorted(cells, "right")
        merged = np.insert(self.weights, places[new], 0)
        merged[places + np.cumsum(new) - new] += weights
        return np.insert(self.cells, places[new], cells[new]), merged


def _first_cells(terms: Ints) -> Ints:
    return terms.astype(np.uint64) << _LABEL_BITS


def _labels(cells: Ints) -> Ints:
    return (cells & _LABEL_MASK).astype(np.int64)


def _summed(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and the sum of each one's values."""
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(values[order], starts, dtype=values.dtype)
