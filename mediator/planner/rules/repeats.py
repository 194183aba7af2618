"""Evaluate a repeated sub-expression once. (A repeated statement is met by the caches, in `select`.)

(a AND b) OR (a AND c)    becomes    the same, with the rows of a worked out once
"""

from collections import Counter

from msgspec.structs import replace

from mediator.planner.describe import describe
from mediator.planner.plan import Plan, Rule
from query_processor.query.conditions import All, Lacks, leaves


def _apply(plan: Plan) -> Plan:
    uses = Counter(leaf.words if isinstance(leaf, Lacks) else leaf for leaf in leaves(plan.match))
    return replace(plan, shared=tuple(leaf for leaf, count in uses.items() if count > 1))


def _explain(_: Plan, after: Plan) -> str:
    repeats = f"once only: {describe(All(after.shared), after)}" if after.shared else "nothing is repeated"
    return f"{repeats}; the plan and the rows are cached for this snapshot, reader and day"


RULE = Rule("share repeats", _apply, _explain)
