"""A document's URL never goes blank: once it is deleted, a tombstone says so."""

from mediator.catalog.arrivals import now
from mediator.catalog.change import Change
from mediator.catalog.records import batches, insert_rows
from mediator.history.models import Tombstone
from mediator.planner.rules.access import may_see
from mediator.registry import ON_COMMIT
from mediator.who import Who
from query_processor.schema import TITLE


def tombstone(document: int, who: Who) -> Tombstone | None:
    """Someone who could not see the document learns nothing of it, not even that it was there."""
    found = Tombstone.objects.filter(id=document).first() if document < 2**63 else None
    return found if found and may_see(who, {"access": found.access}) else None


def _keep_in_step(change: Change) -> None:
    if change.undoes:
        for ids in batches(change.after.keys() - change.before.keys(), 10_000):
            Tombstone.objects.filter(id__in=ids).delete()
    gone = (record for record in change.before.values() if record.id not in change.after and not record.held)
    rows = ((record.id, record.fields.get(TITLE.id), record.attributes["access"], now()) for record in gone)
    insert_rows("history_tombstone", ("id", "title", "access", "removed"), rows)


ON_COMMIT.append(_keep_in_step)
