from dataclasses import replace

import pytest
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User

from dlsql_grammar.errors import DLSQLError
from mediator.errors import ConflictError, ForbiddenError, NotFoundError
from mediator.who import MANAGER, Who

PASSWORD = "foxed folio margins"
ACCOUNTS = "SELECT name, role, groups, email, active, has_password FROM users"
REMOTE_MANAGER = replace(MANAGER, name="boss", is_remote=True)


def everything(library):
    return library.rows("SHOW users"), library.rows("SELECT * FROM groups ORDER BY name"), passwords()


def passwords():
    return dict(User.objects.values_list("username", "password"))


@pytest.fixture
def ann(library):
    library.execute("CREATE GROUP 'lab'")
    library.execute("CREATE USER 'ann' WITH role = 'Curator', groups = ['lab'], email = 'ann@example.org'")


def test_a_user_is_a_reader_without_a_password_unless_told_otherwise(library, ann):
    library.execute("CREATE USER 'Søren'")
    assert library.rows(ACCOUNTS) == [
        ["ann", "curator", ["lab"], "ann@example.org", True, False],
        ["Søren", "reader", None, None, True, False],
    ]
    assert library.rows("SHOW groups") == [["lab", ["ann"]]]


def test_alter_changes_only_what_it_names(library, ann):
    library.execute("ALTER USER 'ann' WITH password = ?, active = false, groups = []", PASSWORD)
    assert library.rows(ACCOUNTS) == [["ann", "curator", None, "ann@example.org", False, True]]
    assert User.objects.get().check_password(PASSWORD)


def test_if_not_exists_leaves_an_account_alone(library, ann):
    assert "exists already" in library.execute("CREATE USER IF NOT EXISTS 'ann' WITH role = 'manager'").message
    assert library.column("SELECT role FROM users") == ["curator"]


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("CREATE USER 'ann'", "exists already"),
        ("CREATE USER 'ａｎｎ'", "exists already"),
        ("CREATE USER 'Anonymous'", "signed out"),
        ("CREATE USER 'ｍanager'", "command line"),
        ("CREATE USER ''", "cannot be blank"),
        ("CREATE USER 'a b'", "only letters"),
        (f"CREATE USER '{'a' * 151}'", "at most 150"),
        ("CREATE USER 'bo' WITH role = 'curater'", "Did you mean 'curator'"),
        ("CREATE USER 'bo' WITH rol = 'reader'", "Did you mean 'role'"),
        ("CREATE USER 'bo' WITH password = 'password'", "too common"),
        ("CREATE USER 'bo' WITH password = ''", "too short"),
        ("CREATE USER 'bo' WITH password = 123456789012", "single quotes"),
        ("CREATE USER 'bo' WITH email = 'bo'", "not an e-mail address"),
        ("ALTER USER 'ann' WITH role = 'manager', groups = ['labs']", "Did you mean 'lab'"),
        ("ALTER USER 'ann' WITH active = 'maybe'", "true or false"),
        ("DROP USER 'anne'", "Did you mean 'ann'"),
        ("CREATE TOKEN FOR 'manager'", "CREATE USER makes an account"),
        ("CREATE GROUP 'lab'", "exists already"),
        ("CREATE GROUP ' Members '", "level of access"),
        ("CREATE GROUP ''", "1 to 150"),
        ("DROP GROUP 'choir'", "no group 'choir'"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(library, ann, statement, complaint):
    before = everything(library), library.rows("SHOW changes")
    with pytest.raises(DLSQLError, match=complaint):
        library.execute(statement)
    assert (everything(library), library.rows("SHOW changes")) == before


def test_no_form_takes_a_built_in_name(library):
    form = UserCreationForm({"username": "manager", "password1": PASSWORD, "password2": PASSWORD})
    assert "command line" in form.errors["username"][0]


@pytest.mark.parametrize(
    "statement",
    ["CREATE USER 'bo'", "ALTER USER 'ann' WITH role = 'manager'", "DROP GROUP 'lab'", "SHOW users", "UNDO CHANGE 2"],
)
def test_accounts_are_for_managers_alone(library, ann, statement):
    before = everything(library)
    with pytest.raises(DLSQLError) as refusal:
        library.execute(statement, who=Who("ann", is_curator=True))
    assert refusal.value.status in (403, 404)
    assert everything(library) == before


def test_a_demoted_manager_cannot_undo_their_way_back(library):
    for name in ("boss", "deputy"):
        library.execute("CREATE USER ? WITH role = 'manager'", name)
    library.execute("ALTER USER 'boss' WITH role = 'curator'", who=REMOTE_MANAGER)
    with pytest.raises(NotFoundError, match="no change to undo"):
        library.execute("UNDO", who=Who("boss", is_curator=True))


@pytest.mark.parametrize("statement", ["CREATE USER 'bo'", "SHOW users", "DELETE FROM documents"])
def test_a_confined_manager_is_told_why(library, statement):
    with pytest.raises(ForbiddenError, match="manager_networks"):
        library.execute(statement, who=Who("boss", is_remote=True, is_confined=True))


@pytest.mark.parametrize(
    "statement",
    [
        "DROP USER 'boss'",
        "ALTER USER 'boss' WITH role = 'curator'",
        "ALTER USER 'boss' WITH active = false",
        "UNDO CHANGE 2",
    ],
)
def test_the_last_active_manager_can_go_only_by_the_command_line(library, statement):
    library.execute("CREATE USER 'retired' WITH role = 'manager', active = false")
    library.execute("CREATE USER 'boss' WITH role = 'manager'")
    with pytest.raises(ConflictError, match="last active manager"):
        library.execute(statement, who=REMOTE_MANAGER)
    library.execute(statement)
    assert library.rows("SELECT name FROM users WHERE role = 'manager' AND active") == []


def test_one_of_two_managers_can_be_dropped_over_http(library):
    for name in ("boss", "deputy"):
        library.execute("CREATE USER ? WITH role = 'manager'", name)
    library.execute("DROP USER 'boss'", who=REMOTE_MANAGER)
    assert library.column("SELECT name FROM users") == ["deputy"]


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE USER 'bo' WITH groups = 'lab'",
        f"ALTER USER 'ann' WITH role = 'reader', groups = NULL, password = '{PASSWORD}'",
        "DROP USER 'ann'",
        "CREATE GROUP 'choir'",
        "DROP GROUP 'lab'",
    ],
)
def test_a_change_can_be_undone_and_so_can_its_undoing(library, ann, statement):
    before = everything(library)
    library.execute(statement)
    after = everything(library)
    library.execute("UNDO")
    assert everything(library) == before != after
    library.execute("UNDO CHANGE 4")
    assert everything(library) == after


