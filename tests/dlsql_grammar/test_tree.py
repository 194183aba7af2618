from dlsql_grammar.errors import Position
from dlsql_grammar.tree import Column, Insert, ListOf, Literal, Select, walk


def test_literals_of_different_types_are_different_cache_keys():
    assert len({Select(limit=Literal(value)) for value in (1, 1.0, True, "1", 1)}) == 4


def test_positions_take_no_part_in_equality():
    here = Position(3, 4)
    assert {Select(limit=Literal(1, position=here), position=here, relation_position=here)} == {
        Select(limit=Literal(1))
    }


def test_walk_gives_parents_first_in_the_order_written():
    authors = ListOf((Literal("a"),))
    insert = Insert("documents", (Column("authors"),), ((authors,), (Literal(None),)))
    assert list(walk(insert)) == [insert, Column("authors"), authors, Literal("a"), Literal(None)]
