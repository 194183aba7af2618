"""CREATE USER, ALTER USER and DROP USER, and the relation `users`."""

from collections.abc import Iterator
from typing import get_args

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone
from msgspec.structs import asdict, replace

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError, did_you_mean
from dlsql_grammar.printer import to_dlsql
from mediator.accounts.account import Account, AccountChange, RoleName, sorted_names
from mediator.accounts.models import Token
from mediator.accounts.names import existing_group, existing_user, new_user_name, validating
from mediator.accounts.throttling import forget_failures
from mediator.accounts.writing import done, writing
from mediator.errors import ConflictError
from mediator.history.log import log_other
from mediator.jobs.relation import timestamp
from mediator.planner.expressions import Binder
from mediator.planner.relations import ListedRow, listing
from mediator.planner.types import TRUTH
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result, counted
from query_processor.schema import Type

_OPTIONS = ("role", "password", "groups", "email", "active")
_ROLES: tuple[RoleName, ...] = get_args(RoleName)
_HIDDEN_PASSWORD = "********"

Options = dict[str, tree.Expression]


@statement(tree.CreateUser)
def create_user(node: tree.CreateUser, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    name, options = new_user_name(node.name, binder), binder.options(node.options, _OPTIONS, "CREATE USER")
    password_hash = _password_hash(options.get("password"), binder, name)
    with writing():
        if not User.objects.filter(username=name).exists():
            plain = Account(name=name, password_hash=password_hash, created=timezone.now())
            account = _with_options(plain, options, binder)
            logged = tree.CreateUser(tree.Literal(name), _as_logged(options, account))
            _make(AccountChange(name, None, account), logged, request)
            return done(f"created user '{name}', a {account.role}")
    if not node.if_not_exists:
        raise ConflictError(f"user '{name}' exists already", node.name.position, "ALTER USER changes an account.")
    return done(f"user '{name}' exists already")


@statement(tree.AlterUser)
def alter_user(node: tree.AlterUser, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    name, options = existing_user(node.name, binder).username, binder.options(node.options, _OPTIONS, "ALTER USER")
    password_hash = _password_hash(options.get("password"), binder, name)  # slow, so before the transaction
    with writing():
        before = Account.of(existing_user(node.name, binder))
        after = _with_options(before, options, binder)
        if "password" in options:
            after = replace(after, password_hash=password_hash)
            forget_failures(name)
        logged = tree.AlterUser(tree.Literal(name), _as_logged(options, after))
        _make(AccountChange(name, before, after), logged, request)
    return done(f"changed user '{name}'")


@statement(tree.DropUser)
def drop_user(node: tree.DropUser, request: Request) -> Result:
    with writing():
        user = existing_user(node.name, Binder({}, request.parameters))
        name, tokens = user.username, Token.objects.filter(user=user).count()
        _make(AccountChange(name, Account.of(user), None), tree.DropUser(tree.Literal(name)), request)
    return done(f"dropped user '{name}'", *([f"revoked {counted(tokens, 'token')}"] if tokens else []))


@listing(
    "users",
    {
        "name": Type.TEXT,
        "role": Type.TEXT,
        "groups": [Type.TEXT],
        "email": Type.TEXT,
        "active": TRUTH,
        "has_password": TRUTH,
        "created": Type.DATE,
        "last_sign_in": Type.DATE,
    },
)
def users(_: Request) -> Iterator[ListedRow]:
    for user in User.objects.prefetch_related("groups").order_by("id").iterator(chunk_size=500):
        account = Account.of(user)
        yield asdict(account) | {
            "groups": account.groups or None,
            "email": account.email or None,
            "has_password": user.has_usable_password(),
            "created": timestamp(account.created),
            "last_sign_in": timestamp(user.last_login),
        }


def _make(change: AccountChange, logged: tree.Statement, request: Request) -> None:
    log_other(request, to_dlsql(logged), "user", change.apply(request.who))


def _with_options(account: Account, options: Options, binder: Binder) -> Account:
    readers = {"role": _role, "groups": _groups, "email": _email, "active": _active}
    return replace(account, **{name: readers[name](node, binder) for name, node in options.items() if name in readers})


def _role(node: tree.Expression, binder: Binder) -> str:
    if (role := binder.text(node).lower()) in _ROLES:
        return role
    raise DLSQLError("a role is 'reader', 'curator' or 'manager'", node.position, did_you_mean(role, _ROLES))


def _groups(node: tree.Expression, binder: Binder) -> tuple[str, ...]:
    given = binder.value(node)
    names = given if isinstance(given, tuple) else () if given is None else (given,)
    return sorted_names(existing_group(" ".join(str(name).split()), node).name for name in names)


def _active(node: tree.Expression, binder: Binder) -> bool:
    return binder.switch(node)


def _email(node: tree.Expression, binder: Binder) -> str:
    address = binder.text(node).strip()
    with validating("this is not an e-mail address", node):
        User(email=address).clean_fields(exclude={"username", "password"})
    return address


def _password_hash(node: tree.Expression | None, binder: Binder, name: str) -> str:
    """Without a password nothing is hashed, and the account can be used only by token."""
    if node is None or binder.value(node) is None:
        return make_password(None)
    password = binder.value(node)
    if not isinstance(password, str):
        raise DLSQLError("a password is text", node.position, "Put it in single quotes.")
    with validating("this password is too weak", node):
        validate_password(password, User(username=name))
    return make_password(password)


def _as_logged(options: Options, account: Account) -> tuple[tree.Option, ...]:
    """With values in the place of parameters, and without the password."""
    has_password = User(password=account.password_hash).has_usable_password()
    values: Options = {
        "role": tree.Literal(account.role),
        "password": tree.Literal(_HIDDEN_PASSWORD if has_password else None),
        "groups": tree.ListOf(tuple(map(tree.Literal, account.groups))),
        "email": tree.Literal(account.email or None),
        "active": tree.Literal(account.active),
    }
    return tuple(tree.Option(name, values[name]) for name in options)
