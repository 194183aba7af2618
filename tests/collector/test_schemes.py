import random

import pytest

from collector.extraction import UnreadableFileError
from collector.schemes import read_scheme

PATHS = ["Science", "Science/Physics", "Science/Physics/Optics", "Science/Biology", "Arts", "Arts/Music"]
LIST = "Science\n  Physics\n    Optics\n  Biology\nArts\n  Music\n"
REPEATED = "Science,Physics,Optics\nScience,Biology,\nArts,Music,\n"
BLANKS = "Science,,\n,Physics,\n,,Optics\n,Biology,\nArts,,\n,Music,\n"
BY_NAME = "Optics,Physics\nScience,\nBiology,Science\nPhysics,Science\nMusic,Arts\nArts,\n"
BY_CODE = "535,Optics,530\n500,Science,\n570,Biology,500\n530,Physics,500\n780,Music,700\n700,Arts,\n"
TABLES = {
    "repeated levels": REPEATED,
    "ragged levels": "Science\nScience,Physics\nScience,Physics,Optics\nScience,Biology\nArts\nArts,Music\n",
    "numbered levels": "Level 1,Level 2,Level 3\n" + REPEATED,
    "named levels": "Class,Subclass,Sub-subclass,Notes\n" + REPEATED.replace("\n", ",a note\n"),
    "levels out of order": "L2,L1,L3\nPhysics,Science,Optics\nBiology,,\nMusic,Arts,\n",
    "blank levels": BLANKS,
    "parents beside first children": "Science,Physics,Optics\n,Biology,\nArts,Music,\n",
    "parents by name": BY_NAME,
    "parents by name, headed": "Name,Parent\n" + BY_NAME,
    "parents by code": BY_CODE,
    "parents by code, headed": "id,label,parent_id\n" + BY_CODE.replace(",\n", ",0\n"),
    "paths among other columns": "Owner,Path\n" + "".join(f"Ann,{path}\n" for path in PATHS),
    "paths with remarks": "".join(f"{path},a remark\n" for path in PATHS),
}
LISTS = {
    "two spaces": LIST,
    "one space": LIST.replace("  ", " "),
    "tabs": LIST.replace("  ", "\t"),
    "two tabs": LIST.replace("  ", "\t\t"),
    "no-break spaces": LIST.replace(" ", "\xa0"),
    "a margin": "".join(f"   {line}\n" for line in LIST.splitlines()),
    "bullets": "- Science\n  * Physics\n    • Optics\n  * Biology\n- Arts\n  * Music",
    "bullets under plain lines": "Science\n- Physics\n  - Optics\n- Biology\nArts\n- Music",
    "numbers": "1. Science\n1.1 Physics\n1.1.1 Optics\n1.2 Biology\n2. Arts\n2.1 Music",
    "headings": "# Science\n- Physics\n  - Optics\n- Biology\n# Arts\n- Music",
    "a heading as title": "# Our scheme\n" + LIST,
    "an underlined title": "Our scheme\n==========\n" + LIST,
    "paths": "\n".join(PATHS),
    "paths, headed": "path\n" + "\n".join(PATHS),
    "quoted paths": "\n".join(f'"{path}"' for path in PATHS),
    "leaves alone": "/Science/Physics/Optics/\nscience / Biology\nArts/Music",
    "paths with a stray space": "\n".join(PATHS).replace("\nArts/", "\n Arts/"),
    "a code fence": f"```text\n{LIST}```",
    "arrows": "\n".join(PATHS).replace("/", " > "),
    "indented paths": "\n".join("  " * path.count("/") + path for path in PATHS),
}
FORMS = TABLES | LISTS


def read(text):
    return read_scheme(text.encode())


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_classes_with_or_without_empty_rows(form):
    assert read(FORMS[form]) == PATHS
    assert read("\n" + FORMS[form].replace("\n", "\r\n\r\n")) == PATHS or "title" in form


@pytest.mark.parametrize(
    "form", [form for form in FORMS if "title" not in form and form not in ("headings", "a margin", "a code fence")]
)
def test_a_title_is_no_class(form):
    assert read("Subjects of the library\n\n" + FORMS[form]) == PATHS


@pytest.mark.parametrize("separator", [";", "\t", "|", ", "])
@pytest.mark.parametrize("form", [form for form in TABLES if "ragged" not in form and "remarks" not in form])
def test_any_common_separator_is_found(form, separator):
    assert read(TABLES[form].replace(",", separator)) == PATHS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_common_encoding_is_found(encoding):
    assert read_scheme("Société\n  Éducation\n".encode(encoding)) == ["Société", "Société/Éducation"]


@pytest.mark.parametrize(
    "text", ["Networks\n  TCP/IP", "Networks,TCP/IP", "name,parent\nNetworks,\nTCP/IP,Networks", "Networks > TCP/IP"]
)
def test_a_slash_inside_a_name_makes_no_level(text):
    assert read(text) == ["Networks", "Networks/TCP-IP"]


def test_an_accent_names_the_same_class_however_it_is_composed():
    assert read("name,parent\n\u00c9cole,\nLyc\u00e9e,E\u0301cole") == ["École", "École/Lycée"]


def test_a_comma_inside_a_name_makes_no_level():
    assert read("Milton, John\nAusten, Jane") == ["Milton, John", "Austen, Jane"]
    assert read("Arts, fine\n  Oil, acrylic") == ["Arts, fine", "Arts, fine/Oil, acrylic"]
    assert read('"Arts, fine",Oil') == read("Arts, fine;Oil") == ["Arts, fine", "Arts, fine/Oil"]


def test_a_first_class_without_children_is_not_taken_for_a_title():
    assert read("General\n\nScience\n  Physics\n\nArts")[0] == "General"
    assert read("General\n" + LIST)[0] == "General"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,parent\nScience,\nOptics,Physiks", "line 3: the parent 'Physiks' is not in the file"),
        ("name,parent\nC,A\nA,B\nB,A", "line 3: the parents go in a circle, 'A' → 'B' → 'A'"),
        ("name,parent\nA,\nB,\nX,A\nX,B\nY,X", "line 6: the parent 'X' could be the class on line 4 or on line 5"),
        ("name,parent\nA,\n,A", "line 3: the class has no name"),
        ("Science\n    Physics\n  Biology", "line 3: the indentation of 'Biology' matches no level"),
        ("Science,,\n,,Optics\nArts,Music,", "line 2: 'Optics' has no parent; name one in column 2"),
        ('A,B\nA,"C\nA,D\nA,E', "line 2: a quote is never closed"),
        ("/".join("a" * 17), "line 1: this class is more than 16 levels deep"),
        ("name,parent\n", "names no class"),
        (" \n", "names no class"),
        ("PK\3\4\1\2\3\4\5\6", "not text"),
    ],
)
def test_a_faulty_scheme_is_refused_with_the_line_and_the_cause(text, said):
    with pytest.raises(UnreadableFileError, match=said):
        read(text)


def test_a_damaged_scheme_gives_clean_paths_or_our_own_error():
    generator = random.Random(1)
    for _ in range(1500):
        text = list(generator.choice(list(FORMS.values())))
        for _ in range(generator.randint(1, 4)):
            place = generator.randrange(len(text) + 1)
            text[place : place + generator.choice([0, 1, 9, 60])] = generator.choice(',;\t\n"/ -#•')
        try:
            paths = read("".join(text))
        except UnreadableFileError:
            continue
        assert all(name and name == name.strip() for path in paths for name in path.split("/")), text
