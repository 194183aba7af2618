from django.apps import AppConfig


class FilesConfig(AppConfig):
    name = "mediator.files"

    def ready(self) -> None:
        from mediator.files import statements  # noqa: F401
