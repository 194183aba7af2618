"""CREATE TOKEN and DROP TOKEN, and the relation `tokens`. Neither write can be undone."""

import secrets
from collections.abc import Iterator

from django.db.models import QuerySet

from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from dlsql_grammar.printer import to_dlsql
from mediator.accounts.models import Token
from mediator.accounts.names import LONGEST_NAME, existing_user, user_name
from mediator.accounts.writing import done, writing
from mediator.errors import ConflictError, NotFoundError, require
from mediator.history.log import log_other
from mediator.jobs.relation import timestamp
from mediator.planner.expressions import Binder
from mediator.planner.relations import ListedRow, listing
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result
from mediator.who import Role, Who
from query_processor.schema import Type

MOST_TOKENS = 1_000
_PREFIX = "dls_"
"""So that a secret scanner can tell a token, and no command line takes one for an option."""


@statement(tree.CreateToken, needs=Role.READER)
def create_token(node: tree.CreateToken, request: Request) -> Result:
    """The result is the only place where the token is ever shown."""
    binder = Binder({}, request.parameters)
    if user_name(node.user, binder) != request.who.name:
        require(request.who, Role.MANAGER, "make a token for someone else", node.user.position)
    name, secret = _label(node, binder), _PREFIX + secrets.token_urlsafe(32)
    with writing():
        user = existing_user(node.user, binder)
        if Token.objects.filter(user=user).count() >= MOST_TOKENS:
            message = f"a user may have at most {MOST_TOKENS:,} tokens"
            raise ConflictError(message, node.position, "DROP TOKEN revokes one.")
        token = Token.objects.create(user=user, name=name, digest=Token.digest_of(secret))
        options = (tree.Option("name", tree.Literal(name)),) if name else ()
        log_other(request, to_dlsql(tree.CreateToken(tree.Literal(user.username), options)), None, None)
    return Result(("token", "id"), [(secret, token.id)])


@statement(tree.DropToken, needs=Role.READER)
def drop_token(node: tree.DropToken, request: Request) -> Result:
    """Someone else's token is answered like one that does not exist."""
    number = Binder({}, request.parameters).count(node.token)
    with writing():
        token = _tokens_of(request.who).filter(id=number).first()
        if token is None:
            raise NotFoundError(f"there is no token {number}", node.token.position, "SHOW tokens lists them.")
        token.delete()
        log_other(request, to_dlsql(tree.DropToken(tree.Literal(number))), None, None)
    return done(f"revoked token {number} of '{token.user.username}'")


@listing(
    "tokens",
    {"id": Type.INTEGER, "user": Type.TEXT, "name": Type.TEXT, "created": Type.DATE, "last_used": Type.DATE},
    needs=Role.READER,
)
def tokens(request: Request) -> Iterator[ListedRow]:
    for token in _tokens_of(request.who).order_by("id"):
        times = {"created": timestamp(token.created), "last_used": timestamp(token.last_used)}
        yield {"id": token.id, "user": token.user.username, "name": token.name, **times}


def _tokens_of(who: Who) -> QuerySet[Token]:
    every = Token.objects.select_related("user")
    return every if who.is_manager else every.filter(user__username=who.name)


def _label(node: tree.CreateToken, binder: Binder) -> str | None:
    given = binder.options(node.options, ["name"], "CREATE TOKEN").get("name")
    if given is None:
        return None
    if len(name := binder.text(given)) > LONGEST_NAME:
        raise DLSQLError(f"a token's name takes at most {LONGEST_NAME} characters", given.position)
    return name or None
