"""From DLSQL text to trees. Whatever the text, the only exception is DLSQLError."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from dlsql_grammar import limits
from dlsql_grammar.automaton import Automaton
from dlsql_grammar.diagnosis import diagnose
from dlsql_grammar.errors import DLSQLError, Position
from dlsql_grammar.scanner import END, Token, scan
from dlsql_grammar.tree import Node, Parameter, Statement, walk


def parse(text: str) -> Statement:
    """The one statement in `text`, which may end with `;`."""
    tokens = scan(text)
    first = _next_start(tokens)
    if first is None:
        raise DLSQLError("there is no statement", Position(1, 1), "Try SELECT title FROM documents LIMIT 10.")
    statement = _read_statement(first, tokens)
    if second := _next_start(tokens):
        raise DLSQLError("a second statement begins here", second.position, "Send one statement at a time.")
    return statement


def parse_script(text: str) -> Iterator[Statement]:
    """The statements in `text`. Each is read when it is asked for, so those before a mistake can run."""
    tokens = scan(text)
    while first := _next_start(tokens):
        yield _read_statement(first, tokens)


def parameter_count(statement: Node) -> int:
    """How many values `statement` needs for its `?`s."""
    return max((node.index + 1 for node in walk(statement) if isinstance(node, Parameter)), default=0)


def is_complete(text: str) -> bool:
    """Whether `text` ends with a `;` outside quotes and comments, so that a console need not wait for more."""
    last_before_end = deque(scan(text), maxlen=2)[0]
    return last_before_end.text == ";"


def _next_start(tokens: Iterator[Token]) -> Token | None:
    return next((token for token in tokens if token.type != END), None)


def _read_statement(first: Token, tokens: Iterator[Token]) -> Statement:
    automaton = Automaton()
    read: list[Token] = []
    for token in limits.within_depth(chain([first], tokens)):
        if not automaton.feed(token):
            raise diagnose(read, token, token if token.type == END else next(tokens))
        if token.type == END:
            break
        read.append(token)
    statement: Statement = replace(automaton.result, position=first.position)
    limits.check_tree(statement)
    return statement
