"""What a document's terms say for each class, by complement and by multinomial Naive Bayes.

Every class is first scaled to the same mass, so that a large one does not win by having seen more words. The
denominators of both models are then the same for all classes, and so is the likelihood of a term in the classes that
lack it. Scores are taken relative to that, and only the cells that exist need be visited.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from collector.classifier.counts import Counts
from collector.classifier.features import UNIT, Vector
from query_processor.arrays import Ints

Floats = NDArray[np.floating]

# In units of the mean weight of a term in a sample, so that they suit titles and books alike.
_COMPLEMENT_SMOOTHING = 1.5
_MULTINOMIAL_SMOOTHING = 0.3


@dataclass(frozen=True, slots=True)
class Evidence:
    """The first four have an entry for each pair of a term of the document and a class that holds it."""

    terms: Ints
    """Positions in the document's vector."""
    places: Ints
    complement: Floats
    multinomial: Floats
    prior: Floats
    """For each class, the logarithm of its number of samples."""

    def scores(self) -> Floats:
        """Three rows, with a column for each class: complement, multinomial and prior."""
        sums = (np.bincount(self.places, part, len(self.prior)) for part in (self.complement, self.multinomial))
        return np.array([*sums, self.prior])


def weigh(counts: Counts, vector: Vector) -> Evidence:
    """The evidence of a document, given the counts of two classes or more."""
    terms, places, weights = counts.postings(vector.terms)
    masses = np.maximum(counts.masses, 1)
    in_class = weights * (masses.mean() / counts.mean_weight) / masses[places]
    in_all = np.bincount(terms, in_class).astype(float)[terms]
    in_document = vector.weights[terms] / UNIT
    complement = -np.log1p(-in_class / (in_all + _COMPLEMENT_SMOOTHING))
    multinomial = np.log1p(in_class / _MULTINOMIAL_SMOOTHING) * _focus(terms, in_class, in_all, len(masses))
    return Evidence(terms, places, in_document * complement, in_document * multinomial, np.log(counts.samples))


def _focus(terms: Ints, in_class: Floats, in_all: Floats, classes: int) -> Floats:
    """Near 1 for a term that keeps to one class, and 0 for one that is spread evenly: from its smoothed entropy."""
    share = (in_class + 1 / classes) / (in_all + 1)
    share_if_absent = 1 / classes / (in_all + 1)
    absent = classes - np.bincount(terms)[terms]
    entropy = -np.bincount(terms, share * np.log(share))[terms] - absent * share_if_absent * np.log(share_if_absent)
    focus: Floats = np.sqrt(np.maximum(1 - entropy / np.log(classes), 0))
    return focus
