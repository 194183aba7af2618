"""The cluster's mediator for background jobs: `python -m dlserver.local_cluster.background READY_FILE`.

SIGTERM simply ends it. A job is made to survive that, and whoever runs it next carries on.
"""

import logging
import os
import sys
import threading
from pathlib import Path

from dlserver.home import SetupError
from dlserver.opening import open_library


def main(ready: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    library = open_library()
    from mediator.jobs.upkeep import keep_up

    ready.write_text(str(os.getpid()))
    keep_up(library, threading.Event())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except SetupError as error:
        sys.exit(f"error: {error}")
