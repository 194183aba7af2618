"""Undo and redo, where what came before or after makes them hard."""

import pytest

from mediator.errors import ConflictError


def run(library, *statements):
    for statement in statements:
        library.execute(statement)


def test_an_undo_does_not_overwrite_a_later_change_that_came_back_to_the_same_value(library):
    library.execute("INSERT INTO documents (title) VALUES ('Owls')")
    run(library, *(f"UPDATE documents SET year = {year}" for year in (1, 2, 1)))
    with pytest.raises(ConflictError, match="since change 4 "):
        library.execute("UNDO CHANGE 2")


def test_a_deleted_document_that_an_update_left_as_it_was_does_not_block_its_undo(library):
    library.execute("INSERT INTO documents (year) VALUES (1), (2)")
    run(library, "UPDATE documents SET year = 1", "DELETE FROM documents WHERE id = 1", "UNDO CHANGE 2")
    assert library.rows("SELECT id, year FROM documents") == [[2, 2]]


def test_a_split_is_undone_and_redone_and_undone_again(library):
    library.execute("INSERT INTO documents (title, class) VALUES ('Owls', 'b'), ('Emus', 'b')")
    run(library, "SPLIT CLASS 'b' INTO ('b/x', 'b/y') WITH clustering = true", "UNDO", "UNDO CHANGE 3")
    assert library.rows("SELECT path, documents FROM classes") == [["b", 2], ["b/x", 1], ["b/y", 1]]
    library.execute("UNDO")
    assert library.rows("SELECT path, documents FROM classes") == [["b", 2]]


def test_records_whose_load_was_undone_can_be_loaded_again_but_not_once_it_is_redone(library):
    for year in (1, 2, 3):
        library.load_records([{"id": "k", "year": year}])
    run(library, "UNDO", "UNDO")
    library.load_records([{"id": "k", "year": 2}])
    assert library.column("SELECT year FROM documents") == [2]
    run(library, "UNDO", "UNDO CHANGE 7")
    library.load_records([{"id": "k", "year": 1}])
    assert library.column("SELECT year FROM documents") == [2]


def test_a_record_that_gained_a_file_is_not_loaded_twice(library, tmp_path):
    (tmp_path / "a.txt").write_text("On Owls\n\nThey fly by night.")
    library.load_records([{"title": "Owls"}])
    library.execute("ADD FILE ? TO DOCUMENT 1 WITH name = 'at 9\u202fam.txt'", str(tmp_path / "a.txt"))
    library.load_records([{"title": "Owls"}])
    assert library.rows("SELECT id, filename FROM documents") == [[1, "at 9\u202fam.txt"]]
