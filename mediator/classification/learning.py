"""Keeping the classifier in step with the documents whose class a person gave.

A write only notes its samples as lessons. They are learnt, all at once, when the classifier is next needed.
"""

from collections.abc import Iterator

import msgspec
from django.db import transaction

from collector.tasks import Content, Learn, Train, Trained
from mediator.catalog.change import Change
from mediator.catalog.locks import WRITING, locked
from mediator.catalog.models import State
from mediator.catalog.paths import is_unclassified
from mediator.catalog.records import Record
from mediator.classification.models import Classifier, Lesson
from mediator.cluster.transport import outcome
from mediator.library import Library
from mediator.registry import CLASSIFIERS, FILES_IN_USE, ON_COMMIT
from query_processor.schema import CLASS_CONFIDENCE

_LEARNING = "learning"
_LESSONS_AT_A_TIME = 5_000
_LIGHT_LESSONS = 20


def is_sample(record: Record, change: Change) -> bool:
    """The classifier never learns from its own guesses."""
    return CLASS_CONFIDENCE.id not in record.fields and not is_unclassified(change.classes.paths[record.class_id])


def train(library: Library) -> Trained:
    with locked(_LEARNING):
        with locked(WRITING):  # from here on, writes leave lessons
            Classifier.objects.get_or_create(pk=1)
            generation, layout = State.get().generation, library.layout()
        segments = layout.snapshot.manifest.segments
        labelled = tuple(entry for entry in segments if not is_unclassified(layout.paths[entry.class_id]))
        trained = outcome(library.transport.submit(Train(labelled, layout.schema.fields)), Trained)
        with transaction.atomic():
            Classifier.objects.update(key=trained.key)
            Lesson.objects.filter(generation__lt=generation).delete()
    return trained


def up_to_date_classifier(library: Library) -> str | None:
    if _stored_key() is None or not Lesson.objects.exists():
        return _stored_key()
    with locked(_LEARNING):
        while (key := _stored_key()) and (lessons := list(Lesson.objects.order_by("id")[:_LESSONS_AT_A_TIME])):
            added, removed = (tuple(_sample(each) for each in lessons if each.added == sign) for sign in (True, False))
            task = Learn(key, added, removed, library.layout().schema.fields)
            learnt = outcome(library.transport.submit(task, light=len(lessons) <= _LIGHT_LESSONS), Trained)
            with transaction.atomic():
                Classifier.objects.update(key=learnt.key)
                Lesson.objects.filter(id__lte=lessons[-1].id).delete()
    return key


def _stored_key() -> str | None:
    return Classifier.objects.values_list("key", flat=True).first()


def _sample(lesson: Lesson) -> tuple[int, Content]:
    return lesson.label, msgspec.json.decode(lesson.content, type=Content)


def _note_lessons(change: Change) -> None:
    if Classifier.objects.exists():
        lessons = (
            Lesson(
                generation=change.state.generation,
                added=added,
                label=record.class_id,
                content=msgspec.json.encode(record.content).decode(),
                pack=record.slot and record.slot.pack,
            )
            for added, records in ((False, change.before), (True, change.after))
            for record in records.values()
            if not record.held and is_sample(record, change) and change.is_indexed_anew(record.id)
        )
        Lesson.objects.bulk_create(lessons, batch_size=2_000)


def _files_in_use() -> Iterator[str]:
    yield from filter(None, [_stored_key(), *Lesson.objects.values_list("pack", flat=True).distinct()])


CLASSIFIERS.append(up_to_date_classifier)
ON_COMMIT.append(_note_lessons)
FILES_IN_USE.append(_files_in_use)
