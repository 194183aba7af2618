"""The site as a WSGI application. Importing this opens the library, and creates or upgrades its catalog."""

from django.core.handlers.wsgi import WSGIHandler

from dlserver.opening import open_library

open_library()
application = WSGIHandler()
