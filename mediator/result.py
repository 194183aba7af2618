"""What a statement gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Result:
    columns: tuple[str, ...]
    rows: Sequence[tuple[Any, ...]]
    """Values are None, text, numbers, truth values, or tuples for a list field."""
    partial: bool = False
    """Whether rows are missing, as when a cap cut them off."""
    elapsed_ms: float = 0.0
    refused: int = 0
    """How many files or records were left out, where the rest went through."""
    message: str = ""
    """What a write did. Its one row says the same, after the number of documents."""
    job: int | None = None
    """The job that was queued to do the work, for a remote caller."""

    @classmethod
    def of_write(cls, documents: int, *messages: str) -> "Result":
        message = "; ".join(messages)
        return cls(("documents", "message"), [(documents, message)], message=message)

    def as_json(self) -> dict[str, object]:
        return {"columns": self.columns, "rows": self.rows, "partial": self.partial, "elapsed_ms": self.elapsed_ms}

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
