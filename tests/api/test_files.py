from urllib.parse import quote

import pytest

from tests.api.serving import OWLS, UPLOAD_BYTES


@pytest.fixture
def document(served, shelf):
    """Its address. It has no file yet."""
    served.run("INSERT INTO documents (title, class) VALUES ('Rooks', ?)", shelf)
    [[number]] = served.rows("SELECT id FROM documents IN CLASS ?", shelf)
    return f"documents/{number}"


def test_the_main_file_comes_whole_or_in_part_as_a_download(served):
    whole = served.call("GET", "documents/1/file")
    assert (whole.data, whole.headers["Content-Disposition"]) == (OWLS, 'attachment; filename="owls.txt"')
    assert served.call("GET", "documents/1/files/owls.txt", status=206, headers={"Range": "bytes=3-6"}).data == b"Owls"


def test_a_file_is_added_and_replaced_and_keeps_its_versions(served, document, shelf):
    served.call("GET", f"{document}/file", status=404)
    address = f"{document}/files/{quote('.ü #1.txt')}"
    served.call("PUT", address, "curator", 201, body=b"Rooks\n\nThey nest in elms.")
    served.call("PUT", address, "curator", 200, body=b"Rooks\n\nThey nest in oaks.")
    assert served.rows("SELECT title FROM documents IN CLASS ? WHERE text CONTAINS 'oaks'", shelf) == [["Rooks"]]
    files = served.call("GET", f"{document}/files").json()["files"]
    assert [(file["name"], file["version"], file["main"]) for file in files] == [
        (".ü #1.txt", 1, False),
        (".ü #1.txt", 2, True),
    ]
    assert served.call("GET", address).data.endswith(b"oaks.")
    assert served.call("GET", f"{address}?version=1").data.endswith(b"elms.")
    served.call("GET", f"{address}?version=3", status=404)
    assert served.uploads == []


def test_a_refused_file_leaves_nothing(served, document):
    address = f"{document}/files/a.txt"
    for by, status in {None: 401, "reader": 403}.items():
        served.call("PUT", address, by, status, body=b"text")
    served.call("PUT", address, "curator", 413, body=iter([b"x" * (UPLOAD_BYTES + 1)]))
    served.call("PUT", f"{document}/files/a%00b", "curator", 400, body=b"text")
    served.call("PUT", "documents/999999/files/a.txt", "curator", 404, body=b"text")
    assert served.call("GET", f"{document}/files").json() == {"files": []}
    assert served.uploads == []


def test_a_withdrawn_documents_file_is_gone(served, document, shelf):
    served.call("PUT", f"{document}/files/a.txt", "curator", 201, body=b"Rooks\n\nThey nest.")
    served.run("DELETE FROM documents IN CLASS ?", shelf)
    assert "withdrawn" in served.call("GET", f"{document}/file", status=410).json()["error"]["message"]


@pytest.mark.parametrize(
    ("setting", "statuses"),
    [
        ("access = 'members'", (404, 200, 200)),
        ("file_access = 'managers'", (403, 403, 200)),
        ("embargo_until = '2999-01-01'", (403, 403, 200)),
    ],
)
def test_downloads_obey_the_access_rules(served, document, shelf, setting, statuses):
    served.call("PUT", f"{document}/files/a.txt", "curator", 201, body=b"Rooks\n\nThey nest.")
    served.run(f"UPDATE documents IN CLASS ? SET {setting}", shelf)
    for by, status in zip((None, "reader", "manager"), statuses, strict=True):
        for ending in ("file", "files", "files/a.txt"):
            assert served.call("GET", f"{document}/{ending}", by, status).data
