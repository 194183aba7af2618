import shutil
import subprocess

import pytest

from tests.api.serving import served, shelf  # noqa: F401
from tests.support.command_line import ROOT


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A folder with a copy of examples/, where there are the tools to build it."""
    has_tools = all(map(shutil.which, ("cc", "make", "pkg-config", "curl")))
    if not has_tools or subprocess.run(["pkg-config", "--exists", "libcurl", "jansson"]).returncode:
        pytest.skip("needs: apt install curl gcc make pkg-config libcurl4-openssl-dev libjansson-dev")
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("query", "*.o", "*.a"))
    return folder
