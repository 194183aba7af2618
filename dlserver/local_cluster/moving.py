"""Moving the catalog to the cluster and back, so that at no moment can both copies be used.

SQLite's tables are set aside in the transaction that reads them. A process that still has the old settings then
gets an error for every read and write, until the catalog comes back into the same file.
"""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, Error, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler
from msgspec.structs import replace

from dlserver.databases import database_settings
from dlserver.home import SetupError
from dlserver.local_cluster.copying import catalog_models, copy_catalog
from dlserver.opening import upgrade_catalog
from mediator.catalog.locks import WRITING, locked
from mediator.config import Config

_ASIDE = "moved_to_cluster_"


@contextmanager
def catalog_of(config: Config) -> Iterator[BaseDatabaseWrapper]:
    """Make this Django's default database for a while, so that locks and migrations work on it as they are."""
    usual = connections[DEFAULT_DB_ALIAS]
    database = ConnectionHandler({DEFAULT_DB_ALIAS: database_settings(config)})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = database
    try:
        yield database
    except (Error, sqlite3.Error) as error:
        raise SetupError(f"the catalog cannot be used: {str(error).strip().splitlines()[0]}") from error
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
        database.close()


def is_set_aside(embedded: Config) -> bool:
    with catalog_of(embedded) as database:
        return any(table.startswith(_ASIDE) for table in database.introspection.table_names())


def move_to_cluster(embedded: Config, cluster: Config) -> None:
    with catalog_of(cluster):
        upgrade_catalog()
    with catalog_of(embedded) as source:
        upgrade_catalog()
        with locked(WRITING), transaction.atomic(), source.cursor() as cursor:  # which keeps out sign-ins and jobs too
            with catalog_of(cluster):
                copy_catalog(source)
            for table in (model._meta.db_table for model in catalog_models()):
                cursor.execute(f'ALTER TABLE "{table}" RENAME TO "{_ASIDE}{table}"')


def move_back(cluster: Config, embedded: Config, commit: Callable[[], None]) -> None:
    """Nobody else can reach the cluster's catalog. The copy is made apart, so that it is never seen half full."""
    with tempfile.TemporaryDirectory(prefix="catalog-draft-", dir=embedded.home) as folder:
        draft = replace(embedded, home=Path(folder), database_url="")
        with catalog_of(cluster) as source:
            upgrade_catalog()
            with transaction.atomic(), catalog_of(draft) as copy:
                upgrade_catalog()
                copy_catalog(source)
                commit()
                with closing(sqlite3.connect(database_settings(embedded)["NAME"], timeout=60)) as catalog:
                    copy.connection.backup(catalog)
