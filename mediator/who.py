"""On whose behalf a statement runs."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User


_LONG_AGO = datetime.fromtimestamp(0, UTC)


class Role(IntEnum):
    """Each may do what those before it may."""

    VISITOR = 0
    READER = 1
    CURATOR = 2
    """Loads and edits the documents that are open to them."""
    MANAGER = 3


@dataclass(frozen=True, slots=True)
class Who:
    name: str | None = None
    """None for a visitor who is not signed in."""
    is_manager: bool = False
    groups: tuple[str, ...] = ()
    is_remote: bool = False
    """Over HTTP, results are capped, jobs are left to the server, and LOAD reads only from the import folders."""
    is_curator: bool = False
    is_confined: bool = False
    """A manager who calls from outside the managers' networks, and so counts as a reader."""
    since: datetime = field(default=_LONG_AGO, compare=False)
    """When the account was made. What its name did before then, another account did."""

    @property
    def role(self) -> Role:
        if self.is_manager or self.is_curator:
            return Role.MANAGER if self.is_manager else Role.CURATOR
        return Role.VISITOR if self.name is None else Role.READER

    @classmethod
    def of(cls, user: "User | AnonymousUser", is_remote: bool) -> "Who":
        if not (user.is_authenticated and user.is_active):
            return cls(is_remote=is_remote)
        groups = tuple(sorted(user.groups.values_list("name", flat=True)))
        return cls(user.get_username(), user.is_superuser, groups, is_remote, user.is_staff, since=user.date_joined)


ANONYMOUS = Who()
MANAGER = Who("manager", is_manager=True)
"""Whoever can run the command line on the library's home."""
