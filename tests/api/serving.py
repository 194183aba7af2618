"""One real `dlserver serve` for all the tests of programs. Each test keeps to a class of its own."""

import atexit
import re
import secrets
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import jsonschema
import pytest
import urllib3

from dlserver.dbapi.client import Client
from mediator.request import Notices
from tests.support.command_line import CommandLine

ROW_LIMIT = 50
UPLOAD_BYTES = 2 << 20
ROLES = ("manager", "curator", "reader")
OWLS = b"On Owls\n\nThey fly by night."


class Served:
    def __init__(self, folder):
        self.imports = folder / "imports"
        self.imports.mkdir()
        self.cli = CommandLine(
            folder / "home",
            DLSERVER_ROW_LIMIT=str(ROW_LIMIT),
            DLSERVER_UPLOAD_MEGABYTES=str(UPLOAD_BYTES >> 20),
            DLSERVER_IMPORT_FOLDERS=str(self.imports),
        )
        users = [f"CREATE USER 'a_{role}' WITH role = '{role}'" for role in ROLES]
        made = self.cli.script([*users, *(f"CREATE TOKEN FOR 'a_{role}'" for role in ROLES)])[len(users) :]
        self.tokens = {role: rows[0][0] for role, rows in zip(ROLES, made, strict=True)}
        self.log = folder / "log"
        with self.log.open("w") as log:
            self._process = self.cli.start("serve", "--port", 0, stdout=subprocess.PIPE, stderr=log)
        atexit.register(self._stop)
        announced = re.search(r"http://127\.0\.0\.1:\d+", self._process.stdout.readline())
        assert announced, self.log.read_text()
        self.url = announced[0]
        self._openapi = urllib3.request("GET", f"{self.url}/api/v1/openapi.json").json()
        self.load([("owls.txt", OWLS)], "class=birds")  # job 1 and document 1

    def _stop(self):
        self._process.terminate()
        self._process.communicate(timeout=30)

    def call(self, method, path, by=None, status=200, headers=(), **options):
        """`by` is a role or a token. Every answer must be as the OpenAPI document says."""
        headers = dict(headers) | ({"Authorization": f"Bearer {self.tokens.get(by, by)}"} if by else {})
        with urllib3.PoolManager(retries=False, timeout=120) as pool:
            response = pool.request(method, f"{self.url}/api/v1/{path}", headers=headers, **options)
        assert response.status == status, response.data
        self._check(method, f"/{path.partition('?')[0]}", response)
        return response

    def _check(self, method, path, response):
        described = {"$ref": "#/components/responses/Refusal"}
        if response.status < 400:
            paths = self._openapi["paths"]
            [template] = [each for each in paths if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", each), path)]
            described = paths[template][method.lower()]["responses"][str(response.status)]
        if "$ref" in described:
            described = self._openapi["components"]["responses"][described["$ref"].rpartition("/")[2]]
        if schema := described["content"][response.headers["Content-Type"]].get("schema"):
            jsonschema.Draft202012Validator(schema | {"components": self._openapi["components"]}).validate(
                response.json()
            )

    def run(self, statement, *params, by="manager", status=200):
        return self.call("POST", "dlsql", by, status, json={"statement": statement, "params": params}).json()

    def rows(self, statement, *params, by="manager"):
        return self.run(statement, *params, by=by)["rows"]

    def upload(self, files, options="", by="curator", status=202):
        fields = [("folder", ""), *(("file", file) for file in files)]
        return self.call("POST", f"uploads?{options}", by, status, fields=fields).json()

    def load(self, files, options=""):
        """The job, once it has ended."""
        queued = self.upload(files, options)
        Client(self.url, self.tokens["curator"]).result_of(queued, Notices())
        return self.call("GET", f"jobs/{queued['job']}", "curator").json()

    @property
    def uploads(self):
        return list((self.cli.home / "uploads").iterdir())


@cache
def _the_server():
    folder = tempfile.TemporaryDirectory(prefix="dlserver-tests-")
    atexit.register(folder.cleanup)
    return Served(Path(folder.name))


@pytest.fixture
def served():
    server = _the_server()
    logged = len(server.log.read_text())
    yield server
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture
def shelf():
    """A name that no other test uses: for a class, and to make a file's bytes new."""
    return f"shelf{secrets.token_hex(6)}"
