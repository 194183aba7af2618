"""The best-scoring documents of a view, by the kernel that prunes. It takes a disjunction of clauses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from query_processor.analysis.languages import stemmer
from query_processor.arrays import Ints, Mask
from query_processor.kernels.best import ANY_TERM, CLAUSE, END_OF_PHRASE, RANKED, find_best
from query_processor.kernels.heap import BLANK, empty_heap
from query_processor.kernels.tables import EXCLUDED, OPTIONAL, REQUIRED
from query_processor.query.conditions import All, Condition, Lacks, Words, conjuncts, disjuncts
from query_processor.search.directory import Directory
from query_processor.search.postings import stem_weights
from query_processor.search.view import Scope, View

MAX_HEAP = 1_024
MAX_TERMS = 32
"""Past either, scoring every match is the quicker way."""

EVERY_ROW: Mask = np.zeros(0, np.bool_)
_NO_PHRASES: Ints = np.zeros(0, np.int64)

Narrow = Callable[[Condition], Mask]
"""Gives the allowed documents that also meet a condition which the kernel cannot test."""


@dataclass(slots=True)
class _Clause:
    required: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """Each stem, with what the directory has on it."""
    phrases: list[list[str]] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    rest: list[Condition] = field(default_factory=list)


@dataclass(slots=True)
class Best:
    hits: list[tuple[int, int, int]]
    """Minus the score, the id and the row; best first."""
    by_rank: bool


def best_documents(
    view: View,
    scope: Scope,
    allowed: Mask,
    match: Condition,
    weights: Mapping[str, int],
    slope: float,
    limit: int | None,
    ranked: bool,
    narrow: Narrow | None = None,
) -> Best | None:
    """None if the query is not of the kind that pruning serves."""
    shelf = view.shelf
    directory, stem, scored = shelf.directory, stemmer(shelf.language), stem_weights(weights, shelf.language)
    if len(scored) > MAX_TERMS:
        return None
    clauses = [clause for part in disjuncts(match) if (clause := _clause(part, stem, directory))]
    if not all(clause.required and (narrow or not clause.rest) for clause in clauses):
        return None
    size = sum([min(clause.required.values())[0] for clause in clauses])
    size = size if limit is None else min(size, limit)
    if size > MAX_HEAP:
        return None
    if size == 0:
        return Best([], ranked)

    heap, by_rank = empty_heap(size), False
    tables = directory.segments, directory.entries, scope.segments
    if len(clauses) > 1 and (terms := _any_term(clauses, scored, directory)):
        find_best(*tables, allowed, np.array(terms, np.int64), _NO_PHRASES, slope, heap, ANY_TERM)
    else:
        for clause in clauses:
            terms, phrases = _clause_terms(clause, scored, directory)
            among = narrow(All(tuple(clause.rest))) if narrow and clause.rest else allowed
            method = RANKED if ranked and len(terms) == 1 and not clause.phrases else CLAUSE
            by_rank = find_best(*tables, among, np.array(terms, np.int64), phrases, slope, heap, method)
    scores, ids, rows = heap.tolist()
    return Best(sorted([(-score, id_, row) for score, id_, row in zip(scores, ids, rows) if row != BLANK]), by_rank)  # noqa: B905


def _clause(condition: Condition, stem: Callable[[str], str], directory: Directory) -> _Clause | None:
    """None if it needs a word that the shelf lacks."""
    clause = _Clause()
    for part in conjuncts(condition):
        if isinstance(part, Words):
            stems = list(map(stem, part.words))
            for each in stems:
                if (found := directory.find(each)) is None:
                    return None
                clause.required[each] = found
            if part.places or part.distance is not None:
                clause.rest.append(part)
            elif len(stems) > 1:
                clause.phrases.append(stems)
        elif isinstance(part, Lacks) and len(part.words.words) == 1 and not part.words.places:
            clause.excluded.append(stem(part.words.words[0]))
        else:
            clause.rest.append(part)
    return clause


_Terms = list[tuple[int, int, int, int]]


def _terms(stems: list[str], role: int, scored: Mapping[str, int], directory: Directory) -> _Terms:
    """Rarest first."""
    found = sorted([(*entry, scored.get(stem, 0)) for stem in stems if (entry := directory.find(stem))])
    return [(first, end, weight, role) for _, first, end, weight in found]


def _clause_terms(clause: _Clause, scored: Mapping[str, int], directory: Directory) -> tuple[_Terms, Ints]:
    required = clause.required
    stems = sorted(required, key=required.__getitem__)
    terms = [(required[stem][1], required[stem][2], scored[stem], REQUIRED) for stem in stems]
    if len(scored) > len(required):
        others = [stem for stem in scored if stem not in required and stem not in clause.excluded]
        terms += _terms(others, OPTIONAL, scored, directory)
    if clause.excluded:
        terms += _terms(clause.excluded, EXCLUDED, {}, directory)
    if not clause.phrases:
        return terms, _NO_PHRASES
    indexes = [index for phrase in clause.phrases for index in (*map(stems.index, phrase), END_OF_PHRASE)]
    return terms, np.array(indexes, np.int64)


def _any_term(clauses: list[_Clause], scored: Mapping[str, int], directory: Directory) -> _Terms | None:
    """The terms of a plain OR: clauses of one word each, which are all the words that score."""
    excluded, stems = clauses[0].excluded, set[str]()
    for clause in clauses:
        if len(clause.required) > 1 or clause.phrases or clause.rest or clause.excluded != excluded:
            return None
        stems.update(clause.required)
    if any(directory.find(stem) for stem in scored.keys() - stems):
        return None
    return _terms(list(stems), OPTIONAL, scored, directory) + _terms(excluded, EXCLUDED, {}, directory)
