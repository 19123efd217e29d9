"""The best links that form no cycle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

_Edge = tuple[float, int, int]  # cost, source, target
_NOWHERE = -1


def best_forest(links: Iterable[tuple[int, int, float]]) -> dict[int, int]:
    """Choose at most one target for each source, with no cycle and the greatest total gain.

    `links` are (source, target, gain) over nodes numbered from 0; having no link gains 0. This is
    the Chu-Liu-Edmonds algorithm in Tarjan's form: O(m log^2 m), with no recursion. NetworkX's
    takes quadratic time, which one long post would make felt.
    """
    heaps: dict[int, list[_Edge]] = defaultdict(list)
    for source, target, gain in links:
        if gain > 0 and source != target:
            heappush(heaps[source], (-gain, source, target))
    for source, heap in heaps.items():
        heappush(heap, (0.0, source, _NOWHERE))
    return _Contraction(dict(heaps)).solve()


class _Contraction:
    """Follows best links; each cycle that appears becomes one node, numbered below -1."""

    def __init__(self, heaps: dict[int, list[_Edge]]) -> None:
        self.heaps = heaps
        self.paid: dict[int, float] = defaultdict(float)  # to subtract from a node's heap
        self.inside: dict[int, int] = {}  # the cycle that a node was merged into
        self.shortcut: dict[int, int] = {}  # the same, with paths compressed
        self.chosen: dict[int, tuple[int, int]] = {}

    def solve(self) -> dict[int, int]:
        for start in list(self.heaps):
            path: dict[int, None] = {}
            node = self._outermost(start)
            while node in self.heaps and node not in self.chosen:
                path[node] = None
                node = self._choose(node)
                if node in path:
                    node = self._merge(path, node)
        return self._expand()

    def _outermost(self, node: int) -> int:
        passed = []
        while node in self.shortcut:
            passed.append(node)
            node = self.shortcut[node]
        self.shortcut.update(dict.fromkeys(passed, node))
        return node

    def _choose(self, node: int) -> int:
        while True:
            cost, source, target = heappop(self.heaps[node])
            if (reached := self._outermost(target)) != node:
                self.paid[node] = cost
                self.chosen[node] = (source, target)
                return reached

    def _merge(self, path: dict[int, None], first: int) -> int:
        members = [path.popitem()[0]]
        while members[-1] != first:
            members.append(path.popitem()[0])
        cycle = _NOWHERE - 1 - len(self.inside)
        largest = max(members, key=lambda member: len(self.heaps[member]))
        heap = self.heaps[cycle] = self.heaps[largest]
        for member in members:
            self.inside[member] = self.shortcut[member] = cycle
            edges = self.heaps.pop(member)
            if member != largest:
                shift = self.paid[largest] - self.paid[member]
                for cost, source, target in edges:
                    heappush(heap, (cost + shift, source, target))
        return cycle

    def _expand(self) -> dict[int, int]:
        """The link that leaves a cycle overrides the choice of each node on the way in."""
        links, overridden = {}, set()
        for node, (source, target) in reversed(self.chosen.items()):
            if node in overridden:
                continue
            if target != _NOWHERE:
                links[source] = target
            while source != node:
                overridden.add(source)
                source = self.inside[source]
        return links
