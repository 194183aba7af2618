"""For a load balancer or a monitor."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from dlsql_grammar.errors import DLSQLError
from mediator.execute import execute
from mediator.web.selects import select
from mediator.who import ANONYMOUS

_READS_THE_CATALOG = select(["name"], "fields", limit=1)


@require_safe
def health(_: HttpRequest) -> JsonResponse:
    """Whether the catalog answers, and the index that it names can be opened."""
    try:
        execute(_READS_THE_CATALOG, ANONYMOUS)
    except DLSQLError:
        return JsonResponse({"status": "unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
