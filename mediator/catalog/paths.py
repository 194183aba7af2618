"""Class paths. `Science/Computing` keeps its spelling, and is the same class as `science/computing`."""

import unicodedata

from collector.values import BadValueError

UNCLASSIFIED = "unclassified"
GENERAL = "general"
MAX_DEPTH = 16
MAX_LENGTH = 500


def class_path(text: str) -> str:
    """Without stray spaces and slashes."""
    names = [name for part in unicodedata.normalize("NFC", text).split("/") if (name := " ".join(part.split()))]
    path = "/".join(names)
    if not names:
        raise BadValueError("a class needs a name, such as 'science/computing'")
    if len(names) > MAX_DEPTH or len(path) > MAX_LENGTH:
        raise BadValueError(f"a class path has at most {MAX_DEPTH} levels and {MAX_LENGTH} characters")
    if "." in names or ".." in names or any(unicodedata.category(character) == "Cc" for character in path):
        raise BadValueError(f"{path!r} cannot be a class: no name may be . or .., or hold a control character")
    return path


def folded(path: str) -> str:
    return path.casefold()


def parent_of(path: str) -> str:
    """Empty for a class at the top."""
    return path.rpartition("/")[0]


def ancestors(path: str) -> list[str]:
    """From the top down, ending with the path itself."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(1, len(names) + 1)]


def is_unclassified(path: str) -> bool:
    return folded(path) in (UNCLASSIFIED, f"{UNCLASSIFIED}/{GENERAL}")
