"""A library behind the `dlserver` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


class CommandLine:
    def __init__(self, home, **environment):
        self.home = home
        self.environment = os.environ | {"DLSERVER_HOME": str(home)} | environment

    def command(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments, stdin="", status=0):
        """Fails the test on another exit status than the one expected, and on any traceback."""
        done = subprocess.run(
            self.command(*arguments), input=stdin, env=self.environment, capture_output=True, text=True, timeout=300
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen(self.command(*arguments), env=self.environment, text=True, **options)

    def script(self, statements, *options):
        """The rows of each statement."""
        output = self.run("sql", "-f", "-", "--format", "json", *options, stdin=";\n".join(statements)).stdout
        return [json.loads(line)["rows"] for line in output.splitlines()]

    def rows(self, statement, *options):
        return self.script([statement], *options)[-1]
