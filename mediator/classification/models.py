from django.db import models


class Classifier(models.Model):
    """One row, from when training is first asked for."""

    key = models.CharField(max_length=80, null=True)


class Lesson(models.Model):
    """A sample that came or went, and that the stored classifier has yet to learn of."""

    id: int
    generation = models.BigIntegerField()
    """The last one that was without this change."""
    added = models.BooleanField()
    label = models.BigIntegerField()
    content = models.TextField()
    """A `collector.tasks.Content`, as JSON."""
    pack = models.CharField(max_length=80, null=True)
