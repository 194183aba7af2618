from django.apps import AppConfig


class HistoryConfig(AppConfig):
    name = "mediator.history"

    def ready(self) -> None:
        from mediator.history import log, preview, tombstones, undo  # noqa: F401
