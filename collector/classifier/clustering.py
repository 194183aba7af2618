"""Groups of like documents, for splitting a class whose new parts have no samples yet.

The classifier's vectors are weighted, reduced to their main topics, and grouped by k-means.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from collector.classifier.evidence import Floats
from collector.classifier.features import Sample, features
from query_processor.arrays import Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_WORDS = 5
_MAX_TERMS = 30_000
_TOPICS_PER_CLUSTER = 2
_MAX_TOPICS = 100
_STARTS = 10
_LONE_TERM = 0.1


@dataclass(frozen=True, slots=True)
class Cluster:
    members: tuple[int, ...]
    """Positions among the samples, in order."""
    words: tuple[str, ...]
    """What sets it apart, the most telling first."""


def cluster(samples: Sequence[Sample], count: int) -> list[Cluster]:
    """`count` clusters, the largest first. Some are empty if there are too few samples that differ."""
    if count < 1:
        raise ValueError("there must be at least one cluster")
    clusters = []
    if samples:
        weights, words = _weights(samples)
        groups = _groups(weights, count)
        for group in np.unique(groups):
            inside = groups == group
            clusters.append(Cluster(tuple(np.flatnonzero(inside).tolist()), _telling(weights, inside, words)))
    clusters.sort(key=lambda each: (-len(each.members), each.members))
    return clusters + [Cluster((), ())] * (count - len(clusters))


def _weights(samples: Sequence[Sample]) -> tuple[csr_matrix, list[str]]:
    """A row for each sample and a column for each of the commonest terms, with the word behind each column."""
    from scipy.sparse import csr_matrix, diags

    vectors = []
    shown: dict[int, str] = {}
    for sample in samples:
        vector, words = features(sample.fields, sample.elements)
        vectors.append(vector)
        shown.update(zip(vector.terms.tolist(), words, strict=True))
    terms, columns, spread = np.unique(
        np.concatenate([vector.terms for vector in vectors]), return_inverse=True, return_counts=True
    )
    starts = np.cumsum([0, *(len(vector.terms) for vector in vectors)])
    values = np.concatenate([vector.weights for vector in vectors]).astype(np.float32)
    weights = csr_matrix((values, columns, starts), shape=(len(samples), len(terms)))
    kept = np.argsort(-spread, kind="stable")[:_MAX_TERMS]
    worth = _worth(spread[kept], len(samples))
    return _of_unit_length(weights[:, kept] @ diags(worth)), [shown[term] for term in terms[kept].tolist()]


def _worth(spread: Ints, samples: int) -> Floats:
    """Terms in a fair share of the samples count most. By rarity alone, a few near copies would make a cluster."""
    worth: Floats = np.log((1 + samples) / spread) * np.where(spread > 1, spread**0.25, _LONE_TERM)
    return worth.astype(np.float32)


def _of_unit_length(weights: csr_matrix) -> csr_matrix:
    from sklearn.preprocessing import normalize

    return normalize(weights) if weights.nnz else weights


def _groups(weights: csr_matrix, count: int) -> Ints:
    """A group's number for each row. Rows without terms join the largest, so as not to use up a group."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    worded = weights.getnnz(axis=1) > 0
    groups = np.zeros(len(worded), np.int64)
    if (count := min(count, int(worded.sum()))) > 1:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # rows may be equal
            found = KMeans(count, n_init=_STARTS, random_state=0).fit_predict(_topics(weights[worded], count))
        groups[:] = np.bincount(found).argmax()
        groups[worded] = found
    return groups


def _topics(weights: csr_matrix, count: int) -> Floats:
    """Few dimensions, in which texts on one subject are close even if they share no word."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    dimensions = min(_TOPICS_PER_CLUSTER * count, _MAX_TOPICS, *weights.shape)
    _, _, topics = randomized_svd(weights, dimensions, random_state=0)
    points: Floats = normalize(weights @ topics.T)
    return points


def _telling(weights: csr_matrix, inside: Ints, words: Sequence[str]) -> tuple[str, ...]:
    """The words that weigh more inside than outside, and that many members share."""
    lead = (_mean(weights[inside]) - _mean(weights[~inside])) * np.sqrt(weights[inside].getnnz(axis=0))
    return _readable(words[column] for column in np.argsort(-lead, kind="stable") if lead[column] > 0)


def _mean(rows: csr_matrix) -> Floats:
    mean: Floats = np.asarray(rows.sum(axis=0)).ravel() / max(rows.shape[0], 1)
    return mean


def _readable(words: Iterable[str]) -> tuple[str, ...]:
    """The first few, leaving out numbers, lone characters, and forms of a word that is there already."""
    chosen: list[str] = []
    for word in words:
        is_word = len(word) > 1 and word[0].isalpha()
        if is_word and not any(_overlap(word, other) for other in chosen):
            chosen.append(word)
        if len(chosen) == _WORDS:
            break
    return tuple(chosen)


def _overlap(word: str, other: str) -> bool:
    """In Chinese, a pair of characters that continues another is seldom a word."""
    if len(word) == len(other) == 2:
        return word == other or word[0] == other[1] or word[1] == other[0]
    return word in other or other in word
