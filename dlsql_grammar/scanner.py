"""Cuts text into tokens. It never fails: what is no part of DLSQL becomes a token that no rule accepts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dlsql_grammar.errors import Position

END = "$END"  # lark's name for the end of the input; here, of each statement

# The words that could not be told from a name where a value begins. Every other keyword is also a name.
RESERVED = frozenset({"AND", "DISTINCT", "FALSE", "FROM", "NOT", "NULL", "OR", "SELECT", "TRUE", "WHERE"})

WORD = re.compile(r"[^\W\d]\w*")

# Quotes are matched possessively: to be able to backtrack would cost 200 bytes for each doubled quote.
_TOKEN = re.compile(
    rf"""
      (?P<SPACE>       [\s\ufeff]+ | --[^\r\n]* )
    | (?P<NAME>        {WORD.pattern} )
    | (?P<STRING>      ' [^']*+ (?:'' [^']*+)*+ ' )
    | (?P<QUOTED_NAME> " [^"]*+ (?:"" [^"]*+)*+ " )
    | (?P<UNCLOSED>    ['"] .* )
    | (?P<NUMBER>      (?:[0-9]+\.?[0-9]* | \.[0-9]+) (?:[eE][-+]?[0-9]+)? ) (?P<MALFORMED> \w+ )?
    | (?P<PARAMETER>   \? )
    | (?P<SEMICOLON>   ; )
    | (?P<SYMBOL>      [<>=!]= | <> | \|\| | && | /\* | . )
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    type: str
    text: str
    line: int
    column: int
    parameters_before: int = 0  # within its statement

    @property
    def position(self) -> Position:
        return Position(self.line, self.column)

    @property
    def spelling(self) -> str:
        """The text as the grammar would write it. Only ASCII is folded, or "ſelect" would be a keyword."""
        return self.text.upper() if self.type == "NAME" and self.text.isascii() else self.text

    @property
    def end(self) -> Position:
        """The place just after the token."""
        if breaks := self.text.count("\n"):
            return Position(self.line + breaks, len(self.text) - self.text.rindex("\n"))
        return Position(self.line, self.column + len(self.text))


def scan(source: str) -> Iterator[Token]:
    """The tokens of `source`, without spaces and comments. An END stands for each `;`, and one with no text is last."""
    line, line_start, parameters = 1, 0, 0
    token = Token(END, "", 1, 1)
    for match in _TOKEN.finditer(source.removeprefix("\ufeff")):
        kind, text = str(match.lastgroup), match.group()
        if kind != "SPACE":
            token = Token(END if kind == "SEMICOLON" else kind, text, line, match.start() - line_start + 1, parameters)
            parameters = 0 if kind == "SEMICOLON" else parameters + (kind == "PARAMETER")
            yield token
        if "\n" in text:
            line += text.count("\n")
            line_start = match.start() + text.rindex("\n") + 1
    yield Token(END, "", token.end.line, token.end.column)
