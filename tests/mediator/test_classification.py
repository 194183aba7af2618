import pytest

from collector.work import classifier_at
from dlsql_grammar.errors import DLSQLError
from mediator.classification.learning import up_to_date_classifier
from mediator.classification.models import Lesson
from mediator.errors import ForbiddenError
from mediator.who import ANONYMOUS

SAMPLES = {
    "space": ["rocket orbit launch", "orbit satellite moon", "launch rocket moon"],
    "food": ["bread oven flour", "flour butter cake", "oven cake bread"],
}


@pytest.fixture
def trained(library):
    library.load_records({"class": path, "text": text} for path, texts in SAMPLES.items() for text in texts)
    library.execute("INSERT INTO documents (identifier, text) VALUES ('early', 'butter and bread')")
    library.execute("TRAIN CLASSIFIER")
    return library


def samples_of(library):
    samples = classifier_at(library.handle.store, up_to_date_classifier(library.handle)).samples
    return {library.handle.layout().paths[label]: count for label, count in samples.items()}


def test_a_document_without_a_class_gets_one_and_a_given_class_wins(trained):
    trained.load_records(
        [{"id": "loaded", "text": "the moon rocket"}, {"id": "given", "text": "moon", "class": "food"}]
    )
    trained.execute("INSERT INTO documents (identifier, text) VALUES ('inserted', 'a cake'), ('alien', 'xyzzy')")
    assert trained.rows("SELECT identifier, class, class_confidence > 0.5 FROM documents WHERE id > 6") == [
        ["early", "unclassified", None],
        ["loaded", "space", True],
        ["given", "food", None],
        ["inserted", "food", True],
        ["alien", "unclassified", None],
    ]


def test_it_learns_from_corrections_but_never_from_its_own_guesses(trained):
    trained.execute("INSERT INTO documents (identifier, text) VALUES ('guessed', 'orbit violin cello')")
    assert samples_of(trained) == {"space": 3, "food": 3}
    trained.execute("UPDATE documents SET class = 'music' WHERE identifier = 'guessed'")
    trained.execute("DELETE FROM documents WHERE id = 1")
    assert samples_of(trained) == {"space": 2, "food": 3, "music": 1}
    [path, _, words] = trained.rows("CLASSIFY TEXT 'a violin'")[0]
    assert (path, words) == ("music", ["violin"])
    trained.execute("TRAIN CLASSIFIER")
    assert samples_of(trained) == {"space": 2, "food": 3, "music": 1}


def test_it_follows_a_class_that_gains_a_subclass(trained):
    trained.execute("CREATE CLASS 'space/mars'")
    assert trained.rows("CLASSIFY TEXT 'rocket'")[0][0] == "space/general"


def test_reclassify_moves_only_what_no_person_placed(trained):
    trained.execute("INSERT INTO documents (identifier, text, class) VALUES ('odd', 'bread cake', 'space')")
    assert trained.execute("RECLASSIFY").message == "classified 1 document, of which 1 moved; 7 kept their class"
    assert trained.rows("SELECT identifier, class FROM documents WHERE id > 6") == [["early", "food"], ["odd", "space"]]


def test_asking_needs_a_classifier_and_a_manager(library):
    with pytest.raises(DLSQLError, match="TRAIN CLASSIFIER"):
        library.execute("CLASSIFY TEXT 'x'")
    with pytest.raises(ForbiddenError):
        library.execute("CLASSIFY TEXT 'x'", who=ANONYMOUS)


def test_a_failed_first_training_leaves_no_lessons_to_pile_up(library):
    with pytest.raises(DLSQLError):
        library.execute("TRAIN CLASSIFIER")
    library.execute("INSERT INTO documents (text, class) VALUES ('owls', 'birds')")
    assert not Lesson.objects.exists()
