"""A call: one request to a member, and its reply.

The request travels as a Celery task. Beside it the caller keeps a ticket in Redis, for as long as it waits. A member
signs the ticket before it starts, and pushes its reply on a list of the call's own. So a request whose caller has
gone is skipped, one that is sent twice is done once, and the caller knows whose death would leave it waiting.
"""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, cast

import msgspec
from redis import Redis, RedisError, ResponseError

from mediator.cluster.broker import RESTART_ADVICE, Broker
from mediator.cluster.roster import read_roster
from mediator.errors import UnavailableError

RESEND_SECONDS = 3.0
"""A request that has left its queue, and is still not signed for after this long, is sent again."""

_CHECK_SECONDS = 0.2
_EXPIRY_SECONDS = 60
_UNHEARD_SECONDS = 30
_RESULT, _FAULT = b"+", b"-"


@dataclass(frozen=True, slots=True)
class Recipient:
    queue: str
    role: Literal["node", "collector"]
    name: str | None = None
    """None is any member of that role."""

    def __str__(self) -> str:
        return f"{self.role} {self.name}" if self.name else f"every {self.role}"


class Call:
    """The caller's side. Making one sends it."""

    def __init__(self, broker: Broker, recipient: Recipient, request: object) -> None:
        self._broker = broker
        self._recipient = recipient
        self._request = msgspec.json.encode(request).decode()
        self._id = uuid.uuid4().hex
        self._is_open = True
        self._made = time.monotonic()
        ticket = _ticket(self._id)
        pipeline = broker.redis.pipeline()
        pipeline.hset(ticket, "wanted", "1")
        pipeline.expire(ticket, _EXPIRY_SECONDS)
        pipeline.execute()
        self._send()

    def wait(self, is_closing: Callable[[], bool]) -> bytes:
        """For as long as somebody who can answer is alive."""
        redis, replies = self._broker.redis, _replies(self._id)
        while not (popped := redis.blpop([replies], _CHECK_SECONDS)):
            if is_closing():
                raise UnavailableError("the library is closing")
            try:
                self._check()
            except UnavailableError:
                if not redis.exists(replies):  # its last act may have been to answer
                    raise
        self._is_open = False
        _, reply = cast(tuple[bytes, bytes], popped)
        if reply.startswith(_FAULT):
            raise UnavailableError.of_store(reply[1:].decode())
        return reply[1:]

    def withdraw(self) -> None:
        if self._is_open:
            with suppress(RedisError):  # then it expires
                self._broker.redis.delete(_ticket(self._id))

    def _send(self) -> None:
        self._broker.send(self._recipient.queue, self._id, self._request)
        self._sent = time.monotonic()

    def _check(self) -> None:
        redis, recipient, ticket = self._broker.redis, self._recipient, _ticket(self._id)
        pipeline = redis.pipeline()
        pipeline.expire(ticket, _EXPIRY_SECONDS)
        pipeline.hmget(ticket, ["wanted", "name", "life"])
        pipeline.llen(recipient.queue)
        _, (wanted, name, life), queued = pipeline.execute()
        if not wanted:
            raise UnavailableError(f"Redis has lost a request to a {recipient.role}", suggestion="Try again.")
        able = [
            entry
            for entry in read_roster(redis)
            if entry.member.role == recipient.role and recipient.name in (None, entry.member.name)
        ]
        lives = {entry.life for entry in able if entry.is_up}
        waited = time.monotonic() - self._sent
        if life:
            if life.decode() not in lives:
                message = f"{recipient.role} {name.decode()} went down before it had answered"
                raise UnavailableError(message, suggestion=RESTART_ADVICE)
        elif not lives:
            names = recipient.name or ", ".join(entry.member.name for entry in able)
            message = f"{recipient.role} {names} is down" if names else f"no {recipient.role} is running"
            raise UnavailableError(message, suggestion=RESTART_ADVICE)
        elif not queued and waited > RESEND_SECONDS:
            self._send()
        elif waited > _UNHEARD_SECONDS or (recipient.name and time.monotonic() > self._made + _UNHEARD_SECONDS):
            raise UnavailableError(f"{recipient} has stopped taking requests", suggestion="Restart it.")


def sign_for(redis: Redis, call: str, name: str, life: str) -> bool:
    """Whether the call is still wanted, and this member is the first to take it."""
    ticket, pipeline = _ticket(call), redis.pipeline()
    pipeline.hexists(ticket, "wanted")
    pipeline.hsetnx(ticket, "life", life)
    pipeline.hsetnx(ticket, "name", name)
    pipeline.expire(ticket, _EXPIRY_SECONDS)
    wanted, first, *_ = pipeline.execute()
    return bool(wanted and first)


def reply(redis: Redis, call: str, result: bytes) -> None:
    try:
        _push(redis, call, _RESULT + result)
    except RedisError as error:
        fail(redis, call, f"Redis did not take an answer of {len(result):,} bytes: {error}")


def fail(redis: Redis, call: str, cause: str) -> None:
    """Keeps trying, since the caller waits for as long as this member is up."""
    for _ in range(_EXPIRY_SECONDS):
        try:
            return _push(redis, call, _FAULT + cause.encode(errors="backslashreplace"))
        except ResponseError:
            raise
        except RedisError:
            time.sleep(1)
    return None


def _push(redis: Redis, call: str, message: bytes) -> None:
    pipeline = redis.pipeline()
    pipeline.rpush(_replies(call), message)
    pipeline.expire(_replies(call), _EXPIRY_SECONDS)
    pipeline.delete(_ticket(call))
    pipeline.execute()


def _ticket(call: str) -> str:
    return f"dlserver:ticket:{call}"


def _replies(call: str) -> str:
    return f"dlserver:reply:{call}"
