"""The venue and the publisher, from small print and running heads."""

import pytest

from collector.extractor.imprint import imprint_fields


def found(field, small_print, running_heads=()):
    finding = imprint_fields(list(small_print), list(running_heads), "")[field]
    return finding and finding.value


@pytest.mark.parametrize(
    ("printed", "venue"),
    [
        ("Proceedings of the 31 st Meeting on Shelves, Oslo, 2014.", "Proceedings of the 31st Meeting on Shelves"),
        ("Dusting The Open Shelf Journal, 2016, Volume 10", "The Open Shelf Journal"),
        ("2 Book-Care: An International Journal", "Book-Care: An International Journal"),
        ("271 VOL. 53(4) 2023: 271 - 280", None),
        ("More tables are available at http://dx.doi.org/10.1234/shelf.42", None),
    ],
)
def test_a_venue_is_a_whole_name_and_nothing_else(printed, venue):
    assert found("venue", [printed]) == venue


@pytest.mark.parametrize(
    "small_print",
    [["Oak Publishing Shelf Studies Volume 2016, 7 pages"], ["Oak Publishing Shelf Studies", "Vol. 12, 7 pages"]],
)
def test_a_running_head_that_stands_before_a_volume_is_the_venue(small_print):
    assert found("venue", small_print, ["Counting Books 3", "2 Shelf Studies"]) == "Shelf Studies"


@pytest.mark.parametrize(
    ("printed", "publisher"),
    [
        ("Published by OAK.", "OAK"),
        ("Published by Oakleaf. This is free.", "Oakleaf"),
        ("Published by Univ. Press", "Univ. Press"),
    ],
)
def test_a_publishers_name_ends_with_its_sentence(printed, publisher):
    assert found("publisher", [printed]) == publisher
