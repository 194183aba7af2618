from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "mediator.jobs"

    def ready(self) -> None:
        from mediator.jobs import relation, statements  # noqa: F401
