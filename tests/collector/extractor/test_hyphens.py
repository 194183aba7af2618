import pytest

from collector.extractor.hyphens import Unwrapper


@pytest.mark.parametrize(
    ("printed", "elsewhere", "meant"),
    [
        ("re-\ntrieval", "", "retrieval"),
        ("re\xad\ntrieval", "", "retrieval"),
        ("co-\noperate", "we co-operate", "co-operate"),
        ("data-\nbase", "a data base, or database", "database"),
        ("long-\nterm", "a long term", "long-term"),
        ("state-of-the-\nart", "art", "state-of-the-art"),
        ("Frank-\nWolfe", "", "Frank-Wolfe"),
        ("COVID-\n19", "", "COVID-19"),
        ("pre-\nand post-war", "", "pre- and post-war"),
        ("pages 1–\n9 and\nmore", "", "pages 1–9 and more"),
        ("数字图\n书馆", "", "数字图书馆"),
    ],
)
def test_lines_are_joined_as_the_document_spells_the_word_elsewhere(printed, elsewhere, meant):
    assert Unwrapper([printed, elsewhere])(printed) == meant
