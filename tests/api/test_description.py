import re

import urllib3
from lxml import html

from mediator.api.urls import urlpatterns
from mediator.api.views.description import openapi


def test_the_document_has_every_address_with_its_methods(served):
    """That the answers are as it says is checked in every call of every test."""
    routes = [str(each.pattern).removeprefix("v1") for each in urlpatterns if str(each.pattern).startswith("v1/")]
    real = {}
    for route in set(routes) - {"/"}:
        allowed = served.call("DELETE", re.sub("<.*?>", "1", route[1:]), status=405).headers["Allow"]
        real[re.sub(r"<\w+:(\w+)>", r"{\1}", route)] = set(allowed.lower().split(", ")) - {"head"}
    assert real == {path: set(operations) for path, operations in openapi()["paths"].items()}


def test_the_document_has_every_option_of_an_upload(served):
    told = served.upload([], "unheard_of=1", status=400)["error"]["suggestion"]
    names = [each["name"] for each in openapi()["paths"]["/uploads"]["post"]["parameters"]]
    assert told == f"It takes {', '.join(names)}."


def test_the_page_shows_every_operation_and_loads_nothing_from_elsewhere(served):
    page = html.fromstring(urllib3.request("GET", f"{served.url}/api/v1").data)
    operations = [each for path in openapi()["paths"].values() for each in path.values()]
    assert {each["operationId"] for each in operations} <= set(page.xpath("//@id"))
    for link in set(page.xpath("//@href | //@src")):
        assert link.startswith(("/", "#")) and not link.startswith("//")
        assert link[1:] in page.xpath("//@id") or urllib3.request("GET", served.url + link).status == 200
