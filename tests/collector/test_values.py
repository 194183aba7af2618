from datetime import date

import pytest

from collector.values import BadValueError, clean_text, coerce
from query_processor.schema import AUTHORS, DATE, IDENTIFIER, LANGUAGE, TITLE, YEAR, Field, Type

PRICE = Field(100, "price", Type.NUMBER)
COPIES = Field(101, "copies", Type.INTEGER)
VOLUMES = Field(102, "volumes", Type.INTEGER, multiple=True)


@pytest.mark.parametrize(
    ("field", "given", "stored"),
    [
        (TITLE, "  Indexing; why?  ", "Indexing; why?"),
        (TITLE, 1984, "1984"),
        (TITLE, "N/A", "N/A"),
        (TITLE, ["Only one"], "Only one"),
        (TITLE, "a\0b\ud800c", "abc"),
        (TITLE, " ", None),
        (IDENTIFIER, "007", "007"),
        (IDENTIFIER, 7.0, "7"),
        (AUTHORS, "Li, Wei; Ann Lee;", ("Li, Wei", "Ann Lee")),
        (AUTHORS, ["Ann Lee", "", None], ("Ann Lee",)),
        (AUTHORS, [{"given": "Ann", "family": "Lee"}, {"name": "CERN"}], ("Ann Lee", "CERN")),
        (AUTHORS, [], None),
        (VOLUMES, "1; 2", (1, 2)),
        (VOLUMES, 3, (3,)),
        (YEAR, "1999", 1999),
        (YEAR, 1999.0, 1999),
        (YEAR, "1999-05-17", 1999),
        (YEAR, "n.d.", None),
        (COPIES, "1,234", 1234),
        (COPIES, "1.234.567", 1234567),
        (COPIES, "1\u00a0234", 1234),
        (COPIES, "−5", -5),
        (COPIES, 2**63 - 1, 2**63 - 1),
        (PRICE, "1,5", 1.5),
        (PRICE, "1.234,50", 1234.5),
        (PRICE, "1,234.50", 1234.5),
        (PRICE, "1e-3", 0.001),
        (PRICE, 0, 0.0),
        (DATE, date(2020, 5, 17), "2020-05-17"),
        (DATE, 2020, "2020"),
    ],
)
def test_a_value_takes_its_fields_type(field, given, stored):
    value = coerce(field, given)
    assert (value, type(value)) == (stored, type(stored))


@pytest.mark.parametrize(
    ("stored", "spellings"),
    [
        ("2020-05-17", ["2020/5/17", "20200517", "17.05.2020", "17/05/2020", "5/17/2020", "2020年5月17日"]),
        ("2020-05-17", ["17 May 2020", "May 17th, 2020", "17-May-2020", "Sunday, 17 May 2020", "17 de mayo de 2020"]),
        ("2020-03-01", ["1. März 2020", "1er mars 2020", "01.03.2020"]),
        ("2020-09", ["2020-9", "Sept. 2020", "09/2020"]),
        ("2020-05-17T21:30:00Z", ["2020-05-17T21:30:00Z", "2020-05-17 21:30", "2020-05-17T23:30:00.25+02:00"]),
        ("2020-05-17T21:30:00Z", ["Sun, 17 May 2020 21:30:00 GMT", "5/17/2020 9:30 PM"]),
    ],
)
def test_spellings_of_a_date_become_iso(stored, spellings):
    assert {coerce(DATE, spelling) for spelling in spellings} == {stored}


@pytest.mark.parametrize(
    ("stored", "spellings"),
    [
        ("de", ["de", "DE", "de-AT", "de_DE.UTF-8", "ger", "deu", "german", "Deutsch"]),
        ("zh", ["zh-Hans", "cmn", "Chinese (Simplified)", "中文"]),
        ("grc", ["grc"]),
        (None, ["und", "mul"]),
    ],
)
def test_names_and_tags_of_a_language_become_its_code(stored, spellings):
    assert {coerce(LANGUAGE, spelling) for spelling in spellings} == {stored}


@pytest.mark.parametrize(
    ("field", "given", "message"),
    [
        (DATE, "01/02/2024", "date: '01/02/2024' is ambiguous; write 2024-01-02 or 2024-02-01"),
        (DATE, "2023-02-29", "is not a date"),
        (DATE, "17/05/20", "four-digit year"),
        (DATE, "soon", "is not a date"),
        (DATE, "0001-01-01T00:00+05:00", "is not a date"),
        (YEAR, "recent", "year: 'recent' is not a whole number"),
        (YEAR, True, "not a whole number"),
        (COPIES, 1.5, "not a whole number"),
        (COPIES, 2**63, "64 bits"),
        (COPIES, "9" * 5000, "64 bits"),
        (PRICE, "1,234", "write 1234 or 1.234"),
        (PRICE, float("nan"), "not a finite number"),
        (PRICE, "NaN", "not a number"),
        (PRICE, "1e999", "too large"),
        (TITLE, ["One", "Two"], "takes one value"),
        (TITLE, {"en": "One"}, "neither text nor a number"),
        (LANGUAGE, "Elvish", "ISO 639"),
        (IDENTIFIER, "x" * 501, "longer than 500"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_value_that_does_not_fit_is_refused_with_the_cause(field, given, message):
    with pytest.raises(BadValueError, match=message):
        coerce(field, given)


def test_cleaning_keeps_a_character_that_came_as_two_halves():
    assert clean_text("\ud83d\ude00 \ude00é\0") == "😀 é"
