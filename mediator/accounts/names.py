"""The names of users and groups, as statements give them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db.models import CharField

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError, did_you_mean
from mediator.catalog.values import MANAGERS, MEMBERS, PUBLIC
from mediator.errors import NotFoundError
from mediator.planner.expressions import Binder

BUILT_IN_CALLERS = {"anonymous": "a visitor who is signed out", "manager": "whoever runs the command line"}
LONGEST_NAME = 150


def reserve_built_in_names() -> None:
    """On the field itself, so that it holds for every form and command that makes a user."""
    _username_field().validators.append(_refuse_built_in)


def user_name(node: tree.Expression, binder: Binder) -> str:
    """Normalised as the sign-in form does it."""
    return User.normalize_username(binder.text(node))


def new_user_name(node: tree.Expression, binder: Binder) -> str:
    name = user_name(node, binder)
    with validating("this cannot be a user's name", node):
        _username_field().clean(name, None)
    return name


def existing_user(node: tree.Expression, binder: Binder) -> User:
    name = user_name(node, binder)
    if user := User.objects.filter(username=name).first():
        return user
    if name in BUILT_IN_CALLERS:
        advice = f"That name stands for {BUILT_IN_CALLERS[name]}. CREATE USER makes an account."
    else:
        advice = did_you_mean(name, User.objects.values_list("username", flat=True)) or "SHOW users lists them."
    raise NotFoundError(f"there is no user '{name[:LONGEST_NAME]}'", node.position, advice)


def group_name(node: tree.Expression, binder: Binder) -> str:
    return " ".join(binder.text(node).split())


def new_group_name(node: tree.Expression, binder: Binder) -> str:
    name = group_name(node, binder)
    if name.casefold() in (PUBLIC, MEMBERS, MANAGERS):
        raise DLSQLError(f"'{name}' is a level of access, so no group can have that name", node.position)
    if not 0 < len(name) <= LONGEST_NAME:
        raise DLSQLError(f"a group's name takes 1 to {LONGEST_NAME} characters", node.position)
    return name


def existing_group(name: str, node: tree.Expression) -> Group:
    if group := Group.objects.filter(name=name).first():
        return group
    advice = did_you_mean(name, Group.objects.values_list("name", flat=True)) or "CREATE GROUP makes one."
    raise NotFoundError(f"there is no group '{name[:LONGEST_NAME]}'", node.position, advice)


@contextmanager
def validating(problem: str, node: tree.Expression) -> Iterator[None]:
    """Django's validators give the reasons."""
    try:
        yield
    except ValidationError as error:
        raise DLSQLError(problem, node.position, " ".join(error.messages)) from None


def _username_field() -> "CharField[str, str]":
    field = User._meta.get_field("username")
    assert isinstance(field, CharField)
    return field


def _refuse_built_in(name: str) -> None:
    if meaning := BUILT_IN_CALLERS.get(name.casefold()):
        raise ValidationError(f"“{name}” stands for {meaning}. Choose another name.")
