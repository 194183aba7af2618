"""Shaping the class tree. Segments do not name their class, so none of this rewrites one."""

from msgspec.structs import replace

from collector.extraction import UnreadableFileError
from dlsql_grammar import tree
from dlsql_grammar.errors import DLSQLError, did_you_mean
from mediator.catalog.change import Change, changing
from mediator.catalog.paths import class_path, folded
from mediator.catalog.records import records_with
from mediator.catalog.values import attribute_value, checked, writable_columns
from mediator.errors import ConflictError, NotFoundError
from mediator.local_files import bind_file
from mediator.planner.expressions import Binder
from mediator.planner.query import bind_path
from mediator.registry import statement
from mediator.request import Request
from mediator.result import Result, counted
from query_processor.segment.overlays import ATTRIBUTES


@statement(tree.CreateClass)
def create_class(node: tree.CreateClass, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    path = bind_path(node.path, binder)
    with changing(request) as change:
        if path in change.classes:
            if node.if_not_exists:
                return Result.of_write(0, f"class '{path}' exists already")
            raise ConflictError(
                f"class '{path}' exists already", node.path.position, "Add IF NOT EXISTS to allow that."
            )
        class_id = change.classes.create(path)
        _set_defaults(change, class_id, node.options, binder)
    return Result.of_write(0, f"created class '{change.classes.path_of(class_id)}'", *change.classes.notes)


@statement(tree.AlterClass)
def alter_class(node: tree.AlterClass, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    with changing(request) as change:
        path = existing_class(node.path, binder, change)
        _set_defaults(change, change.classes.id_of(path), node.options, binder)
    return Result.of_write(0, f"set the defaults of '{path}' for new documents", "UPDATE changes those that it has")


@statement(tree.RenameClass)
def rename_class(node: tree.RenameClass, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    with changing(request) as change:
        path, new_path = existing_class(node.path, binder, change), bind_path(node.new_path, binder)
        if folded(new_path) != folded(path):
            _check_apart(path, new_path, node.new_path)
            if new_path in change.classes:
                raise ConflictError(f"class '{new_path}' exists", node.new_path.position, "MERGE CLASS joins two.")
        moved = change.classes.id_of(path)
        class_id = change.classes.id_of(path)
        inherited = change.classes.defaults_of(class_id)
        change.classes.move(path, new_path)
        if differing := sorted({name for name, _ in inherited.items() ^ change.classes.defaults_of(class_id).items()}):
            change.classes.notes.append(f"its new documents get another {' and '.join(differing)} there")
    return Result.of_write(0, f"class '{path}' is now '{change.classes.path_of(moved)}'", *change.classes.notes)


@statement(tree.MergeClass)
def merge_class(node: tree.MergeClass, request: Request) -> Result:
    """Its subclasses go below the other, where those of one name merge in turn."""
    binder = Binder({}, request.parameters)
    with changing(request) as change:
        classes = change.classes
        path, into = existing_class(node.path, binder, change), existing_class(node.into, binder, change)
        _check_apart(path, into, node.into)
        dropped = classes.drop(classes.subtree(path))
        places = {
            each: class_path("/".join([into, *old.path.split("/")[path.count("/") + 1 :]]))
            for each, old in dropped.items()
        }
        for class_id, place in places.items():
            if place not in classes:
                classes.set_defaults(classes.create(place), dropped[class_id].defaults)
        for record in records_with("in_class", dropped):
            change.put(replace(record, class_id=classes.leaf(places[record.class_id])), record)
    moved = counted(len(change.after), "document")
    return Result.of_write(len(change.after), f"merged '{path}' into '{into}', moving {moved}", *classes.notes)


@statement(tree.DropClass)
def drop_class(node: tree.DropClass, request: Request) -> Result:
    binder = Binder({}, request.parameters)
    with changing(request) as change:
        if node.if_exists and (path := bind_path(node.path, binder)) not in change.classes:
            return Result.of_write(0, f"there is no class '{path}'")
        path = existing_class(node.path, binder, change)
        dropped = change.classes.drop(change.classes.subtree(path))
        records = records_with("in_class", dropped)
        held = f"{counted(len(records), 'document')} and {counted(len(dropped) - 1, 'subclass', 'subclasses')}"
        if not node.cascade and (records or len(dropped) > 1):
            advice = "CASCADE deletes them with it, and MERGE CLASS moves them."
            raise ConflictError(f"class '{path}' has {held}", node.path.position, advice)
        for record in records:
            change.remove(record)
    return Result.of_write(len(records), f"dropped class '{path}'" + (f", with {held}" if node.cascade else ""))


@statement(tree.ImportClasses)
def import_classes(node: tree.ImportClasses, request: Request) -> Result:
    from collector.schemes import MAX_BYTES, read_scheme

    binder = Binder({}, request.parameters)
    file, top = bind_file(node.path, binder, request), bind_path(node.into, binder) if node.into else ""
    try:
        with file.open("rb") as scheme:
            paths = [class_path(f"{top}/{path}") for path in read_scheme(scheme.read(MAX_BYTES + 1))]
    except UnreadableFileError as error:
        raise DLSQLError(f"{binder.text(node.path)}: {error}", node.path.position) from None
    with changing(request) as change:
        for path in paths:
            change.classes.create(path)
    made = len(change.classes.nodes) - len(change.classes.saved)
    return Result.of_write(0, f"created {counted(made, 'class', 'classes')}", *change.classes.notes)


def existing_class(node: tree.Expression, binder: Binder, change: Change) -> str:
    """Its path, as the library spells it."""
    path, classes = bind_path(node, binder), change.classes
    if path not in classes:
        advice = did_you_mean(path, (each.path for each in classes.nodes.values())) or "SHOW classes lists them."
        raise NotFoundError(f"there is no class '{path}'", node.position, advice)
    return classes.path_of(classes.id_of(path))


def _check_apart(path: str, destination: str, node: tree.Expression) -> None:
    if f"{folded(destination)}/".startswith(f"{folded(path)}/"):
        raise DLSQLError(f"class '{path}' cannot go inside itself", node.position)


def _set_defaults(change: Change, class_id: int, options: tuple[tree.Option, ...], binder: Binder) -> None:
    """NULL takes a default away, so that the one from above holds again."""
    defaults, columns = dict(change.classes.nodes[class_id].defaults), writable_columns(change.schema)
    for name, node in binder.options(options, ATTRIBUTES, "a class").items():
        if (value := checked(columns[name], binder.value(node))) is None:
            defaults.pop(name, None)
        else:
            defaults[name] = attribute_value(name, value)
    change.classes.set_defaults(class_id, defaults)
