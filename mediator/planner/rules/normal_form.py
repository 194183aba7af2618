"""Convert to disjunctive normal form, so that each clause can be searched from its rarest word, with pruning.

a AND (b OR c)    becomes    (a AND b) OR (a AND c)

The form can be exponentially larger. Past the budget, the tree is evaluated as it is.
"""

import math
from itertools import product

from msgspec.structs import replace

from mediator.planner.describe import describe
from mediator.planner.plan import Plan, Rule
from query_processor.query.conditions import All, Any, Condition, all_of, any_of, disjuncts

MAX_CLAUSES = 16


def _clause_count(condition: Condition) -> int:
    if isinstance(condition, All | Any):
        counts = [_clause_count(part) for part in condition.parts]
        if max(counts, default=0) > MAX_CLAUSES:
            return MAX_CLAUSES + 1
        return math.prod(counts) if isinstance(condition, All) else sum(counts)
    return 1


def _normal(condition: Condition) -> Condition:
    match condition:
        case Any(parts):
            return any_of(map(_normal, parts))
        case All(parts):
            return any_of(map(all_of, product(*(disjuncts(_normal(part)) for part in parts))))
        case _:
            return condition


def _apply(plan: Plan) -> Plan:
    return replace(plan, match=_normal(plan.match)) if _clause_count(plan.match) <= MAX_CLAUSES else plan


def _explain(before: Plan, after: Plan) -> str:
    if _clause_count(before.match) > MAX_CLAUSES:
        return f"more than {MAX_CLAUSES} clauses, so evaluated as it is"
    return "already in normal form" if after.match == before.match else describe(after.match, after)


RULE = Rule("normal form", _apply, _explain)
