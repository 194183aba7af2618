"""The examples of docs/programs.md."""

import doctest
import re
import shlex
import subprocess

import pytest

from mediator.api import receiving
from mediator.api.views import statements
from tests.support.command_line import ROOT

MANUAL = (ROOT / "docs" / "programs.md").read_text()


def examples(language, served):
    manual = MANUAL.replace("http://127.0.0.1:8000", served.url)
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE))


@pytest.mark.filterwarnings("ignore:pandas only supports")
def test_the_python_examples_print_what_the_manual_says(library, served, monkeypatch):
    monkeypatch.setenv("DLSERVER_TOKEN", served.tokens["reader"])
    session = doctest.DocTestParser().get_doctest(examples("pycon", served), {}, "programs.md", None, 0)
    outcome = doctest.DocTestRunner().run(session)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_the_shell_examples_succeed(served, checkout):
    for name in ("papers/rails/crakes.txt", "papers/rails/coots.txt", "terns.txt", "counts.csv"):
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text(f"A note\n\nIt is kept in {name}.")
    script = f'dlserver() {{ {shlex.join(served.cli.command())} "$@"; }}\n{examples("sh", served)}'
    environment = served.cli.environment | {"no_proxy": "*"}
    done = subprocess.run(["bash", "-euc", script], cwd=checkout, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert '"error"' not in done.stdout
    assert "1\tOn Owls" in done.stdout


def test_the_c_example_compiles_and_runs(served, checkout):
    (checkout / "first.c").write_text(examples("c", served))
    build = "cc -Wall -Wextra -Werror -I examples/c first.c examples/c/dlsql.c -lcurl -ljansson"
    subprocess.run(build.split(), cwd=checkout, check=True)
    assert "1 On Owls\n" in subprocess.check_output([checkout / "a.out"], env={}, text=True)


def test_the_manual_has_the_limits():
    limits = [
        f"{statements.LONGEST_STATEMENT:,} characters",
        f"{statements.LARGEST_BODY >> 20} MB",
        f"{statements.LARGEST_SIGNED_OUT_BODY >> 10} KB",
        f"{receiving.MOST_FILES:,} files",
        f"{receiving.MOST_FOLDERS} folders",
    ]
    assert [limit for limit in limits if limit not in MANUAL] == []
