import json
import os
import zipfile

import pytest

from dlsql_grammar.errors import DLSQLError
from mediator.errors import ForbiddenError
from mediator.jobs.driving import claim, drive, unfinished
from mediator.who import ANONYMOUS, Who

REMOTE_MANAGER = Who("ann", is_manager=True, is_remote=True)


def page(title, body="Some words."):
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1><p>{body}</p></body></html>"


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, content in files.items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / "in")

    return write


def test_bad_files_are_named_with_their_cause_and_the_rest_loads(library, folder):
    path = folder(
        {
            "a.html": page("First"),
            "b-empty.pdf": b"",
            "c-cut.pdf": b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog",
            "d-noise.bin": bytes(range(256)) * 9,
            "e.jsonl": '{"title": "Second"}\nnot json\n{"title": "x", "class": ".."}\n{"title": "Third", "colour": 1}',
            ".hidden": "passed over",
        }
    )
    result = library.execute("LOAD ?", [path, f"{path}/missing"])
    assert library.rows("SELECT id, title FROM documents") == [[1, "First"], [2, "Second"], [3, "Third"]]
    failures = {
        (name.rpartition("/")[2], line): cause
        for name, line, cause in library.rows("SELECT name, line, cause FROM failures")
    }
    assert result.refused == len(failures) == 6
    assert "empty" in failures["b-empty.pdf", None]
    assert "damaged" in failures["c-cut.pdf", None]
    assert "unknown format" in failures["d-noise.bin", None]
    assert "no such file" in failures["missing", None]
    assert "JSON" in failures["e.jsonl", 2]
    assert "cannot be a class" in failures["e.jsonl", 3]
    assert sum("colour" in message for message in library.notices.messages) == 1
    assert sum(file.key.startswith("files/") for file in library.handle.store) == 1


def test_loading_again_doubles_nothing(library, folder):
    twins = json.dumps([{"title": "Twin"}, {"title": "Twin"}])
    repeated = '{"id": "x", "title": "Early"}\n{"id": "x", "title": "Late"}'
    path = folder({"a.html": page("A"), "copy of a.html": page("A"), "b.json": twins, "c.jsonl": repeated})
    library.execute("LOAD ?", path)
    library.execute("UPDATE documents SET year = 2000")
    again = library.execute("LOAD ?", path)
    assert again.message == "loaded 0 documents, 6 skipped as already in the library"
    assert library.rows("SELECT title, year FROM documents") == [[t, 2000] for t in ("A", "Twin", "Twin", "Late")]


def test_a_record_with_a_known_identifier_updates_what_it_mentions(library):
    library.load_records([{"id": "x", "title": "Old", "year": 1999, "publisher": "P", "text": "body", "class": "a"}])
    library.load_records([{"id": "x", "title": "New", "publisher": None}])
    assert library.rows("SELECT id, title, year, publisher, text, class FROM documents WHERE text CONTAINS 'new'") == [
        [1, "New", 1999, None, "body", "a"]
    ]


def test_classes_come_from_folders_also_inside_archives(library, folder):
    path = folder({"top.html": page("Top"), "a/one.html": page("One"), "a/b/two.html": page("Two")})
    with zipfile.ZipFile(f"{path}/z.zip", "w") as archive:
        archive.writestr("c/three.html", page("Three"))
    result = library.execute("LOAD ? WITH classes_from_folders = true", path)
    assert dict(library.rows("SELECT title, class FROM documents")) == {
        "Top": "unclassified",
        "One": "a/general",
        "Two": "a/b",
        "Three": "c",
    }
    assert result.refused == 0
    assert os.path.exists(f"{path}/z.zip")  # noqa: PTH110


def test_into_class_wins_over_the_class_of_a_record(library):
    library.load_records([{"title": "T", "class": "own"}], "INTO CLASS 'given'")
    assert library.column("SELECT class FROM documents") == ["given"]


def test_any_file_name_loads(library, folder):
    names = ["a b#c%20.html", "数字.html", os.fsdecode(b"caf\xe9.html")]
    library.execute("LOAD ?", folder({name: page(f"Title {number}") for number, name in enumerate(names)}))
    assert sorted(library.column("SELECT filename FROM documents")) == ["a b#c%20.html", "café.html", "数字.html"]


def test_a_dry_run_reports_what_the_real_run_does_and_keeps_nothing(library, folder):
    path = folder({"x/a.html": page("A"), "b.pdf": b"", "c.jsonl": '{"id": 1}\n{"id": 1, "year": 2000}'})
    dry = library.execute("LOAD ? WITH dry_run = true, classes_from_folders = true", path)
    assert library.rows("SHOW documents") == library.rows("SHOW classes") == []
    real = library.execute("LOAD ? WITH classes_from_folders = true", path)
    assert real.message == "loaded 2 documents into 2 classes, 1 updated, 1 refused"
    assert dry.message == f"dry run, nothing kept: {real.message}"


