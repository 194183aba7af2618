"""The rules of the statements that change classes and fields."""

from lark import v_args

from dlsql_grammar import tree
from dlsql_grammar.builder.parts import Expressions, Options, Rules
from dlsql_grammar.errors import DLSQLError, closest, printable
from dlsql_grammar.scanner import Token
from dlsql_grammar.tree import Expression

_PLAIN_TYPES: dict[str, tree.TypeName] = {"TEXT": "text", "NUMBER": "number", "INTEGER": "integer", "DATE": "date"}
_SQL_TYPES = {
    **dict.fromkeys(("VARCHAR", "CHAR", "STRING"), "TEXT"),
    **dict.fromkeys(("FLOAT", "REAL", "DOUBLE", "DECIMAL", "NUMERIC"), "NUMBER"),
    **dict.fromkeys(("INT", "BIGINT", "SMALLINT"), "INTEGER"),
    **dict.fromkeys(("DATETIME", "TIMESTAMP"), "DATE"),
    **dict.fromkeys(("ENUM", "BOOL", "BOOLEAN"), "ONE OF ('yes', 'no')"),
}


@v_args(inline=True)
class StructureRules(Rules):
    def create_class(self, if_not_exists: Token | None, path: Expression, options: Options) -> tree.CreateClass:
        return tree.CreateClass(path, bool(if_not_exists), options)

    def rename_class(self, path: Expression, new_path: Expression) -> tree.RenameClass:
        return tree.RenameClass(path, new_path)

    def alter_class(self, path: Expression, options: Options) -> tree.AlterClass:
        return tree.AlterClass(path, options)

    def drop_class(self, if_exists: Token | None, path: Expression, cascade: Token | None) -> tree.DropClass:
        return tree.DropClass(path, bool(if_exists), bool(cascade))

    def merge_class(self, path: Expression, into: Expression) -> tree.MergeClass:
        return tree.MergeClass(path, into)

    def split_class(self, path: Expression, into: Expressions, options: Options) -> tree.SplitClass:
        return tree.SplitClass(path, into, options)

    def import_classes(self, path: Expression, into: Expression | None) -> tree.ImportClasses:
        return tree.ImportClasses(path, into)

    def create_field(
        self, if_not_exists: Token | None, column: tree.Column, kind: tree.FieldType | None, options: Options
    ) -> tree.CreateField:
        return tree.CreateField(column, kind, options, bool(if_not_exists))

    def retype_field(self, column: tree.Column, kind: tree.FieldType, options: Options = ()) -> tree.AlterField:
        return tree.AlterField(column, kind, options)

    def alter_field(self, column: tree.Column, options: Options) -> tree.AlterField:
        return tree.AlterField(column, None, options)

    def rename_field(self, column: tree.Column, new: tree.Column) -> tree.RenameField:
        return tree.RenameField(column, new)

    def drop_field(self, if_exists: Token | None, column: tree.Column) -> tree.DropField:
        return tree.DropField(column, bool(if_exists))

    def plain_type(self, word: Token) -> tree.FieldType:
        if word.spelling not in _PLAIN_TYPES:
            meant = _SQL_TYPES.get(word.spelling) or closest(word.text, _PLAIN_TYPES)
            suggestion = f"Did you mean {meant}?" if meant else "The types are TEXT, NUMBER, INTEGER, DATE and ONE OF."
            raise DLSQLError(f"unknown type '{printable(word.text)}'", word.position, suggestion)
        return tree.FieldType(_PLAIN_TYPES[word.spelling], position=word.position)

    def one_of(self, keyword: Token, choices: Expressions) -> tree.FieldType:
        return tree.FieldType("one of", choices, position=keyword.position)
