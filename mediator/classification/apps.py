from django.apps import AppConfig


class ClassificationConfig(AppConfig):
    name = "mediator.classification"

    def ready(self) -> None:
        from mediator.classification import splitting, statements  # noqa: F401