@pytest.mark.parametrize(
    ("statements", "number"),
    [
        (["ALTER USER 'ann' WITH role = 'reader'"], 2),
        ([], 1),
        (["DROP USER 'ann'", "CREATE USER 'ann'"], 3),
        (["DROP USER 'ann'", "DROP GROUP 'lab'"], 3),
        (["DROP GROUP 'lab'", "DROP USER 'ann'", "CREATE USER 'ann'"], 3),
    ],
)
def test_undo_does_not_override_a_later_change(library, ann, statements, number):
    for statement in statements:
        library.execute(statement)
    before = everything(library)
    with pytest.raises(ConflictError, match=r"since, by change \d"):
        library.execute("UNDO CHANGE ?", number)
    assert everything(library) == before


def test_the_log_has_each_write_but_no_password(library):
    library.execute(f"CREATE USER 'ann' WITH password = '{PASSWORD}'")
    library.execute("ALTER USER ? WITH password = ?, role = ?", "ann", PASSWORD + "!", "curator")
    assert library.column("SELECT statement FROM changes ORDER BY id") == [
        "CREATE USER 'ann' WITH password = '********'",
        "ALTER USER 'ann' WITH password = '********', role = 'curator'",
    ]
    shown = str(library.rows("SHOW changes") + library.rows("SHOW users"))
    assert PASSWORD not in shown
    assert "pbkdf2" not in shown


def test_a_group_opens_its_documents_while_it_lasts(library, ann):
    library.execute("INSERT INTO documents (title, access) VALUES ('Minutes', 'lab')")

    def seen():
        return library.column("SELECT title FROM documents", who=Who.of(User.objects.get(), is_remote=True))

    assert seen() == ["Minutes"]
    library.execute("DROP GROUP 'lab'")
    assert seen() == []
