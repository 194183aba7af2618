import pytest
from django.contrib.auth.models import AnonymousUser, User
from django.test import RequestFactory

from dlserver.home import SetupError, load_config
from mediator.accounts.callers import BadTokenError, caller, client_address
from mediator.accounts.models import Token
from mediator.who import Role, Who


def request(user=None, address="127.0.0.1", **headers):
    made = RequestFactory().get("/", REMOTE_ADDR=address, headers=headers)
    made.user = user or AnonymousUser()
    return made


def with_token(name, **fields):
    user = User.objects.create(username=name, **fields)
    Token.objects.create(user=user, digest=Token.digest_of(f"{name}-secret"))
    return user


def test_without_a_token_or_a_session_the_caller_is_a_remote_visitor(library):
    assert caller(request()) == Who(is_remote=True)


def test_a_token_comes_before_the_session(library):
    with_token("ann", is_staff=True)
    who = caller(request(with_token("bob"), authorization="bearer  ann-secret"))
    assert (who.name, who.role, who.is_remote) == ("ann", Role.CURATOR, True)


def test_a_proxys_basic_authorization_leaves_the_session_in_force(library):
    assert caller(request(with_token("bob"), authorization="Basic eDp5")).name == "bob"


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "Bearer gone-secret", "Bearer \xff\x00"])
def test_a_bad_token_is_refused_even_beside_a_session(library, header):
    with_token("gone", is_active=False)
    with pytest.raises(BadTokenError) as refusal:
        caller(request(with_token("bob"), authorization=header))
    assert refusal.value.status == 401


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", "10.9.9.9", "192.0.2.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("10.0.0.1", "10.0.0.5, 192.0.2.7, 10.0.0.2", "192.0.2.7"),
        ("::ffff:10.0.0.1", "192.0.2.7:4711", "192.0.2.7"),
        ("10.0.0.1", "[2001:db8::1]:80", "2001:db8::1"),
        ("10.0.0.1", "10.0.0.5, nonsense", "unknown"),
        ("", "192.0.2.7", "unknown"),
    ],
)
def test_only_listed_proxies_may_name_the_client(make_library, peer, forwarded, expected):
    make_library(trusted_proxies=("10.0.0.0/24",))
    assert client_address(request(address=peer, x_forwarded_for=forwarded)) == expected


def test_a_manager_outside_the_managers_networks_is_a_reader(make_library):
    make_library(manager_networks=("192.0.2.0/24", "::1"))
    boss = with_token("boss", is_superuser=True, is_staff=True)
    assert caller(request(boss, "192.0.2.9")).role is Role.MANAGER
    outside = request(address="198.51.100.1", authorization="Bearer boss-secret", x_forwarded_for="192.0.2.9")
    assert caller(outside) == Who("boss", is_remote=True, is_confined=True)
    assert caller(request(with_token("cy", is_staff=True), "198.51.100.1")).role is Role.CURATOR


def test_a_malformed_network_is_named_at_start(tmp_path):
    (tmp_path / "dlserver.toml").write_text('manager_networks = ["10.0.0.0/8", "campus"]')
    with pytest.raises(SetupError, match=r"manager_networks takes networks.*'campus'"):
        load_config(tmp_path)
