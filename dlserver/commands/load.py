"""Load files, folders and archives into the library."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from dlserver.commands import DONE, FAILED
from dlsql_grammar.errors import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--class", dest="into", metavar="CLASS", help="put every document in this class")
    parser.add_argument("--classes-from-folders", action="store_true", help="name classes after the subfolders")
    parser.add_argument("--review", action="store_true", help="hold new documents until they are approved")
    parser.add_argument("--dry-run", action="store_true", help="read everything and report, but keep nothing")
    parser.add_argument("--watch", action="store_true", help="go on loading files as they appear, until interrupted")
    parser.add_argument("--no-wait", action="store_true", help="leave the OCR of scanned pages to `dlserver serve`")


def run(arguments: argparse.Namespace) -> int:
    from collector.watching import Watcher
    from dlserver.opening import open_library

    if arguments.watch and arguments.dry_run:
        arguments.parser.error("--watch and --dry-run cannot be used together")
    library = open_library()
    watcher = Watcher(arguments.paths, skip=library.config.home) if arguments.watch else None
    status = _load(arguments, only=[])
    if watcher:
        print("Watching for new files. Press Ctrl-C to stop.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            for paths in watcher.arrivals():
                status = max(status, _load(arguments, only=paths))
    return status


def _load(arguments: argparse.Namespace, only: list[Path]) -> int:
    from collector.sources import readable_name
    from dlserver.terminal import TerminalObserver
    from dlsql_grammar import tree
    from mediator.execute import execute
    from mediator.jobs.upkeep import tidy
    from mediator.library import current_library
    from mediator.who import MANAGER

    switches = [name for name in ("classes_from_folders", "review", "dry_run") if getattr(arguments, name)]
    options = [tree.Option(name, tree.Literal(True)) for name in switches] + [tree.Option("only", tree.Parameter(1))]
    into = None if arguments.into is None else tree.Literal(readable_name(arguments.into))
    urls = [[path.absolute().as_uri() for path in paths] for paths in (arguments.paths, only)]
    with TerminalObserver(waits_for_sequels=not arguments.no_wait) as observer:
        result = execute(tree.Load(tree.Parameter(0), into, tuple(options)), MANAGER, urls, observer)
    summary = printable(result.message)
    print(f"{summary[0].upper()}{summary[1:]} ({result.elapsed_ms / 1000:.1f} s).", flush=True)
    tidy(current_library())
    return FAILED if result.refused else DONE
