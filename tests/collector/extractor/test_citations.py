import pytest

from collector.extractor.citations import parse_references

TITLE = "Counting books in small libraries"

STYLES = [
    "Byron AM, van Berg J. {}. J Shelv. 2019;12(3):101-4.",
    "3. Byron AM, van Berg J, et al: {}. J Shelv 2019, 12:101-104.",
    "Byron AM, van Berg J (2019) {}. J Shelv 12:101–104",
    "Byron, A. M., & van Berg, J. (2019a). {} (2nd ed.). Ely Press.",
    "Byron, A.M., van Berg, J., 2019. {}. J. Shelv. 12, 101–104.",
    "Byron, A.M.; van Berg, J. {}. J. Shelv. 2019, 12, 101–104.",
    "Byron, A.M., van Berg, J.: {}. In: Proc. of Shelving, pp. 1–9. Ely (2019)",
    "Byron, A. M. and van Berg, J.: {}, J. Shelv., 12, 101–104, 2019.",
    "[12] A. M. Byron and J. van Berg, “{},” Journal of Shelving, vol. 12, pp. 1901–1904, 2019.",
    "[BB19] A. M. Byron, J. van Berg, {}, J. Shelv. 12 (2019) 101–104.",
    "Ada M. Byron and Jan van Berg. 2019. {}. In Proceedings of Shelving, pages 1–9.",
    "Ada M. Byron and Jan van Berg. {}. Journal of Shelving, 12(3):101–104, 2019.",
    "Byron, Ada M., and Jan van Berg. “{}.” Journal of Shelving 12 (2019): 101–4.",
    "Byron AM, van Berg J, Ely Study Group. {}. J Shelv. 2019;12:101.",
]


@pytest.mark.parametrize("style", STYLES)
def test_each_common_style_gives_authors_title_and_year(style):
    [reference] = parse_references([style.format(TITLE)])
    assert (reference.title, reference.year) == (TITLE, 2019)
    assert [(name[0], name.split()[-1]) for name in reference.authors] == [("A", "Byron"), ("J", "Berg")]


@pytest.mark.parametrize(
    "title",
    [
        "Growth of E. coli on paper vs. vellum",
        "Do shelves sag?",
        "Death by damp. Losses among older volumes in cellars",
        "The flood of 1966 and the books of Florence",
    ],
)
def test_a_title_may_hold_stops_and_years(title):
    stop = "" if title.endswith("?") else "."
    [reference] = parse_references([f"Byron AM. {title}{stop} J Shelv. 2019;12:101-4."])
    assert (reference.title, reference.year) == (title, 2019)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("title", ["Oak Shelves and Pine Ladders in Use", "Oak Shelves"])
def test_a_title_in_capitalised_words_is_not_taken_for_names(style, title):
    assert parse_references([style.format(title)])[0].title == title


def test_a_body_may_be_the_author():
    [reference] = parse_references([f"World Library Council. (2019). {TITLE}. Ely Press."])
    assert (reference.authors, reference.title) == (("World Library Council",), TITLE)


@pytest.mark.parametrize(
    ("printed", "doi"),
    [
        ("doi:10.1234/shelf.42.", "10.1234/shelf.42"),
        ("(https://doi.org/10.1016/S0140-6736(05)67-1)", "10.1016/S0140-6736(05)67-1"),
        ("doi: 10.1371/journal. pone.0115884. Epub 2019", "10.1371/journal.pone.0115884"),
    ],
)
def test_a_doi_is_whole_and_without_the_punctuation_around_it(printed, doi):
    assert parse_references([f"Byron AM. {TITLE}. J Shelv. {printed}"])[0].doi == doi
