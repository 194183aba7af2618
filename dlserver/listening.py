"""The server's socket, and the names by which it may be asked for."""

import errno
import socket

import psutil

from dlserver.home import SetupError

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Each with the address to print in its place."""

_REMEDIES = {
    errno.EADDRINUSE: "Stop the program that uses it, or choose another with --port.",
    errno.EACCES: "Choose one above 1023 with --port.",
}
_WRONG_HOST = "Give --host a name or an address of this machine."


def listen(host: str, port: int) -> socket.socket:
    """Done before gunicorn starts, which would retry for five seconds and then name no remedy."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    except UnicodeError:
        raise SetupError(f"{host!r} is not a host name. {_WRONG_HOST}") from None
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        remedy = _REMEDIES.get(error.errno or 0, _WRONG_HOST)
        raise SetupError(f"cannot listen on port {port} of {host}: {cause}. {remedy}") from None


def site_url(host: str, port: int) -> str:
    return f"http://{_as_in_url(_EVERY_ADDRESS.get(host, host))}:{port}"


def host_names(host: str) -> list[str]:
    """What a browser may send as Host to a server that listens on `host`."""
    if host not in _EVERY_ADDRESS:
        return [_as_in_url(host)]
    name = socket.gethostname()
    short_name = name.partition(".")[0]
    addresses = [
        each.address.partition("%")[0]
        for interface in psutil.net_if_addrs().values()
        for each in interface
        if each.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [name, short_name, f"{short_name}.local", socket.getfqdn(), *map(_as_in_url, [host, *addresses])]


def _as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
