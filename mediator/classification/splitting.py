"""SPLIT CLASS: by a classifier where the new classes have samples, or else by a clustering, proposed first."""

from collector.tasks import Cluster, Clustered, Train, Trained
from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError
from mediator.catalog.arrivals import with_class, with_guess
from mediator.catalog.change import Change, changing
from mediator.catalog.models import Segment
from mediator.catalog.records import Record, records_with
from mediator.classification.learning import guesses_for, is_sample
from mediator.cluster.transport import outcome
from mediator.planner.expressions import Binder
from mediator.planner.query import bind_path
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result, counted
from mediator.statements.class_tree import existing_class
from query_processor.schema import TITLE

_EXAMPLES = 3
_HOW_TO_ACCEPT = "only proposed: add WITH clustering = true to apply it"


class _ProposedError(Exception):
    """Leaves the change without its commit."""

    def __init__(self, result: Result) -> None:
        self.result = result


@statement(tree.SplitClass)
def split_class(node: tree.SplitClass, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    option = binder.options(node.options, ["clustering"], "SPLIT CLASS").get("clustering")
    is_accepted = option is not None and binder.switch(option)
    try:
        with changing(request) as change:
            source, targets = _classes(node, binder, change)
            records = records_with("in_class", [source])
            if not is_accepted and all(_has_samples(target, change) for target in targets):
                how = _by_classifier(change, records, targets)
            else:
                how = _by_clustering(change, records, targets, is_accepted or request.is_preview or not records)
            left = len(records) - len(change.after)
            rest = [f"{left:,} with no known word stay in '{change.classes.path_of(source)}'"] if left else []
            if not left:
                change.classes.drop([source])
    except _ProposedError as proposed:
        return proposed.result
    return Result.of_write(len(change.after), f"reassigned {counted(len(change.after), 'document')} {how}", *rest)


def _classes(node: tree.SplitClass, binder: Binder, change: Change) -> tuple[int, list[int]]:
    """The leaf whose documents are shared out, and those that take them. Samples below a class made it a parent."""
    classes = change.classes
    path = existing_class(node.path, binder, change)
    source = classes.leaf(path)
    paths = [bind_path(each, binder) for each in node.into]
    inherited = classes.defaults_of(source)
    for each in (each for each in paths if each not in classes):
        made = classes.create(each)  # wherever it stands, its new documents are as closed as those of the source
        classes.set_defaults(made, dict(inherited.items() - classes.defaults_of(made).items()))
    targets = list(dict.fromkeys(map(classes.leaf, paths)))
    if len(targets) < 2 or source in targets:
        advice = f"Name two or more others, such as ('{path}/x', '{path}/y')."
        raise DLSQLError(f"'{path}' cannot be split into these classes", node.into[0].position, advice)
    return source, targets


def _has_samples(class_id: int, change: Change) -> bool:
    return any(is_sample(record, change.classes.nodes) for record in records_with("in_class", [class_id]))


def _by_classifier(change: Change, records: list[Record], targets: list[int]) -> str:
    """By one that knows only these classes, and that is not kept."""
    segments = tuple(segment.entry for segment in Segment.objects.filter(in_class__in=targets).order_by("id"))
    trained = outcome(change.library.transport.submit(Train(segments, change.schema.fields)), Trained)
    for record, guess in zip(records, guesses_for(records, trained.key, change), strict=True):
        if guess:
            change.put(with_guess(record, change, guess), record)
    return f"by the classifier, from {counted(trained.samples, 'sample')}"


def _by_clustering(change: Change, records: list[Record], targets: list[int], is_accepted: bool) -> str:
    """The largest cluster goes to the first class. Whoever accepts it vouches for it, so its documents are samples."""
    task = Cluster(tuple(record.content for record in records), change.schema.fields, len(targets))
    clusters = outcome(change.library.transport.submit(task), Clustered).clusters
    rows = []
    for target, (members, words) in zip(targets, clusters, strict=True):
        path = change.classes.path_of(target)
        for member in members:
            change.put(with_class(records[member], change, path), records[member])
        titles = tuple(str(title) for each in members if (title := records[each].fields.get(TITLE.id)))[:_EXAMPLES]
        rows.append((path, len(members), words or None, titles or None, _HOW_TO_ACCEPT))
    if not is_accepted:
        raise _ProposedError(Result(("class", "documents", "words", "examples", "note"), rows))
    return "by clustering"
