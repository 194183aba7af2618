"""A plain exhaustive evaluator of DLSQL, which the product's answers must equal.

It is written from docs/dlsql.md, and shares with the product only `words`, the stemmers and the constants of BM25.
`model` has the library, `conditions` and `select` the meaning of a query, and `generator` makes both at random.
`trial` puts the product beside them.
"""

import pytest

pytest.register_assert_rewrite("tests.support.oracle.trial")
