#!/usr/bin/env python
"""The same as the `dlserver` command."""

from dlserver.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
