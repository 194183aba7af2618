from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "mediator.api"

    def ready(self) -> None:
        from mediator.api import uploads  # noqa: F401
