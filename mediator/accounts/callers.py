"""Who sent a request, and from where."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone

from dlsql_grammar.errors import DLSQLError
from mediator.accounts.models import Token
from mediator.library import current_library
from mediator.who import Who

UNKNOWN_ADDRESS = "unknown"

_WITH_PORT = re.compile(r"\[(.+)\](?::[0-9]+)?|([0-9.]+):[0-9]+")
_USE_IS_NOTED_EVERY = timedelta(hours=1)
"""So that reading with a token seldom writes to the catalog."""


class BadTokenError(DLSQLError):
    status = 401


def caller(request: HttpRequest) -> Who:
    """The owner of the bearer token if there is one, or else whoever is signed in to the session."""
    secret = bearer_token(request)
    user = request.user if secret is None else _owner(secret)
    who = Who.of(user, is_remote=True) if isinstance(user, User) else Who(is_remote=True)
    networks = current_library().config.manager_networks
    if who.is_manager and networks and not _is_within(_parsed(client_address(request)), networks):
        return replace(who, is_manager=False, is_curator=False, is_confined=True)
    return who


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def client_address(request: HttpRequest) -> str:
    """Each proxy appends its own caller to X-Forwarded-For, so the list is believed from its end, proxy by proxy."""
    proxies = current_library().config.trusted_proxies
    hops = [hop for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop.strip()]
    address = _parsed(request.META.get("REMOTE_ADDR", ""))
    while hops and _is_within(address, proxies):
        address = _parsed(hops.pop())
    return UNKNOWN_ADDRESS if address is None else str(address)


def subscriber(address: str) -> str:
    """What is counted as one caller: with IPv6, one customer has a whole /64 to choose from."""
    return str(ip_network((address, 64), strict=False)) if ":" in address else address


def _owner(secret: str) -> User:
    token = Token.objects.select_related("user").filter(digest=Token.digest_of(secret), user__is_active=True).first()
    if token is None:
        message = "the token is wrong or revoked, or its account is deactivated"
        raise BadTokenError(message, suggestion="CREATE TOKEN FOR 'name' makes a new one.")
    now = timezone.now()
    if token.last_used is None or now - token.last_used > _USE_IS_NOTED_EVERY:
        Token.objects.filter(id=token.id).update(last_used=now)
    return token.user


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port, and a server that listens on :: sees IPv4 callers as ::ffff:a.b.c.d."""
    with_port = _WITH_PORT.fullmatch(text.strip())
    try:
        address = ip_address((with_port[1] or with_port[2] if with_port else text.strip()).partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def _is_within(address: IPv4Address | IPv6Address | None, networks: Iterable[str]) -> bool:
    return address is not None and any(address in ip_network(network, strict=False) for network in networks)
