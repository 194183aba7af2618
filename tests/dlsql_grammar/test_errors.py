import pickle

from dlsql_grammar.errors import DLSQLError, Position, did_you_mean


def shown(source, line, column):
    return DLSQLError("wrong", Position(line, column)).show(source).splitlines()[1:]


def test_an_error_reads_as_place_message_and_suggestion():
    error = DLSQLError("unknown column 'titel'", Position(1, 8), did_you_mean("titel", ["id", "title", "text"]))
    assert str(error) == "line 1, column 8: unknown column 'titel'. Did you mean 'title'?"
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_nothing_is_suggested_for_a_word_like_no_other():
    assert did_you_mean("colour", ["id", "title", "text"]) is None


def test_an_error_without_a_place_in_the_source_shows_no_line():
    assert DLSQLError("wrong").show("SHOW x") == "wrong"
    assert shown("SHOW x", 2, 1) == []


def test_the_caret_stands_under_the_place():
    assert shown("SELECT *\r\n\tFORM x\r\n", 2, 2) == ["   FORM x", "   ^"]
    assert shown("\ufeffSHOW", 1, 5) == ["  SHOW", "      ^"]


def test_the_caret_allows_for_wide_characters():
    assert shown("'图书' x", 1, 6) == ["  '图书' x", "         ^"]


def test_a_long_line_is_cut_around_the_place():
    line, caret = shown("a" * 5000 + "!" + "b" * 5000, 1, 5001)
    assert line == "  ..." + "a" * 40 + "!" + "b" * 39 + "..."
    assert caret.index("^") == line.index("!")


def test_control_characters_do_not_reach_the_terminal():
    assert shown("\x1b[2J\udce9", 1, 1)[0] == "  \ufffd[2J\ufffd"
