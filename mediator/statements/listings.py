"""The relations `nodes` and `storage`."""

from collections.abc import Iterator

from mediator.catalog.models import Segment
from mediator.planner.relations import ListedRow, listing
from mediator.request import Request
from mediator.statements.classes import documents_by_class
from query_processor.schema import Type

_PARTS = ("vocabulary", "big", "rank", "small", "sequential", "columns", "stored")


@listing(
    "nodes",
    {
        "name": Type.TEXT,
        "role": Type.TEXT,
        "state": Type.TEXT,
        "host": Type.TEXT,
        "pid": Type.INTEGER,
        "classes": [Type.TEXT],
        "documents": Type.INTEGER,
        "response_ms": Type.NUMBER,
    },
)
def nodes(request: Request) -> Iterator[ListedRow]:
    layout, documents = request.library.layout(), documents_by_class()
    rows = {
        (member.role, member.name): {"state": member.state, "host": member.host, "pid": member.pid}
        | {"response_ms": member.response_ms and round(member.response_ms, 3)}
        for member in request.library.transport.members()
    }
    for name in layout.nodes:
        rows.setdefault(("node", name), {"state": "down"})
    for (role, name), row in sorted(rows.items(), key=lambda item: (item[0][0] != "node", item[0][1])):
        held = [class_id for class_id, node in layout.node_of.items() if (role, name) == ("node", node)]
        yield row | {
            "name": name,
            "role": role,
            "classes": tuple(sorted(layout.paths[class_id] for class_id in held)) or None,
            "documents": sum(documents.get(class_id, 0) for class_id in held),
        }


@listing(
    "storage",
    dict.fromkeys(("class", "node", "segment", "language"), Type.TEXT)
    | dict.fromkeys(("documents", "deleted", "words", "bytes", *_PARTS), Type.INTEGER),
)
def storage(_: Request) -> Iterator[ListedRow]:
    for segment in Segment.objects.select_related("in_class").order_by("id"):
        yield segment.parts | {
            "class": segment.in_class.path,
            "node": segment.in_class.nodes[0],
            "segment": segment.key,
            "language": segment.language,
            "documents": segment.documents - segment.deleted,
            "deleted": segment.deleted,
            "words": segment.words,
            "bytes": segment.size,
        }
