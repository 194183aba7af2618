"""What lies beside the index: a document's file, its references, and where its figures are printed.

No statement gives these, so no access rule has been applied. They are handed out for a row that a SELECT gave to
this reader: of a document, if `may_open` agrees; of an element, always, since a closed document shows none.
"""

from dataclasses import dataclass, field

from collector.extraction import Extraction, Reference, Region
from collector.packs import read_extraction
from mediator.catalog.records import Record, records_with
from mediator.library import current_library
from mediator.planner.rules.access import may_open
from mediator.web.selects import element_id
from mediator.web.visit import Row
from mediator.who import Who
from query_processor.document import Kind
from query_processor.schema import ABSTRACT, FORMAT


@dataclass(frozen=True, slots=True)
class Extras:
    references: tuple[Reference, ...] = ()
    regions: dict[int, Region] = field(default_factory=dict)
    """By element id."""


def opened_record(who: Who, document: Row) -> Record | None:
    """None if the reader may see the document's fields alone."""
    return next(iter(records_with("id", [document["id"]])), None) if may_open(who, document) else None


def extras_of(record: Record) -> Extras:
    if record.slot is None:
        return Extras()
    extraction = read_extraction(current_library().store, record.slot)
    regions = extraction.regions if record.file and record.fields.get(FORMAT.id) == "pdf" else ()
    first = element_id(record.id, _first_number(record, extraction))
    return Extras(extraction.references, {first + region.element: region for region in regions})


def with_pictures(elements: list[Row]) -> list[Row]:
    """Each with `has_picture`."""
    records = records_with("id", {element["document"] for element in elements})
    pictured = {identity for record in records for identity in extras_of(record).regions}
    return [element | {"has_picture": element["id"] in pictured} for element in elements]


def _first_number(record: Record, extraction: Extraction) -> int:
    """The index puts the abstract field first, where the extraction has no element for it."""
    has_element = any(element.kind is Kind.ABSTRACT for element in extraction.elements or ())
    return 2 if ABSTRACT.id in record.fields and not has_element else 1
