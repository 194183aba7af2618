"""The cases that are kept as data: statements.toml and mistakes.txt."""

import re
import tomllib
from pathlib import Path

import pytest

from dlsql_grammar.errors import DLSQLError, Position
from dlsql_grammar.forms import FORMS
from dlsql_grammar.parser import parameter_count, parse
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


@pytest.mark.parametrize("example", [example for examples in FORMS.values() for example in examples])
def test_an_example_that_errors_show_is_a_statement(example):
    assert to_dlsql(parse(example)) == example.replace("REVOKE", "DROP")


def test_the_parameters_inside_a_preview_are_its_own():
    assert parameter_count(parse("PREVIEW CREATE FIELD a ONE OF (?, ?) WITH b = [?]")) == 3
