"""The API's description: as OpenAPI, and as a page that is made from it."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mediator.api.endpoints import json_response
from mediator.who import Who

_SOURCE = Path(__file__).parents[1] / "static" / "api" / "openapi.yaml"


@cache
def openapi() -> dict[str, Any]:
    document: dict[str, Any] = yaml.safe_load(_SOURCE.read_bytes())
    return document


def as_json(_: HttpRequest, __: Who) -> HttpResponse:
    return json_response(openapi())


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    document = _inlined(openapi())
    return render(request, "api/description.html", {"api": document, "origin": request.build_absolute_uri("/")[:-1]})


def _inlined(node: Any) -> Any:
    """With each reference replaced by what it refers to, which keeps its name as `title`."""
    if isinstance(node, list):
        return list(map(_inlined, node))
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        *_, kind, name = node["$ref"].split("/")
        return {"title": name} | _inlined(openapi()["components"][kind][name])
    return {key: _inlined(value) for key, value in node.items()}
