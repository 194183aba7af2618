"""A segment's words: sorted stems with their pointers into the buckets, and the written forms of each.

vocabulary.stems            compressed lines. A stem's line number is its *term*.
vocabulary.documents        packed numbers for each term, like the next three
vocabulary.named            how many documents the small bucket has
vocabulary.sizes.PART       the bytes that it takes in that part of a bucket
vocabulary.form_counts
vocabulary.forms            compressed lines, by term. Each is what follows the start that the form shares
                            with its stem, and
vocabulary.form_cuts        packed numbers: how many characters of the stem come after that start
vocabulary.form_documents   packed numbers for each form
"""

from collections.abc import Callable
from functools import cached_property
from os.path import commonprefix

import numpy as np

from query_processor.arrays import Bytes, Ints, owners, starts_of
from query_processor.storage.compression import compress, decompress, pack_numbers, unpack_numbers
from query_processor.storage.container import Container, Parts

BIG, POSITIONS, RANK, SMALL = "big.postings", "big.positions", "rank.postings", "small.postings"
NAMED_COUNTS = "vocabulary.named"


def pointed_to(part: str, data: Bytes, offsets: Ints) -> Parts:
    """A bucket's part, and the vocabulary's pointers into it."""
    return {part: data[: offsets[-1]].data, f"vocabulary.sizes.{part}": pack_numbers(np.diff(offsets))}


class VocabularyWriter:
    def __init__(self, forms: list[str], stem: Callable[[str], str]) -> None:
        stems = [stem(form) for form in forms]
        order = sorted(range(len(forms)), key=forms.__getitem__)
        order.sort(key=stems.__getitem__)
        terms: dict[str, int] = {}
        self.terms: Ints = np.array([terms.setdefault(stems[given], len(terms)) for given in order], np.int32)
        """The term of each form, by the form's number."""
        self.numbers: Ints = np.argsort(order).astype(np.int32)
        """The number of each form, in the order given."""
        self.stems = list(terms)
        self._endings = [_ending(forms[given], stems[given]) for given in order]

    def finish(self, documents: Ints, form_documents: Ints) -> Parts:
        return {
            "vocabulary.stems": _pack_lines(self.stems),
            "vocabulary.documents": pack_numbers(documents),
            "vocabulary.form_counts": pack_numbers(np.bincount(self.terms)),
            "vocabulary.forms": _pack_lines([ending for _, ending in self._endings]),
            "vocabulary.form_cuts": pack_numbers([cut for cut, _ in self._endings]),
            "vocabulary.form_documents": pack_numbers(form_documents),
        }


def _ending(form: str, stem: str) -> tuple[int, str]:
    shared = len(stem if form.startswith(stem) else commonprefix((form, stem)))  # noqa: RUF071
    return len(stem) - shared, form[shared:]


def _pack_lines(lines: list[str]) -> bytes:
    return compress("\n".join([*lines, ""]).encode())


class Vocabulary:
    def __init__(self, container: Container) -> None:
        self._container = container

    def stems(self) -> list[str]:
        return self._lines("vocabulary.stems")

    def forms(self) -> list[str]:
        stems, cuts = self.stems(), self._numbers("vocabulary.form_cuts").tolist()
        described = zip(self.form_terms.tolist(), cuts, self._lines("vocabulary.forms"), strict=True)
        return [stems[term][: -cut or None] + ending for term, cut, ending in described]

    @cached_property
    def form_terms(self) -> Ints:
        return owners(self._numbers("vocabulary.form_counts"))

    def documents(self) -> Ints:
        return self._numbers("vocabulary.documents")

    def form_documents(self) -> Ints:
        return self._numbers("vocabulary.form_documents")

    def named(self) -> Ints:
        return self._numbers(NAMED_COUNTS)

    def addresses(self, part: str) -> Ints:
        """Where each term's entry in a bucket's part lies in memory."""
        return self._container.address(part) + starts_of(self._numbers(f"vocabulary.sizes.{part}"))[:-1]

    def _numbers(self, name: str) -> Ints:
        return unpack_numbers(self._container[name])

    def _lines(self, name: str) -> list[str]:
        return decompress(self._container[name]).decode().split("\n")[:-1]
