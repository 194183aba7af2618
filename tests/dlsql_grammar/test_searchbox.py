import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlsql_grammar.searchbox import AllOf, AnyOf, Term, Without, parse_search


def shown(search):
    match search:
        case Term(text, field, prefix, quoted):
            return (f"{field}=" if field else "") + (f"<{text}>" if quoted else text) + "!" * prefix
        case Without(part):
            return f"NOT {shown(part)}"
        case AllOf(parts) | AnyOf(parts):
            return f"[{(' & ' if isinstance(search, AllOf) else ' | ').join(map(shown, parts))}]"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a b", "[a & b]"),
        ("a AND b", "[a & b]"),
        ("a b OR c d", "[a & [b | c] & d]"),
        ("(a b) OR c", "[[a & b] | c]"),
        ('"a b" “c d”', "[<a b> & <c d>]"),
        ('-a -"b c" -(d OR e)', "[NOT a & NOT <b c> & NOT [d | e]]"),
        ('Title:a title:"b c" -title:(d e*)', "[title=a & title=<b c> & NOT [title=d & title=e*!]]"),
        ("a or b", "[a & or & b]"),
        ("OR a OR", "[OR & a & OR]"),
        ("well-known a - b --c", "[well-known & a & - & b & --c]"),
        ("(cell)-based", "[cell & -based]"),
        ("title: a https://b.c", "[title: & a & https://b.c]"),
        ('a) (b "c', "[a & b & c]"),
        ("", "[]"),
    ],
)
def test_the_syntax(typed, expected):
    assert shown(parse_search(typed, {"title"})) == expected


def test_deep_brackets_are_ignored():
    assert shown(parse_search("(" * 100_000 + "a" + ")" * 100_000)) == "a"


@given(st.lists(st.sampled_from(["a", " ", "OR", "AND", "(", ")", '"', "-", "title:", ":", "*"])).map("".join))
def test_nothing_is_an_error_and_no_word_is_lost(typed):
    assert shown(parse_search(typed, {"title"})).count("a") == typed.count("a")
