"""The classifier's accuracy, calibration and speed, beside plain multinomial Naive Bayes.

    python benchmarks/classifier.py FOLDER [--per-class N]

FOLDER, or each folder in it, holds train.jsonl.gz and test.jsonl.gz: records with `class`, `text` and maybe `title`.
"""

import argparse
import gzip
import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import TypeVar

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from collector.classifier import Sample, train
from query_processor.analysis.words import units
from query_processor.document import Element, Kind
from query_processor.storage.store import Store

SURE = 0.9
Result = TypeVar("Result")


def read(path: Path, labels: dict[str, int]) -> list[Sample]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [
            Sample(
                labels.setdefault(record["class"], len(labels)),
                {"title": record.get("title")},
                [Element(Kind.SECTION, text=record["text"])],
            )
            for record in map(json.loads, lines)
        ]


def first_of_each_class(samples: Sequence[Sample], most: int) -> list[Sample]:
    seen: Counter[int] = Counter()
    kept = []
    for sample in samples:
        seen[sample.label] += 1
        if seen[sample.label] <= most:
            kept.append(sample)
    return kept


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def report(name: str, answers: Sequence[tuple[int | None, float]], tests: Sequence[Sample]) -> None:
    right = [label == test.label for (label, _), test in zip(answers, tests, strict=True)]
    sure = [is_right for is_right, (_, confidence) in zip(right, answers, strict=True) if confidence >= SURE]
    print(
        f"  {name:<12} accuracy {mean(right):.4f}, mean confidence {mean(chance for _, chance in answers):.3f}, "
        f"{len(sure) / len(right):.1%} given {SURE} or more" + (f", of which {mean(sure):.1%} right" if sure else "")
    )


def plain_terms(sample: Sample) -> list[str]:
    """Words, and pairs of characters where the script has no spaces."""
    found = units(f"{sample.fields['title'] or ''}\n{sample.elements[0].text}")
    return ["".join(unit[at : at + size]) for unit in found for size in (1, 2) for at in range(len(unit) - size + 1)]


def measure_plain(samples: Sequence[Sample], tests: Sequence[Sample]) -> None:
    vectorizer = CountVectorizer(analyzer=plain_terms)
    model = MultinomialNB().fit(vectorizer.fit_transform(samples), [sample.label for sample in samples])
    chances = model.predict_proba(vectorizer.transform(tests))
    labels = model.classes_[np.argmax(chances, axis=1)]
    report("multinomial", list(zip(labels.tolist(), chances.max(axis=1).tolist(), strict=True)), tests)


def measure_ours(samples: Sequence[Sample], tests: Sequence[Sample]) -> None:
    model, training = timed(lambda: train(samples))
    verdicts, classifying = timed(lambda: [model.classify(test.fields, test.elements) for test in tests])
    _, updating = timed(lambda: model.updated(tests[:1], samples[:1]))
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        key, saving = timed(lambda: model.save(store))
        size = store.path(key).stat().st_size
    report("dlserver", [(found.label, found.confidence) if found else (None, 0.0) for found in verdicts], tests)
    print(
        f"  {'':<12} train {training:.1f} s, classify {classifying / len(tests) * 1000:.2f} ms, "
        f"update {updating * 1000:.0f} ms, save {saving * 1000:.0f} ms, {size / 1e6:.1f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--per-class", type=int, metavar="N", help="train on only the first N records of each class")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.rglob("train.jsonl.gz"))
    if not paths:
        parser.error(f"there is no train.jsonl.gz under {arguments.folder}")
    for path in paths:
        labels: dict[str, int] = {}
        samples, tests = read(path, labels), read(path.with_name("test.jsonl.gz"), labels)
        if arguments.per_class:
            samples = first_of_each_class(samples, arguments.per_class)
        print(f"{path.parent.name}: {len(samples):,} samples, {len(tests):,} tests, {len(labels)} classes")
        measure_ours(samples, tests)
        measure_plain(samples, tests)


if __name__ == "__main__":
    main()
