"""The options in an address."""

from django.http import HttpRequest

from collector.values import clean_text
from dlsql_grammar.errors import DLSQLError, did_you_mean

_TRUTHS = {"": True, "true": True, "1": True, "false": False, "0": False}


def options_of(request: HttpRequest, *known: str) -> dict[str, str]:
    """A misspelt `dry_run` must not be passed over."""
    for name in request.GET:
        if name not in known:
            advice = did_you_mean(name, known) or f"It takes {', '.join(known) or 'none'}."
            raise DLSQLError(f"this address has no option '{name[:80]}'", suggestion=advice)
    return {name: clean_text(request.GET.get(name, "")) for name in request.GET}


def switch(name: str, given: str) -> bool:
    if given.lower() not in _TRUTHS:
        raise DLSQLError(f"the option {name} is true or false")
    return _TRUTHS[given.lower()]


def whole_number(name: str, given: str) -> int:
    if not (given.isdecimal() and len(given) <= 12):
        raise DLSQLError(f"the option {name} is a whole number")
    return int(given)
