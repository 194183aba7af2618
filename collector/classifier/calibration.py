"""From scores to confidences.

Naive Bayes takes words to be independent, so its own probabilities are far too sure. Here a softmax is taken over a
blend of its scores, and the blend is fitted to samples that the counts did not include.
"""

from dataclasses import astuple, dataclass

import numpy as np

from collector.classifier.evidence import Floats
from query_processor.arrays import Ints

_STIFFNESS = 2.0
"""How firmly a fit is held to the default blend. It tells only when the samples are few."""


@dataclass(frozen=True, slots=True)
class Blend:
    """The weight of each row of scores."""

    complement: float = 3.0
    multinomial: float = 1.0
    prior: float = 0.5

    def of(self, scores: Floats) -> Floats:
        blended: Floats = np.array([self.complement, self.multinomial, self.prior]) @ scores
        return blended


def confidences(blended: Floats, samples: int) -> Floats:
    """Each class's chance of being right. As in Laplace's rule of succession, few samples never give certainty."""
    doubt = len(blended) / (samples + len(blended))
    return (1 - doubt) * np.exp(_log_softmax(blended)) + doubt / len(blended)


def fit(scores: Floats, truths: Ints) -> Blend:
    """The blend that makes the true classes likeliest, given each held-out sample's scores and its class's place."""
    from scipy.optimize import minimize

    samples = np.arange(len(truths))
    default = np.log(astuple(Blend()))
    true_scores = scores[samples, :, truths].sum(axis=0)

    def loss_and_slope(logarithms: Floats) -> tuple[float, Floats]:
        weights, shift = np.exp(logarithms), logarithms - default
        chances = _log_softmax(weights @ scores)
        expected_scores = np.einsum("sc,src->r", np.exp(chances), scores)
        loss = _STIFFNESS * shift @ shift / 2 - chances[samples, truths].sum()
        return loss, _STIFFNESS * shift + weights * (expected_scores - true_scores)

    # The prior never counts for more than Bayes' rule gives it.
    found = minimize(loss_and_slope, default, jac=True, bounds=[(-5, 5), (-5, 5), (-5, 0)])
    return Blend(*np.exp(found.x).tolist())


def _log_softmax(blended: Floats) -> Floats:
    shifted = blended - blended.max(axis=-1, keepdims=True)
    logarithms: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms
