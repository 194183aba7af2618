"""What a search for one field comes back with."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from collector.extractor.passages import Passage

T_co = TypeVar("T_co", covariant=True)

DECLARED = 0.99
"""A publisher's record says so, or the file's metadata and its text agree."""
LABELLED = 0.92
"""The text says what it is: "Abstract", "Published", a title's markup."""
LIKELY = 0.8
"""Place and type point to it, and nothing competes."""
GUESSED = 0.5
"""The best of several weak candidates."""


@dataclass(frozen=True, slots=True)
class Finding(Generic[T_co]):
    value: T_co
    confidence: float
    passages: tuple[Passage, ...] = ()
    """Where it is printed."""
