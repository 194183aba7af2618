"""Opening the library in this process: setting Django up, and creating or upgrading the catalog."""

import os
import resource
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dlserver.home import SetupError

if TYPE_CHECKING:
    from mediator.library import Library


def allow_many_open_files() -> None:
    """Each mapped segment holds a file descriptor."""
    with suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))


def set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "dlserver.settings"
    django.setup()


def open_library() -> "Library":
    set_up_django()
    from django.db import Error

    from mediator.catalog.publishing import spread_classes
    from mediator.catalog.sweep import claim_store
    from mediator.library import current_library

    library = current_library()
    try:
        upgrade_catalog()
        claim_store(library)
        if not library.config.broker_url:
            spread_classes(library)
    except Error as error:
        is_local_cluster = (library.config.home / "cluster" / "postgres" / "files").exists()
        advice = ". If its cluster has stopped, run `dlserver cluster up`." if is_local_cluster else ""
        raise SetupError(f"cannot open the library's catalog: {str(error).strip().splitlines()[0]}{advice}") from None
    except OSError as error:
        raise SetupError(f"cannot use the library's files: {error}") from None
    return library


def upgrade_catalog() -> None:
    """Asking Django whether there is anything to do takes longer than a query, so the names are compared first."""
    from django.core.management import call_command
    from django.db import connection

    from mediator.catalog.locks import locked
    from mediator.catalog.models import State

    shipped = _shipped_migrations()
    apps = {app for app, _ in shipped}
    applied = {(app, name) for app, name in _applied_migrations() if app in apps}
    if applied - shipped:
        raise SetupError("this library was written by a newer dlserver, and is left untouched. Upgrade to open it.")
    if applied == shipped:
        return
    with locked("upgrading"):
        if applied:
            print("Upgrading the library's catalog.", file=sys.stderr)
        if connection.vendor == "sqlite":
            connection.cursor().execute("PRAGMA journal_mode = WAL")
        call_command("migrate", verbosity=0, skip_checks=True)
        State.get()


def _shipped_migrations() -> set[tuple[str, str]]:
    from django.apps import apps

    return {
        (app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob("migrations/0*.py")
    }


def _applied_migrations() -> list[tuple[str, str]]:
    from django.db import connection

    if "django_migrations" not in connection.introspection.table_names():
        return []
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return list(cursor.fetchall())
