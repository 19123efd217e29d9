import itertools
import random

import pytest

from spacy_argthread.nn.decode import best_forest


def has_cycle(links):
    for node in links:
        for _ in links:
            node = links.get(node)
        if node in links:
            return True
    return False


@pytest.mark.parametrize("seed", range(8))
def test_against_brute_force(seed):
    rng = random.Random(seed)
    for _ in range(40):
        n = rng.randint(1, 5)
        draw = rng.choice([lambda: rng.uniform(-0.3, 1), lambda: rng.randint(0, 2)])
        gains = {(s, t): draw() for s in range(n) for t in range(n + 1) if rng.random() < 0.7}
        choices = [[None, *(pair for pair in gains if pair[0] == s)] for s in range(n)]
        graphs = (dict(filter(None, picks)) for picks in itertools.product(*choices))
        best = max(sum(gains[pair] for pair in g.items()) for g in graphs if not has_cycle(g))
        found = best_forest((s, t, gain) for (s, t), gain in gains.items())
        assert not has_cycle(found)
        assert sum(gains[pair] for pair in found.items()) == pytest.approx(best)


def test_deeply_nested_cycles_need_no_recursion():
    n = 5000
    links = [(i, i + 1, 1.0) for i in range(n)] + [(i + 1, i, 2.0) for i in range(n)]
    assert best_forest(links) == {i + 1: i for i in range(n)}
