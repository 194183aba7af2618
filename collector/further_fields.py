"""The fields that the extractor does not look for: those that a library is offered, and its manager's own."""

from dataclasses import replace

from collector.extraction import Extraction
from collector.extractor.findings import DECLARED, LABELLED
from collector.imprint import printed_fields
from collector.licences import creative_commons
from collector.pages import Reading
from collector.values import BadValueError, coerce
from query_processor.schema import BUILT_IN_FIELDS, OFFERED_FIELDS, Field, Schema, Value

_OFFERED = {field.name: field for field in OFFERED_FIELDS}
_KNOWN = {field.name for field in BUILT_IN_FIELDS} | _OFFERED.keys()


def own_fields(schema: Schema) -> tuple[str, ...]:
    return tuple(field.name for field in schema if field.writable and field.name not in _KNOWN)


def with_further_fields(extraction: Extraction, reading: Reading, schema: Schema) -> Extraction:
    """Offered fields are given whether or not `schema` has them, and in its types where it does."""
    wanted = _OFFERED | {
        name: schema.by_name[name] for name in (*_OFFERED, *own_fields(schema)) if name in schema.by_name
    }
    declared = {name: value for name, value in reading.embedded.items() if name in wanted}
    if licence := creative_commons(str(declared.get("rights", ""))):
        declared.setdefault("licence", licence)
    fields = {name: value for name, value in extraction.fields.items() if name not in wanted}
    confidence = {name: value for name, value in extraction.confidence.items() if name not in wanted}
    warnings = list(extraction.warnings)
    for name, value in (printed_fields(reading) | declared).items():
        try:
            if (fitted := _fitted(wanted[name], value)) is not None:
                fields[name], confidence[name] = fitted, DECLARED if name in declared else LABELLED
        except BadValueError as error:
            warnings.append(f"a value was left out. {error}")
    return replace(extraction, fields=fields, confidence=confidence, warnings=tuple(warnings))


def _fitted(field: Field, value: Value) -> Value:
    """A field that takes one value gets the first. An own field's lone text may be a list with semicolons."""
    if isinstance(value, tuple) and (not field.multiple or (len(value) == 1 and field.name not in _OFFERED)):
        value = value[0]
    return coerce(field, value)
