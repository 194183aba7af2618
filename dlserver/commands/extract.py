"""Print what a collector reads from each file, as a line of JSON. Nothing is stored."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dlserver.commands import DONE, FAILED
from mediator.formats import json_line

if TYPE_CHECKING:
    from collector.pool import WorkerPool
    from collector.sources import Source
    from mediator.config import Config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder or an archive")


def run(arguments: argparse.Namespace) -> int:
    from collector.pool import WorkerPool, usable_cores
    from collector.sources import find_files, members
    from dlserver.home import load_config

    config, status = load_config(), DONE
    with (
        tempfile.TemporaryDirectory(prefix="dlserver-") as scratch,
        ThreadPoolExecutor(config.workers or usable_cores()) as threads,
        closing(WorkerPool(scratch)) as pool,
    ):
        sources = [member for source in find_files(arguments.files) for member in members(source, Path(scratch))]
        for source, objects in zip(sources, threads.map(lambda each: _read(each, pool, config), sources), strict=True):
            for found in objects:
                if "warning" in found:
                    print(f"warning: {source.shown}: {found['warning']}", file=sys.stderr)
                else:
                    status = FAILED if "error" in found else status
                    print(json_line({"file": source.shown, **found}))
    return status


def _read(source: "Source", pool: "WorkerPool", config: "Config") -> tuple[dict[str, Any], ...]:
    from collector.tasks import Described, DescribeFile, Failed

    if source.refusal:
        return ({"error": source.refusal},)
    task = DescribeFile(source.path.absolute().as_uri(), source.name, config.read_options(ocr=True), config.limits)
    outcome = pool.perform(task)
    assert isinstance(outcome, Described | Failed)
    return outcome.objects if isinstance(outcome, Described) else ({"error": outcome.cause},)
