import pytest

from collector.language import detect, detect_document

ENGLISH = "The library keeps all of the books that were given to it, and they can be read by anyone who asks. "
FRENCH = "La bibliothèque garde tous les livres qui lui sont donnés, et nous pouvons les lire dans une salle. "


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", ENGLISH),
        ("fr", FRENCH),
        ("de", "Die Bibliothek bewahrt alle Bücher auf, und jeder kann sie lesen, wenn er sich dort anmeldet."),
        ("ru", "Библиотека хранит все книги, которые ей были подарены."),
        ("zh", "数字图书馆系统的设计"),
        ("ja", "電子図書館の設計について"),
        ("ko", "전자도서관 시스템"),
    ],
)
def test_a_sentence_shows_its_language(language, text):
    assert detect(text)[0] == language


@pytest.mark.parametrize(
    "text", ["", "Die Hard", "De la Mare et al.", "del de_init(en, el); un = la", "α β γ decay", "Tea (茶), n."]
)
def test_titles_code_and_symbols_are_given_no_language(text):
    assert detect(text) is None


def test_an_abstract_in_english_does_not_decide_a_documents_language():
    assert detect_document(ENGLISH * 10 + FRENCH * 80)[0] == "fr"
