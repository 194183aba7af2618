"""Join a cluster as a collector."""

import argparse

from dlserver.commands import DONE
from dlserver.membership import keep_django_out, member_config, member_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=member_name, metavar="NAME")


def run(arguments: argparse.Namespace) -> int:
    keep_django_out()
    from dlserver.celery import Worker
    from mediator.cluster.roles import Collector

    config = member_config()
    Worker(Collector(arguments.name, config), config.broker_url).run()
    return DONE
