from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "mediator.catalog"
