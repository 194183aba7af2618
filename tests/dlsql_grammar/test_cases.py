"""The cases that are kept as data: statements.toml and mistakes.txt."""

import re
import tomllib
from pathlib import Path

import pytest

from dlsql_grammar.errors import DLSQLError, Position
from dlsql_grammar.parser import parse
from dlsql_grammar.printer import to_dlsql

HERE = Path(__file__).parent
STATEMENTS = tomllib.loads((HERE / "statements.toml").read_text(encoding="utf-8"))
MISTAKES = re.findall(r"^([^#\s].*)\n((?: .*\n)+)", (HERE / "mistakes.txt").read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("statement", STATEMENTS["canonical"])
def test_a_canonical_statement_is_printed_as_written(statement):
    assert to_dlsql(parse(statement)) == statement


@pytest.mark.parametrize(("variant", "canonical"), STATEMENTS["variants"].items())
def test_a_variant_has_the_tree_of_its_canonical_form(variant, canonical):
    assert parse(variant) == parse(canonical)
    assert to_dlsql(parse(variant)) == canonical


@pytest.mark.parametrize(("marked", "said"), MISTAKES, ids=[marked for marked, _ in MISTAKES])
def test_a_mistake_is_placed_and_explained(marked, said):
    with pytest.raises(DLSQLError) as raised:
        parse(marked.replace("‸", ""))
    assert raised.value.position == Position(1, marked.index("‸") + 1)
    for part in said.splitlines():
        assert part.strip() in str(raised.value)
