import re
import subprocess
import sys
from importlib.resources import files

import pytest

from dlsql_grammar import automaton, tree
from dlsql_grammar.errors import DLSQLError, Position
from dlsql_grammar.limits import MAX_DEPTH
from dlsql_grammar.parser import is_complete, parameter_count, parse, parse_script
from dlsql_grammar.scanner import RESERVED

A, B, C = map(tree.Column, "abc")
GRAMMAR = files("dlsql_grammar").joinpath("dlsql.lark").read_text(encoding="utf-8")
KEYWORDS = set(re.findall(r'"([A-Z]+)"', GRAMMAR))

NESTINGS = {
    "brackets": lambda n: "(" * n + "a" + ")" * n,
    "lists": lambda n: "[" * n + "a" + "]" * n,
    "calls": lambda n: "f(" * n + "a" + ")" * n,
    "negations": lambda n: "NOT " * n + "a",
    "signs": lambda n: "- " * n + "a",
    "sums": lambda n: "a" + " + a" * n,
    "concatenations": lambda n: "a" + " || a" * n,
}


def condition(text):
    return parse(f"APPROVE WHERE {text}").where


def refusal(text):
    with pytest.raises(DLSQLError) as raised:
        parse(text)
    return raised.value


def test_operators_bind_as_in_sql():
    assert condition("a OR b AND NOT c") == tree.Or((A, tree.And((B, tree.Not(C)))))
    assert condition("NOT a = b") == tree.Not(tree.Comparison("=", A, B))
    assert condition("a - b - c") == tree.Arithmetic("-", tree.Arithmetic("-", A, B), C)
    assert condition("a + b * c") == tree.Arithmetic("+", A, tree.Arithmetic("*", B, C))
    assert condition("a BETWEEN b AND c AND a") == tree.And((tree.Between(A, B, C), A))


@pytest.mark.parametrize("name", sorted(keyword.lower() for keyword in KEYWORDS - RESERVED))
def test_a_keyword_that_is_not_reserved_is_also_a_name(name):
    column = tree.Column(name)
    assert parse(f"SELECT {name} AS {name} FROM {name} WHERE {name} CONTAINS ? ORDER BY {name}") == tree.Select(
        items=(tree.Item(column, name),),
        relation=name,
        where=tree.Contains(column, tree.Parameter(0)),
        order_by=(tree.Order(column),),
    )


def test_every_node_knows_where_it_begins():
    statement = parse("\n SELECT 'a\nb', -year\r\nFROM documents\n\tWHERE NOT id IN (?)")
    assert statement.relation_position == Position(4, 6)
    assert [(type(node).__name__, node.position.line, node.position.column) for node in tree.walk(statement)] == [
        ("Select", 2, 2),
        ("Item", 2, 9),
        ("Literal", 2, 9),
        ("Item", 3, 5),
        ("Arithmetic", 3, 5),
        ("Literal", 3, 5),
        ("Column", 3, 6),
        ("Not", 5, 8),
        ("In", 5, 12),
        ("Column", 5, 12),
        ("Parameter", 5, 19),
    ]


def test_parameters_are_numbered_within_each_statement():
    first, second, third = parse_script("LOAD ? INTO CLASS ? WITH a = '?', b = ?; -- ?\n CLASSIFY TEXT ?; OPTIMIZE")
    assert first.options[1].value == tree.Parameter(2)
    assert second.text == tree.Parameter(0)
    assert [parameter_count(each) for each in (first, second, third)] == [3, 1, 0]


def test_a_script_gives_its_statements_up_to_a_mistake():
    statements = parse_script("\ufeff;; OPTIMIZE; -- tidy\n;CLASSIFY TEXT 'a;b';\n  'unclosed")
    assert next(statements) == tree.Optimize()
    assert next(statements) == tree.ClassifyText(tree.Literal("a;b"))
    with pytest.raises(DLSQLError, match="line 3, column 3"):
        next(statements)


def test_a_script_of_comments_has_no_statements():
    assert list(parse_script("-- nothing; at all\n")) == []


@pytest.mark.parametrize("text", [";", "SHOW nodes;", "SHOW nodes; -- it's done\n", "SELCT 'a''b';"])
def test_input_is_complete_at_a_semicolon(text):
    assert is_complete(text)


@pytest.mark.parametrize("text", ["", "SHOW nodes", "LOAD 'a;", "LOAD 'a'';", 'SHOW ";', "SHOW a -- ;", "SHOW a; SHOW"])
def test_input_is_incomplete_without_a_final_semicolon(text):
    assert not is_complete(text)


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_nesting_is_refused_just_past_the_limit(nest):
    assert condition(nest(MAX_DEPTH))
    assert "nested more than 64 deep" in refusal(f"APPROVE WHERE {nest(MAX_DEPTH + 1)}").message


@pytest.mark.parametrize(
    "nest",
    [*NESTINGS.values(), lambda n: "a IN (SELECT a FROM d WHERE " * n, lambda n: "NOT -(" * n],
    ids=[*NESTINGS, "subqueries", "mixed"],
)
def test_deep_nesting_is_refused_without_reading_on(nest):
    error = refusal(f"APPROVE WHERE {nest(100_000)}")
    assert "nested" in error.message
    assert error.position.column < 2000


def test_depth_adds_up_over_different_means():
    assert "nested" in refusal("APPROVE WHERE " + "NOT " * 40 + "a" + " + a" * 40).message


def test_a_long_chain_of_conditions_is_flat():
    assert len(condition(" OR ".join(["NOT a = -1"] * 5000)).operands) == 5000


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("'a\0'", "column 11: text cannot hold the character U+0000"),
        ('"a\udce9"', "column 11: text cannot hold the character U+DCE9"),
        ("\0", "found the character U+0000"),
        ("\u200b", "U+200B ZERO WIDTH SPACE"),
        ("9" * 5000, "too large"),
        ("9" * 5000 + ".0", "too large"),
    ],
    ids=["NUL in text", "surrogate in a name", "NUL", "invisible", "integer", "float"],
)
def test_what_cannot_be_stored_is_refused(value, said):
    assert said in str(refusal(f"SELECT  {value} FROM documents"))


@pytest.mark.parametrize("cache", ["damaged", "a file/below it"])
def test_the_parser_works_without_a_usable_cache(cache, tmp_path, monkeypatch):
    (tmp_path / "damaged").write_bytes(b"\x80")
    (tmp_path / "a file").touch()
    monkeypatch.setattr(automaton, "_CACHE", tmp_path / cache)
    automaton._lark.cache_clear()
    assert parse("OPTIMIZE") == tree.Optimize()


def test_trees_are_built_and_printed_without_lark():
    program = "import sys, dlsql_grammar.printer; print('lark' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
