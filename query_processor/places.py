"""Where in a document a word can stand. A field's place is the field's id."""

import numpy as np

from query_processor.arrays import Ints
from query_processor.schema import ABSTRACT, AUTHORS, KEYWORDS, TITLE, Schema

BODY = 0
HEADING = 4_095
"""Every field's id lies between these two."""

BODY_WEIGHT = 1
HEADING_WEIGHT = 2

NAMED = (TITLE.id, AUTHORS.id, KEYWORDS.id, ABSTRACT.id, HEADING)
"""The places that the small bucket knows. It stores a bit for each, in this order."""


def named_bits(places: tuple[int, ...]) -> int:
    return sum(1 << bit for bit, place in enumerate(NAMED) if place in places)


def place_weights(schema: Schema) -> Ints:
    """How much a word counts in each place."""
    weights = np.zeros(HEADING + 1, np.int64)
    weights[[BODY, HEADING, *schema.by_id]] = [BODY_WEIGHT, HEADING_WEIGHT, *(field.weight for field in schema)]
    return weights