def test_reviewed_documents_are_hidden_until_approved(library, folder):
    path = folder({"a.html": page("Wrong", "zebra"), "b.html": page("Junk"), "c.html": page("Waits")})
    library.execute("LOAD ? WITH review = true", path)
    assert library.rows("SHOW documents") == []
    with pytest.raises(ForbiddenError):
        library.execute("SHOW review", who=ANONYMOUS)
    library.execute("UPDATE review SET title = 'Right', class = 'zoo' WHERE title = 'Wrong'")
    library.execute("DELETE FROM review WHERE title = 'Junk'")
    assert library.execute("APPROVE WHERE class = 'zoo'").message == "approved 1 document"
    assert library.rows("SELECT id, title, class FROM documents WHERE text CONTAINS 'zebra'") == [[1, "Right", "zoo"]]
    assert library.column("SELECT title FROM review") == ["Waits"]


def test_a_setting_holds_documents_of_low_confidence(make_library, folder):
    library = make_library(review_below=0.5)
    sure = '<html><head><meta name="citation_title" content="Sure Thing"></head><h1>Sure Thing</h1><p>Text.</p></html>'
    library.execute("LOAD ?", folder({"sure.html": sure, "notes.txt": "it goes on, and on, with no title. " * 40}))
    assert library.column("SELECT filename FROM documents") == ["sure.html"]
    assert library.column("SELECT filename FROM review") == ["notes.txt"]


def test_reread_keeps_what_a_person_corrected(library, folder, monkeypatch):
    meta = '<meta name="citation_title" content="Real Title"><meta name="citation_publisher" content="Press">'
    path = folder({"a.html": f"<html><head>{meta}</head><h1>Real Title</h1><p>Text.</p></html>"})
    with monkeypatch.context() as earlier_release:
        from mediator.catalog import arrivals

        with_values = arrivals.with_values
        earlier_release.setattr(arrivals, "with_values", lambda r, v, s: with_values(r, v | {"publisher": None}, s))
        library.execute("LOAD ? INTO CLASS 'a'", path)
    library.execute("UPDATE documents SET title = 'Corrected', access = 'members'")
    assert library.execute("REREAD WHERE publisher IS NULL").message == "read 1 file again"
    assert library.rows("SELECT id, title, publisher, class, access, filename FROM documents") == [
        [1, "Corrected", "Press", "a", "members", "a.html"]
    ]


def test_a_bulk_load_spreads_its_classes_by_size_and_later_ones_follow(make_library):
    library = make_library(nodes=2)
    text = " ".join(f"word{number}" for number in range(300))
    sizes = {"a": 20, "b": 25, "big": 60, "c": 10}
    library.load_records({"class": path, "text": text} for path, size in sizes.items() for _ in range(size))
    placed = library.rows("SELECT classes FROM nodes WHERE role = 'node'")
    assert placed == [[["big"]], [["a", "b", "c"]]]
    library.load_records({"class": "c", "text": text} for _ in range(200))
    assert library.rows("SELECT classes FROM nodes WHERE role = 'node'") == placed


def test_over_http_a_load_is_queued_and_stays_inside_the_import_folders(make_library, folder, tmp_path):
    path = folder({"a.html": page("Inside")})
    (tmp_path / "secret.txt").write_text("Outside")
    (tmp_path / "in" / "link.txt").symlink_to(tmp_path / "secret.txt")
    library = make_library(import_folders=(path,))
    with pytest.raises(ForbiddenError, match="import folders"):
        library.execute("LOAD ?", f"{path}/../secret.txt", who=REMOTE_MANAGER)
    assert "queued" in library.execute("LOAD ?", path, who=REMOTE_MANAGER).message
    drive(claim(unfinished()), library.handle, library.notices)
    assert library.column("SELECT title FROM documents") == ["Inside"]
    assert library.rows("SELECT state, who, failures FROM jobs") == [["done", "ann", 1]]


def test_an_unknown_option_gets_a_suggestion(library):
    with pytest.raises(DLSQLError, match="Did you mean 'review'"):
        library.execute("LOAD 'x' WITH reveiw = true")


def test_loading_again_keeps_a_later_correction(library, folder):
    path = folder({"a.jsonl": '{"id": "x", "title": "Old"}', "b.jsonl": '{"id": "x", "title": "Corrected"}'})
    library.execute("LOAD ?", path)
    assert "2 skipped" in library.execute("LOAD ?", path).message
    assert library.column("SELECT title FROM documents") == ["Corrected"]
    library.execute("DELETE FROM documents")
    assert library.execute("LOAD ?", path).message == "loaded 1 document into 1 class, 1 updated"


def test_what_a_record_says_of_a_file_survives_loading_and_reading_it_again(library, folder):
    path = folder({"a.html": page("As Read")})
    library.execute("LOAD ?", path)
    library.execute("UPDATE documents SET identifier = 'x', date = '2001-02-03'")
    library.load_records([{"id": "x", "title": "As Catalogued"}])
    library.execute("LOAD ?", path)
    library.execute("REREAD")
    assert library.rows("SELECT title, year FROM documents") == [["As Catalogued", 2001]]


def test_refusals_past_a_limit_are_only_counted(library, monkeypatch):
    monkeypatch.setattr("mediator.jobs.running.MAX_NOTICES", 2)
    assert library.load_records([{"class": ".."}] * 5).refused == 5
    assert len(library.rows("SHOW failures")) == 2
