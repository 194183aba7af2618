"""Django's settings, all derived from the library's own (docs/settings.md)."""

from pathlib import Path

import mediator
from dlserver.databases import database_settings
from dlserver.home import load_config, make_home, secret_key

DLSERVER = load_config()
make_home(DLSERVER.home)

SECRET_KEY = secret_key(DLSERVER.home)
DATABASES = {"default": database_settings(DLSERVER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LOGGING_CONFIG = None

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    *(f"mediator.{path.parent.name}" for path in sorted(Path(mediator.__file__).parent.glob("*/apps.py"))),
]
