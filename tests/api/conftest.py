from tests.api.serving import served, shelf  # noqa: F401
