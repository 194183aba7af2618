"""Naive Bayes: a class for each document that comes without one.

document → terms (`features`) → sums by class (`counts`) → scores (`evidence`) → confidences (`calibration`)
"""

from collector.classifier.features import Sample
from collector.classifier.model import Classifier, Verdict
from collector.classifier.training import TooFewClassesError, train

__all__ = ["Classifier", "Sample", "TooFewClassesError", "Verdict", "train"]
