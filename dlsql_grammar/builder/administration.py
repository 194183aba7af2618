"""The rules of the statements about accounts, and about the library as a whole."""

from dataclasses import replace

from lark import v_args

from dlsql_grammar import tree
from dlsql_grammar.builder.parts import Expressions, Options, Rules
from dlsql_grammar.scanner import Token
from dlsql_grammar.tree import Expression


@v_args(inline=True)
class AdministrationRules(Rules):
    def create_user(self, if_not_exists: Token | None, name: Expression, options: Options) -> tree.CreateUser:
        return tree.CreateUser(name, options, bool(if_not_exists))

    def alter_user(self, name: Expression, options: Options) -> tree.AlterUser:
        return tree.AlterUser(name, options)

    def drop_user(self, name: Expression) -> tree.DropUser:
        return tree.DropUser(name)

    def create_group(self, name: Expression) -> tree.CreateGroup:
        return tree.CreateGroup(name)

    def drop_group(self, name: Expression) -> tree.DropGroup:
        return tree.DropGroup(name)

    def create_token(self, user: Expression, options: Options) -> tree.CreateToken:
        return tree.CreateToken(user, options)

    def drop_token(self, token: Expression) -> tree.DropToken:
        return tree.DropToken(token)

    def train_classifier(self) -> tree.TrainClassifier:
        return tree.TrainClassifier()

    def rebuild_index(self, classes: Expressions) -> tree.RebuildIndex:
        return tree.RebuildIndex(classes)

    def optimize(self) -> tree.Optimize:
        return tree.Optimize()

    def classify_text(self, text: Expression) -> tree.ClassifyText:
        return tree.ClassifyText(text)

    def cancel_job(self, job: Expression) -> tree.CancelJob:
        return tree.CancelJob(job)

    def undo(self, change: Expression | None) -> tree.Undo:
        return tree.Undo(change)

    def preview(self, keyword: Token, statement: tree.Previewable) -> tree.Preview:
        return tree.Preview(replace(statement, position=keyword.position))
