import pytest

from collector.imprint import printed_fields
from collector.pages import Block, Page, Reading

PRINTED = {
    "ISBN 978-0-306-40615-7": {"isbn": "9780306406157"},
    "ISBN-10: 0 8044 2957 x": {"isbn": "080442957X"},
    "ISBN (print) 978-0-306-40615-8\nISBN (PDF) 978‐0‐306‐\n40615‐7": {"isbn": "9780306406157"},
    "© 2019 The Society 978-0-306-40615-7/19/06": {"isbn": "9780306406157"},
    "e-ISSN: 0378-5955": {"issn": "0378-5955"},
    "0378-5955/$ - see front matter": {"issn": "0378-5955"},
    "CC BY-NC-ND 4.0": {"licence": "CC BY-NC-ND 4.0"},
    "The authors keep the copyright and release their work under a Creative Commons Attribution 4.0 licence.": {
        "licence": "CC BY 4.0"
    },
    "CC0": {"licence": "CC0 1.0"},
    "This work is licensed under a Creative Com-\nmons Attribution-NonCommercial-\nShareAlike 3.0 Unported License.": {
        "licence": "CC BY-NC-SA 3.0"
    },
    "© Lee. Used under the Creative Commons Attribution License (creativecommons.org/licenses/by/2.0).": {
        "licence": "CC BY 2.0"
    },
    "Technical Report UCB/EECS-2009-28": {"report_number": "UCB/EECS-2009-28"},
    "Institute Working Paper No. 2020.": {"report_number": "2020"},
    "Report number: DOT HS-812": {"report_number": "DOT HS-812"},
}
NOT_ITS_OWN = [
    "ISBN 978-0-306-40615-8, ISSN 0378-5954, ISSN 0000-0000",
    "Telephone 0306406152, in the years 0378-5955",
    "See Lee, Tides, ISBN 978-0-306-40615-7.",
    "We collected a million pictures that their owners had released as CC BY 2.0, and counted the cats in them.",
    "Annual Report 2020",
    "Technical Report 2020",
    "Technical Report 12 shows that it is so.",
]


def printed(*pages):
    return printed_fields(Reading(tuple(Page(n, tuple(map(Block, texts))) for n, texts in enumerate(pages, 1))))


@pytest.mark.parametrize("text", PRINTED)
def test_small_print_is_read(text):
    assert printed([text]) == PRINTED[text]


@pytest.mark.parametrize("text", NOT_ITS_OWN)
def test_wrong_numbers_and_those_of_other_works_are_passed_over(text):
    assert printed([text]) == {}


def test_references_and_later_pages_are_not_read():
    assert printed(["References", "ISSN 0378-5955"]) == printed([], [], ["ISSN 0378-5955"]) == {}


def test_a_book_is_read_as_far_as_the_back_of_its_title_page():
    assert printed([], [], [], ["ISSN 0378-5955"], *[[]] * 30) == {"issn": "0378-5955"}
