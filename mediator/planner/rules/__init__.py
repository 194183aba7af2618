"""The optimiser: one rule a file, plan in and plan out. Only the first changes what a query returns."""

from mediator.planner.rules import access, bucket, classes, columns, normal_form, one_word, repeats, structured_first

RULES = tuple(
    module.RULE for module in (access, classes, structured_first, one_word, normal_form, repeats, bucket, columns)
)
