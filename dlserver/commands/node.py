"""Join a cluster as a query processor."""

import argparse
from pathlib import Path

from dlserver.commands import DONE
from dlserver.home import SetupError, make_home
from dlserver.membership import keep_django_out, member_config, member_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=member_name, metavar="NAME")
    parser.add_argument("--folder", type=Path, help="keep copies of segments under this folder (default: nodes/NAME)")


def run(arguments: argparse.Namespace) -> int:
    keep_django_out()
    from dlserver.celery import Worker
    from mediator.cluster.roles import Node

    config = member_config()
    make_home(config.home)
    copies = (arguments.folder or config.home / "nodes" / arguments.name) / "copies"
    try:
        copies.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"cannot make the node's folder {copies}: {error.strerror}") from None
    Worker(Node(arguments.name, config, copies), config.broker_url).run()
    return DONE
