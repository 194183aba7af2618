"""Copying a whole catalog between SQLite and PostgreSQL: the tables of every app, and their sequences."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

_PARAMETERS = 999
"""In one statement. Every SQLite takes this many."""


def catalog_models() -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def copy_catalog(source: BaseDatabaseWrapper) -> None:
    """Replace what the default database holds, in one transaction. Foreign keys are checked at its end."""
    models = catalog_models()
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            for statement, values in _insertions(model, source):
                cursor.execute(statement, values)
            if (key := model._meta.auto_field) and (last := _last_id(source, model._meta.db_table, str(key.column))):
                _set_last_id(model._meta.db_table, str(key.column), last)


def _insertions(model: type[Model], source: BaseDatabaseWrapper) -> Iterator[tuple[str, list[Any]]]:
    """Not `bulk_create`, which would stamp the rows' automatic dates anew."""
    fields, quoted = [each for each in model._meta.local_concrete_fields if not each.generated], source.ops.quote_name
    columns = ", ".join(quoted(str(field.column)) for field in fields)
    start, marks = f"INSERT INTO {quoted(model._meta.db_table)} ({columns})", f"({', '.join(['%s'] * len(fields))})"
    query = model._base_manager.order_by().values_list(*(field.attname for field in fields)).query
    rows = query.get_compiler(connection=source).results_iter(chunked_fetch=True, chunk_size=500)
    target = transaction.get_connection()
    while batch := list(islice(rows, max(1, _PARAMETERS // len(fields)))):
        values = [
            field.get_db_prep_save(each, target) for row in batch for field, each in zip(fields, row, strict=True)
        ]
        yield f"{start} VALUES {', '.join([marks] * len(batch))}", values


def _last_id(source: BaseDatabaseWrapper, table: str, column: str) -> int | None:
    """The last one given out, whose row may be gone: an id is never used twice."""
    quoted = source.ops.quote_name
    with source.cursor() as cursor:
        if source.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [quoted(table), column])
        (given,) = cursor.fetchone()
        cursor.execute(f"SELECT max({quoted(column)}) FROM {quoted(table)}")
        (highest,) = cursor.fetchone()
    return max(given or 0, highest or 0) or None


def _set_last_id(table: str, column: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            quoted = connection.ops.quote_name(table)
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [quoted, column, last])
