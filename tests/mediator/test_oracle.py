"""On random libraries, edits and queries, the rows, their scores and their order are those of exhaustive evaluation."""

import numpy as np
import pytest

from mediator.jobs.upkeep import tidy
from mediator.planner.rules import one_word
from mediator.who import ANONYMOUS, MANAGER
from query_processor.analysis.words import fold
from query_processor.node import top_ids
from query_processor.search import hits, matching
from query_processor.search.view import View
from tests.support.oracle.select import Select
from tests.support.oracle.trial import Trial


def segments(library):
    return library.column("SELECT count(*) FROM storage")[0]


@pytest.mark.parametrize(("seed", "nodes", "cache"), [(1, 1, 64), (2, 3, 0), (3, 3, 64), (4, 1, 0)])
def test_answers_equal_the_oracles_through_edits_and_merges(make_library, seed, nodes, cache):
    library = make_library(nodes=nodes, cache_megabytes=cache)
    trial = Trial(library, seed)
    trial.load([trial.random.record(length=8, sections=7) for _ in range(70)])
    trial.ask(40)
    for _ in range(6):
        for _ in range(6):
            trial.edit()
        trial.ask(15)
    assert len(set(library.column("SELECT node FROM storage"))) == nodes

    before = segments(library)
    tidy(library.handle)
    assert segments(library) < before
    trial.ask(40)
    for statement in ("REBUILD INDEX", "OPTIMIZE"):
        trial.edit()
        library.execute(statement)
        trial.ask(40)


@pytest.mark.parametrize(("seed", "nodes"), [(5, 1), (6, 3)])
def test_long_lists_give_the_oracles_answers_from_every_bucket(make_library, seed, nodes):
    library = make_library(nodes=nodes)
    trial = Trial(library, seed)
    trial.load_uneven(crowd=450)
    for statement in (None, "REBUILD INDEX IN CLASS 'big'", "OPTIMIZE", None):
        trial.ask(40, trial.random.best_first)
        trial.ask(10)
        for _ in range(4):
            trial.edit()
        if statement:
            library.execute(statement)
    assert trial.buckets.keys() >= {("rank", "rank"), ("rank", "big"), ("small", "small"), ("big", "big")}


def test_a_library_that_was_emptied_answers_like_the_oracle(library):
    trial = Trial(library, seed=7)
    trial.ask(30)
    trial.load([trial.random.record(length=8) for _ in range(10)])
    library.execute("DELETE FROM documents")
    trial.model.documents.clear()
    trial.ask(30)
    trial.insert()
    trial.ask(30)


def test_a_nodes_own_search_gives_the_oracles_best(library):
    trial = Trial(library, seed=9)
    trial.load_uneven(crowd=300)
    for _ in range(3):
        for _ in range(40):
            search = trial.random.search("text", depth=trial.random.randint(0, 2))
            found = top_ids(library.handle.layout().snapshot, search.written)
            assert [[each] for each in found] == Select(("id",), where=search, limit=10).rows(trial.model, MANAGER)
        trial.delete()


@pytest.mark.parametrize("relation", ["documents", "elements"])
def test_a_snippet_is_text_that_the_reader_may_see_with_the_sought_words_marked(make_library, relation):
    library = make_library(nodes=3)
    trial = Trial(library, seed=10)
    trial.load([trial.random.record(length=80) for _ in range(40)])
    visible = {row.values["id"]: row for row in trial.model.rows(relation == "elements", ANONYMOUS)}
    marked = 0
    for _ in range(40):
        where = trial.random.word_condition()
        select = Select(("id", "snippet", "snippet_marks"), relation, where=where, limit=10)
        for identity, snippet, marks in library.rows(str(select), who=ANONYMOUS):
            row, marks = visible[identity], marks or []
            assert (snippet or "").strip("…") in f"{row.values.get('abstract')}\n{row.values.get('text')}"
            shown = {row.stem(fold(snippet[start:end])) for start, end in zip(marks[::2], marks[1::2], strict=True)}
            assert shown <= set(map(row.stem, where.sought))
            marked += bool(shown)
    assert marked > 100


FAULTS = {
    "deleted documents weigh": (View, "_live_counts", lambda _, lexicon, __: lexicon.documents.data),
    "ties go by position": (hits, "_lowest", lambda keys, limit: np.argsort(keys[0], kind="stable")[:limit]),
    "closed bodies match": (matching.ClosedDocumentMatcher, "_is_field", lambda _, spans: spans >= 0),
    "joining words keeps the first": (one_word, "_one_of", lambda first, *_: first),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_oracle_notices_a_fault(library, monkeypatch, fault):
    trial = Trial(library, seed=8)
    trial.load([trial.random.record(length=8) for _ in range(60)])
    monkeypatch.setattr(*FAULTS[fault])
    library.execute("DELETE FROM documents WHERE id = 1 OR id = 2 OR id = 3")
    for identity in (1, 2, 3):
        del trial.model.documents[identity]
    with pytest.raises(AssertionError, match="SELECT"):
        trial.ask(400)
