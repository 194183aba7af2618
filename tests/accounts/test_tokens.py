import pytest
from django.test import RequestFactory

from mediator.accounts.callers import BadTokenError, caller
from mediator.accounts.models import Token
from mediator.errors import ConflictError, ForbiddenError, NotFoundError
from mediator.who import ANONYMOUS, Who

ANN = Who("ann", is_remote=True)


@pytest.fixture
def token(library):
    """Ann's, with the id 1. Bo has the one with id 2."""
    for name in ("ann", "bo"):
        library.execute("CREATE USER ?", name)
    secret = library.rows("CREATE TOKEN FOR 'ann' WITH name = 'laptop'", who=ANN)[0][0]
    library.execute("CREATE TOKEN FOR 'bo'")
    return secret


def owner(token):
    return caller(RequestFactory().get("/", headers={"authorization": f"Bearer {token}"})).name


def test_a_token_signs_its_owner_in_and_is_kept_nowhere(library, token):
    assert owner(token) == "ann"
    assert library.rows("SELECT user, name, last_used IS NULL FROM tokens") == [
        ["ann", "laptop", False],
        ["bo", None, True],
    ]
    assert token not in str([list(Token.objects.values()), library.rows("SHOW changes")])


def test_a_reader_has_to_do_with_their_own_tokens_alone(library, token):
    assert library.column("SELECT id FROM tokens", who=ANN) == [1]
    for name in ("bo", "nobody"):
        with pytest.raises(ForbiddenError, match="someone else"):
            library.execute("CREATE TOKEN FOR ?", name, who=ANN)
    with pytest.raises(NotFoundError, match="no token 2"):
        library.execute("DROP TOKEN 2", who=ANN)
    library.execute("REVOKE TOKEN 1", who=ANN)
    assert library.column("SELECT id FROM tokens") == [2]


@pytest.mark.parametrize("statement", ["SHOW tokens", "CREATE TOKEN FOR 'ann'", "DROP TOKEN 1"])
def test_a_visitor_has_no_tokens(library, token, statement):
    with pytest.raises(ForbiddenError):
        library.execute(statement, who=ANONYMOUS)


def test_a_revoked_token_stays_revoked(library, token):
    library.execute("DROP TOKEN 1")
    with pytest.raises(ConflictError, match="cannot be undone"):
        library.execute("UNDO CHANGE 5")
    with pytest.raises(BadTokenError):
        owner(token)


def test_a_dropped_user_comes_back_without_tokens(library, token):
    assert "revoked 1 token" in library.execute("DROP USER 'ann'").message
    library.execute("UNDO")
    with pytest.raises(BadTokenError):
        owner(token)


def test_a_token_rests_while_its_account_is_deactivated(library, token):
    library.execute("ALTER USER 'ann' WITH active = false")
    with pytest.raises(BadTokenError):
        owner(token)
    library.execute("ALTER USER 'ann' WITH active = true")
    assert owner(token) == "ann"


def test_a_user_has_a_limited_number_of_tokens(library, token, monkeypatch):
    monkeypatch.setattr("mediator.accounts.tokens.MOST_TOKENS", 1)
    with pytest.raises(ConflictError, match="DROP TOKEN"):
        library.execute("CREATE TOKEN FOR 'ann'")
