import pytest


@pytest.mark.parametrize("keeps_a_value", [True, False])
@pytest.mark.parametrize(
    ("altering", "condition", "value"),
    [("NUMBER", "shelf < year", 7), ("INTEGER", "shelf > 3", 7), ("WITH multiple = true", "shelf = '7'", "7")],
)
def test_values_that_deleted_rows_still_hold_in_the_old_type_upset_no_query(
    library, altering, condition, value, keeps_a_value
):
    library.execute("CREATE FIELD shelf TEXT")
    library.execute("INSERT INTO documents (year, shelf) VALUES (2001, '7'), (2002, 'attic'), (2003, NULL)")
    library.execute("DELETE FROM documents WHERE id = 2 OR (id = 1 AND NOT ?)", keeps_a_value)
    library.execute(f"ALTER FIELD shelf {altering}")
    kept = [[value, 1]] if keeps_a_value else []
    assert library.rows("SELECT shelf, count(*) FROM documents GROUP BY shelf") == [*kept, [None, 1]]
    assert library.column(f"SELECT id FROM documents WHERE {condition} ORDER BY shelf") == [1] * keeps_a_value
