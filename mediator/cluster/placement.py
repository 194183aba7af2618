"""Which node each class goes to."""

import heapq
from collections.abc import Mapping, Sequence


def place(sizes: Mapping[int, int], placed: Mapping[int, str], nodes: Sequence[str]) -> dict[int, str]:
    """A node for each class of `sizes` that is not `placed`: the largest first, each on the least loaded node."""
    loads = dict.fromkeys(nodes, 0)
    for class_id, node in placed.items():
        if node in loads:
            loads[node] += sizes.get(class_id, 0)
    lightest = sorted((load, node) for node, load in loads.items())
    chosen = {}
    for class_id in sorted(sizes.keys() - placed.keys(), key=lambda class_id: (-sizes[class_id], class_id)):
        load, chosen[class_id] = lightest[0]
        heapq.heapreplace(lightest, (load + sizes[class_id], chosen[class_id]))
    return chosen
