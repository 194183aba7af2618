import pytest

from tests.web.browsing import TITLE, Visitor, main_text, parsed, texts

NAME = "data #1 ü?.html"


@pytest.fixture
def links(library, paper, visitor, tmp_path):
    """To the paper, to a second file, and to that one's first version."""
    source = tmp_path / "source"
    source.write_text("first")
    library.execute("ADD FILE ? TO DOCUMENT 1 WITH name = ?", str(source), NAME)
    source.write_text("second")
    library.execute("REPLACE FILE ? IN DOCUMENT 1 WITH ?", NAME, str(source))
    return visitor.page("/documents/1").xpath("//*[@class='files']//a/@href")


def test_each_file_and_version_is_listed_and_sent(paper, links, visitor):
    assert texts(visitor.page("/documents/1"), "//*[@class='files']//a") == [paper.name, NAME, "Version 1"]
    assert all(link.startswith("/documents/1/") for link in links)
    responses = [visitor.get(link) for link in links]
    assert [response.getvalue() for response in responses] == [paper.read_bytes(), b"second", b"first"]
    assert [response["Content-Type"] for response in responses] == [
        "application/pdf",
        *["application/octet-stream"] * 2,
    ]
    for missing in (f"{links[1]}?version=3", f"{links[1]}?version=x", "/documents/1/files/other"):
        assert "no such file" in main_text(visitor.page(missing, 404))


def test_every_version_of_a_closed_document_is_closed(library, links, visitor):
    library.execute("UPDATE documents SET file_access = 'members'")
    assert NAME not in main_text(visitor.page("/documents/1"))
    assert {visitor.get(link).status_code for link in links} == {403}
    member = Visitor("ann")
    assert {member.get(link).status_code for link in links} == {200}


def test_a_deleted_document_leaves_a_tombstone_until_the_deletion_is_undone(library, links, visitor):
    library.execute("DELETE FROM documents")
    for address in ("/documents/1", "/documents/1/file", *links):
        assert f"“{TITLE}” was withdrawn on 2" in main_text(visitor.page(address, 410))
    library.execute("UNDO")
    assert TITLE in main_text(visitor.page("/documents/1"))


def test_a_restricted_documents_tombstone_is_as_restricted(library, visitor):
    library.execute("INSERT INTO documents (title, access) VALUES ('Minutes', 'members')")
    library.execute("DELETE FROM documents")
    assert "Minutes" not in main_text(visitor.page("/documents/1", 404))
    assert "Minutes" in main_text(Visitor("ann").page("/documents/1", 410))


def with_token(library, role, **options):
    library.execute("CREATE USER 'ann' WITH role = ?", role)
    token = library.rows("CREATE TOKEN FOR 'ann'")[0][0]
    return Visitor(headers={"Authorization": f"Bearer {token}"}, **options)


def test_a_curator_writes_in_the_console_and_is_told_what_happened(library):
    curator = with_token(library, "curator")
    page = curator.console("INSERT INTO documents (title) VALUES ('Minutes'); UNDO")
    assert [text.split()[0] for text in texts(page, "//*[@class='done']")] == ["Inserted", "Undid"]
    assert "can change the library" not in main_text(page)
    assert "only a manager" in main_text(curator.console("CREATE FIELD shelf", 403))


def test_the_console_shows_a_new_token_and_does_not_offer_to_make_it_again(library):
    page = Visitor("ann").console("CREATE TOKEN FOR 'ann'")
    assert texts(page, "//td")[0].startswith("dls_")
    assert not page.xpath("//button[@name='format']")


def test_a_wrong_token_is_refused_on_a_page(library):
    assert "token is wrong" in main_text(Visitor(headers={"Authorization": "Bearer x"}).page("/", 401))


def test_a_manager_elsewhere_is_a_reader_and_is_told_so(make_library):
    library = make_library(manager_networks=("192.0.2.0/24",))
    library.execute("INSERT INTO documents (title, access) VALUES ('Minutes', 'managers')")
    manager = with_token(library, "manager")
    assert "count as a reader" in main_text(manager.page("/"))
    assert "manager_networks" in main_text(manager.page("/documents/1", 404))
    assert "manager_networks" in main_text(manager.console("SHOW users", 403))
    assert manager.get("/documents/1", REMOTE_ADDR="192.0.2.5").status_code == 200


def test_the_sign_in_page_says_when_to_try_again(make_library):
    make_library(sign_in_failures=1)
    form = {"username": "ann", "password": "wrong"}
    assert Visitor().post("/sign-in", form).status_code == 200
    response = Visitor().post("/sign-in", form)
    assert "Try again in 15 minutes" in main_text(parsed(response, 429))
    assert 0 < int(response["Retry-After"]) <= 900
