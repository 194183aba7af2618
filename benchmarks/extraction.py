"""How fast PDFs are read and extracted, and in how much memory.

    python benchmarks/extraction.py speed FOLDER [--every N]    one core, beside pdfminer.six's plain text
    python benchmarks/extraction.py cores FOLDER [--every N]    two processes beside one
    python benchmarks/extraction.py memory FILE                 the peak for one long book

`--every N` takes each Nth PDF of the folder, for a shorter run.
"""

import argparse
import logging
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from collector.extraction import Extraction
from collector.files import read_file
from collector.readers.options import ReadOptions
from query_processor.schema import Schema


def extract(path: Path) -> int:
    """All that a collector does with a file, language detection included. Returns its number of pages."""
    [extraction] = read_file(path, path.name, Schema(), ReadOptions())
    assert isinstance(extraction, Extraction)
    return int(str(extraction.fields["pages"]))


def cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    work(path)
    return time.process_time() - start


def speed(paths: list[Path]) -> None:
    """The two take turns on each file, so that a busy spell of the machine slows both."""
    from pdfminer.high_level import extract_text

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    pages = sum(map(extract, paths))  # also imports what is imported late, and fills the disk cache
    times = [(cpu_seconds(extract, path), cpu_seconds(extract_text, path)) for path in paths]
    ours, theirs = map(sum, zip(*times, strict=True))
    print(f"{len(paths)} files, {pages} pages")
    print(f"whole extraction   {pages / ours:6.1f} pages a second")
    print(f"pdfminer.six text  {pages / theirs:6.1f} pages a second")
    print(f"{theirs / ours:.1f} times as fast")


def cores(paths: list[Path]) -> None:
    seconds = []
    for processes in (1, 2):
        with ProcessPoolExecutor(processes, initializer=extract, initargs=(paths[0],)) as pool:
            list(pool.map(extract, paths[:processes]))
            start = time.perf_counter()
            pages = sum(pool.map(extract, paths))
            seconds.append(time.perf_counter() - start)
        print(f"{processes} at a time  {pages / seconds[-1]:6.1f} pages a second")
    print(f"{seconds[0] / seconds[1]:.2f} times as fast")


def memory(path: Path) -> None:
    start = time.perf_counter()
    pages = extract(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{pages} pages in {time.perf_counter() - start:.1f} s, at most {peak / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("speed", "cores", "memory"))
    parser.add_argument("path", type=Path)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.measure == "memory":
        memory(arguments.path)
    elif paths := sorted(arguments.path.rglob("*.pdf"))[:: arguments.every]:
        (speed if arguments.measure == "speed" else cores)(paths)
    else:
        parser.error(f"there is no PDF in {arguments.path}")


if __name__ == "__main__":
    main()
