from django.db import models


class Entry(models.Model):
    """One write. It holds what it takes to reverse it, except for the documents that it revised."""

    id: int
    undoes_id: int | None
    at = models.DateTimeField(auto_now_add=True)
    who = models.TextField()
    by_manager = models.BooleanField(default=False)
    statement = models.TextField()
    job = models.BigIntegerField(null=True, unique=True)
    documents = models.BigIntegerField(default=0)
    added = models.JSONField(default=list)
    """The documents that it brought in, as ranges of ids: [first, last]."""
    classes = models.JSONField(default=dict)
    fields = models.JSONField(default=dict)
    """Both by id: [before, after]."""
    kind = models.TextField(null=True)
    data = models.JSONField(null=True)
    """For a write that another app logged: its undoer, and what that needs."""
    store_keys = models.JSONField(default=list)
    """Of the files and extractions that undoing it would bring back."""
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    is_undone = models.BooleanField(default=False)
    is_final = models.BooleanField(default=False)
    """Whether it can no longer be undone, or never could."""


class Revision(models.Model):
    """A document that a write changed or deleted. Records are JSON."""

    entry_id: int
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    document = models.BigIntegerField(db_index=True)
    before = models.TextField()
    after = models.TextField(null=True)


class Tombstone(models.Model):
    """What is left at the URL of a deleted document."""

    id = models.BigIntegerField(primary_key=True)
    title = models.TextField(null=True)
    access = models.TextField()
    removed = models.TextField()
