import os
import pty
import select
import stat

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from dlserver.console import HISTORY_FILE, KEYWORD, Highlighter, Names
from mediator.who import ANONYMOUS, MANAGER


def completions(names, marked):
    """The cursor stands at the bar, or else at the end."""
    before, _, after = marked.partition("|")
    return [each.text for each in names.get_completions(Document(before + after, len(before)), CompleteEvent())]


def test_completion_offers_what_may_stand_there(library):
    library.execute("INSERT INTO documents (title, class) VALUES ('a', 'birds/owls'), ('b', 'O''Neill')")
    names = Names.known_to(MANAGER)
    cases = {
        "sel": ["SELECT"],
        "SHOW classes; sel": ["SELECT"],
        "SELECT ti": ["title"],
        "SELECT hea| FROM sections": ["heading"],
        "SELECT hea| FROM documents; SHOW sections": [],
        "SELECT id FROM doc": ["documents"],
        "SELECT id FROM documents\nwh": ["WHERE"],
        "SELECT id FROM documents WHERE text CONTAINS ph": ["PHRASE"],
        "SELECT id FROM documents IN CLASS 'bi": ["'birds'", "'birds/owls'"],
        "SELECT id FROM documents IN CLASS ('birds', 'o": ["'O''Neill'"],
        "UPDATE documents SET class = 'birds/": ["'birds/owls'"],
        "SELECT id FROM documents WHERE title = 'bi": [],
        "nonsense ) sel": [],
    }
    assert {typed: completions(names, typed) for typed in cases} == cases


def test_completion_names_no_class_that_the_reader_may_not_see(library):
    library.execute("INSERT INTO documents (title, class, access) VALUES ('a', 'secret', 'managers')")
    listed = [f"'{path}'" for path in library.column("SELECT path FROM classes", who=ANONYMOUS)]
    assert completions(Names.known_to(ANONYMOUS), "SELECT id FROM documents IN CLASS '") == listed


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("select text, class -- from\nfrom documents in class 'where\nor' ;", ["select", "from", "in", "class"]),
        ("\ufeffSHOW ) WHERE 'open", ["SHOW", "WHERE"]),
    ],
)
def test_highlighting_keeps_the_text_and_marks_only_keywords(text, keywords):
    document = Document(text)
    lines = list(map(Highlighter().lex_document(document), range(document.line_count)))
    assert ["".join(part for _, part in line) for line in lines] == document.lines
    assert [part for line in lines for style, part in line if style == KEYWORD] == keywords


class Terminal:
    def __init__(self, cli):
        self._screen, inside = pty.openpty()
        cli.environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = cli.start("sql", stdin=inside, stdout=inside, stderr=inside)
        os.close(inside)
        self._unread = b""

    def type(self, keys, until):
        os.write(self._screen, keys.encode())
        self.wait_for(until)

    def wait_for(self, text):
        while text.encode() not in self._unread:
            assert select.select([self._screen], [], [], 120)[0], self._unread
            self._unread += os.read(self._screen, 65_536)
        self._unread = self._unread.partition(text.encode())[2]

    def run(self, keys, shows):
        self.type(keys, until=shows)
        self.wait_for("dlsql>")

    def __enter__(self):
        self.wait_for("dlsql>")
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)


def test_a_session_at_a_terminal(cli):
    with Terminal(cli) as terminal:
        terminal.run("INSERT INTO documents (title)\rVALUES ('one;\rtwo');\r", shows="1 document")
        terminal.run("SELECT titel FROM documents;\r", shows="Did you mean 'title'?")
        terminal.run("CREAT USER 'ann' WITH Password = 'correct horse';\r", shows="error")
        terminal.run("DELETE FROM documents\x03", shows="\x1b[?2004l")
        terminal.type("SELECT title FROM docum\t", until="ents")
        terminal.run(";\r", shows="one; two")
        terminal.type("\x04", until="\x1b[?2004l")
        assert terminal.process.wait(60) == 0
    history = cli.home / HISTORY_FILE
    assert "titel" in history.read_text()
    assert "horse" not in history.read_text()
    assert stat.S_IMODE(history.stat().st_mode) == 0o600

    with Terminal(cli) as terminal:
        terminal.type("\x1b[A", until="documents")
        terminal.run("\r", shows="one; two")
        terminal.type("quit\r", until="\x1b[?2004l")
        assert terminal.process.wait(60) == 0
