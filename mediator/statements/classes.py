"""CREATE CLASS, and the relation `classes`."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import F, Sum

from dlsql_grammar import tree
from mediator.catalog.change import changing
from mediator.catalog.models import Segment
from mediator.catalog.paths import ancestors
from mediator.errors import ConflictError
from mediator.planner.expressions import Binder
from mediator.planner.query import bind_path
from mediator.planner.relations import ListedRow, listing
from mediator.planner.select import Selection
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result
from query_processor.query.ordering import sort_key
from query_processor.schema import Type

_COUNT_BY_CLASS = tree.Select(
    (tree.Item(tree.Column("class")), tree.Item(tree.Call("count"))), group_by=(tree.Column("class"),)
)


@statement(tree.CreateClass)
def create_class(node: tree.CreateClass, request: Request) -> Result:
    path = bind_path(node.path, Binder({}, request.parameters))
    with changing(request.library) as change:
        if path not in change.classes:
            created = change.classes.paths[change.classes.create(path)]
            return Result.of_write(0, f"created class '{created}'", *change.classes.notes)
    if not node.if_not_exists:
        raise ConflictError(f"class '{path}' exists already", node.path.position, "Add IF NOT EXISTS to allow that.")
    return Result.of_write(0, f"class '{path}' exists already")


def documents_by_class() -> dict[int, int]:
    """From the catalog, so that a manager has them while nodes are down."""
    return dict(Segment.objects.values_list("in_class").annotate(live=Sum(F("documents") - F("deleted"))))


@listing(
    "classes",
    {
        "path": Type.TEXT,
        "documents": Type.INTEGER,
        "name": Type.TEXT,
        "parent": Type.TEXT,
        "subclasses": Type.INTEGER,
        "node": Type.TEXT,
    },
    is_public=True,
)
def classes(request: Request) -> Iterator[ListedRow]:
    """`documents` counts those in a class and below it, as far as the reader may see them."""
    layout = request.library.layout()
    if request.who.is_manager:
        own = [(layout.paths.get(class_id, ""), count) for class_id, count in documents_by_class().items()]
    else:
        own = list(Selection(request, layout).result(_COUNT_BY_CLASS).rows)
    documents: Counter[str] = Counter()
    for path, count in own:
        documents.update(dict.fromkeys(ancestors(path), count))
    subclasses = Counter(path.rpartition("/")[0] for path in layout.paths.values())
    for class_id, path in sorted(layout.paths.items(), key=lambda item: sort_key(tuple(item[1].split("/")))):
        parent, _, name = path.rpartition("/")
        counts = {"documents": documents[path], "subclasses": subclasses[path]}
        yield {"path": path, "name": name, "parent": parent or None, "node": layout.node_of.get(class_id), **counts}
