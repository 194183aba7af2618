"""CREATE GROUP and DROP GROUP, and the relation `groups`."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.contrib.auth.models import Group, User

from dlsql_grammar import tree
from dlsql_grammar.printer import to_dlsql
from mediator.accounts.account import sorted_names
from mediator.accounts.names import existing_group, group_name, new_group_name
from mediator.accounts.writing import conflict, done, writing
from mediator.catalog.records import batches
from mediator.errors import ConflictError
from mediator.history.log import log_other
from mediator.planner.expressions import Binder
from mediator.planner.relations import ListedRow, listing
from mediator.registry import UNDOERS, statement
from mediator.request import Request
from mediator.result import Result, counted
from query_processor.schema import Type

Members = frozenset[tuple[int, str]]
"""Each one's id beside their name, since a new user can take the name of a dropped one."""

_Membership: Any = User.groups.through
_MEMBERS_A_QUERY = 500


class GroupChange(msgspec.Struct, frozen=True):
    """None stands for a group that does not exist."""

    name: str
    before: Members | None
    after: Members | None

    def apply(self) -> Any:
        """Returns what UNDO needs."""
        group = Group.objects.filter(name=self.name).first()
        if (group is None) != (self.before is None):
            raise conflict("group", self.name)
        if group and (moved := _members(group).symmetric_difference(self.before or ())):
            raise conflict("user", min(moved)[1])
        if group:
            group.delete()
        if self.after is not None:
            self._create(self.after)
        return msgspec.to_builtins(GroupChange(self.name, self.after, self.before))

    def _create(self, members: Members) -> None:
        group = Group.objects.create(name=self.name)
        for batch in batches(members, _MEMBERS_A_QUERY):
            names = dict(batch)
            if dropped := names.keys() - User.objects.filter(id__in=names).values_list("id", flat=True):
                raise conflict("user", names[min(dropped)], "dropped")
            _Membership.objects.bulk_create(_Membership(user_id=each, group=group) for each in names)


UNDOERS["group"] = lambda data, _: msgspec.convert(data, GroupChange).apply()


@statement(tree.CreateGroup)
def create_group(node: tree.CreateGroup, request: Request) -> Result:
    name = new_group_name(node.name, Binder({}, request.parameters))
    with writing():
        if Group.objects.filter(name=name).exists():
            raise ConflictError(f"group '{name}' exists already", node.name.position)
        undo = GroupChange(name, None, frozenset()).apply()
        log_other(request, to_dlsql(tree.CreateGroup(tree.Literal(name))), "group", undo)
    return done(f"created group '{name}'")


@statement(tree.DropGroup)
def drop_group(node: tree.DropGroup, request: Request) -> Result:
    """Documents go on naming the group, so dropping it opens none of them."""
    name = group_name(node.name, Binder({}, request.parameters))
    with writing():
        members = _members(existing_group(name, node.name))
        undo = GroupChange(name, members, None).apply()
        log_other(request, to_dlsql(tree.DropGroup(tree.Literal(name))), "group", undo)
    return done(f"dropped group '{name}', which had {counted(len(members), 'member')}")


@listing("groups", {"name": Type.TEXT, "members": [Type.TEXT]})
def groups(_: Request) -> Iterator[ListedRow]:
    for group in Group.objects.order_by("id"):
        yield {"name": group.name, "members": sorted_names(name for _id, name in _members(group)) or None}


def _members(group: Group) -> Members:
    return frozenset(User.objects.filter(groups=group).values_list("id", "username"))
