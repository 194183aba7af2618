"""Twin libraries that differ only in what an outsider may not know. Every hidden word starts with MARKER."""

from dataclasses import dataclass

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.lib.colors import blue, red

from mediator.who import Role
from tests.collector.typesetting import heading, line, paragraph, prose, typeset

MARKER = "xyzzy"
CLASS = "care/storage"
PAPER, APPENDIX = "paper.pdf", "appendix.txt"


@dataclass(frozen=True)
class Secret:
    name: str
    closing: str
    """The assignment that hides it."""
    hides_record: bool = False
    hidden_up_to: Role = Role.CURATOR
    is_held: bool = False
    is_deleted: bool = False

    @property
    def word(self):
        return MARKER + self.name


SECRETS = (
    Secret("memberfile", "file_access = 'members'", hidden_up_to=Role.VISITOR),
    Secret("managerfile", "file_access = 'managers'"),
    Secret("groupfile", "file_access = 'lab'"),
    Secret("embargo", "embargo_until = '2999-01-01'"),
    Secret("member", "access = 'members'", hides_record=True, hidden_up_to=Role.VISITOR),
    Secret("manager", "access = 'managers'", hides_record=True),
    Secret("group", "access = 'lab'", hides_record=True),
    Secret("deleted", "access = 'lab'", hides_record=True, is_deleted=True),
    Secret("held", "access = 'lab'", hides_record=True, is_held=True),
    Secret("waiting", "access = 'public'", hides_record=True, hidden_up_to=Role.READER, is_held=True),
)
"""Hidden records come last, so that the others have the same ids in both twins."""


def hidden_from(role):
    return [secret for secret in SECRETS if role <= secret.hidden_up_to]


def stock(library, secrets, *, are_there):
    """Document 1 is public. In the twin without the secrets, closed files say other things and hidden records lack."""
    library.execute("CREATE GROUP 'lab'")
    library.execute("CREATE GROUP 'choir'")
    library.execute("CREATE FIELD shelf TEXT WITH facet = true, weight = 1")
    _add(library, 1, Secret("public", "access = 'public'"), "common", "common")
    for number, secret in enumerate(secrets, 2):
        if are_there:
            _add(library, number, secret, secret.word if secret.hides_record else f"open{secret.name}", secret.word)
        elif not secret.hides_record:
            _add(library, number, secret, f"open{secret.name}", f"dull{secret.name}")


def _add(library, number, secret, in_record, in_body):
    folder = library.folder / str(number)
    folder.mkdir()
    _write_paper(folder / PAPER, in_record, in_body)
    library.execute("LOAD ? INTO CLASS ? WITH review = ?", str(folder / PAPER), CLASS, secret.is_held)
    fields = ", ".join(f"{name} = '{in_record}'" for name in ("identifier", "keywords", "publisher", "shelf"))
    relation = "review" if secret.is_held else "documents"
    library.execute(f"UPDATE {relation} SET {fields}, year = {1990 + number}, {secret.closing} WHERE id = {number}")
    if not secret.is_held:
        steps = f"ADD FILE ? TO DOCUMENT {number}", f"REPLACE FILE '{APPENDIX}' IN DOCUMENT {number} WITH ?"
        for version, statement in enumerate(steps):
            (folder / APPENDIX).write_text(f"Appendix {version} on {in_body}.")
            library.execute(statement, str(folder / APPENDIX))
    if secret.is_deleted:
        library.execute("DELETE FROM documents WHERE id = ?", number)


def _write_paper(path, in_record, in_body):
    is_secret = in_body.startswith(MARKER)
    drawing = Drawing(300, 60)
    drawing.add(Rect(20, 10, 260, 40, fillColor=red if is_secret else blue))
    story = [
        line(f"Shelving {in_record} Volumes in Small Libraries", 18, "Times-Bold", centred=True),
        line(f"Ada {in_record.capitalize()} and Ben Folio", 12, centred=True),
        *(heading("Abstract"), paragraph(f"We describe {in_record} shelves. {prose(3)}")),
        *(heading("1 Introduction"), paragraph(f"The {in_body} vault is dry. {prose(6, 1)}")),
        *(drawing, line(f"Figure 1: The {in_body} vault.", 9, centred=True)),
        *(heading(f"2 Storage of {in_body}"), paragraph(prose(6, 2))),
        *((heading("3 One More Section"), paragraph(prose(4, 3))) if is_secret else ()),
        heading("References"),
        line(f"[1] C. Vellum. Keeping {in_body} dry. Journal of Archives, 12:1-9, 1999."),
        line("[2] D. Spine. A history of the bookcase. Journal of Archives, 14:20-31, 2001."),
    ]
    typeset(path, story)
