from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import hypergeom

from spacy_argthread import Thread
from spacy_argthread.digest.intervals import stratified, wilson
from spacy_argthread.digest.sample import strata
from spacy_argthread.thread import SIDES

from .samples import digest_from, noisy_crowd

# For each true side, how often the model says for, against and neither
MODELS = {
    "good": [[0.92, 0.03, 0.05], [0.03, 0.92, 0.05], [0.1, 0.1, 0.8]],
    "nearly perfect": [[0.99, 0.01, 0], [0.01, 0.99, 0], [0, 0.02, 0.98]],
    "shy": [[0.5, 0.08, 0.42], [0.1, 0.45, 0.45], [0.1, 0.1, 0.8]],
    "biased": [[0.3, 0.65, 0.05], [0.02, 0.95, 0.03], [0.1, 0.7, 0.2]],
    "blind": [[0.4, 0.4, 0.2]] * 3,
}
CROWDS = [(0.45, 0.4, 0.15), (0.9, 0.07, 0.03)]
SIZES = [(60, 20), (400, 100), (20_000, 20), (20_000, 300)]  # people, and those checked
PAIRS = [(guess, truth) for truth in SIDES for guess in SIDES]


def simulate(model, crowd, size, checked, n_samples):
    """For each side, the share of samples whose interval holds the truth, and the mean width."""
    rng = np.random.default_rng(0)
    people = rng.multinomial(size, (np.array(crowd)[:, None] * model).ravel()).reshape(3, 3)
    sizes = Counter(dict(zip(SIDES, people.sum(axis=0).tolist(), strict=True)))
    found = []
    for sample in rng.multivariate_hypergeometric(people.ravel(), checked, n_samples).tolist():
        seen = Counter(dict(zip(PAIRS, sample, strict=True)))
        found.append([stratified(strata(side, sizes, seen)) for side in SIDES])
    _, low, high = np.array(found).T
    truth = people.sum(axis=1, keepdims=True) / size
    return ((low <= truth + 1e-9) & (truth - 1e-9 <= high)).mean(axis=1), (high - low).mean(axis=1)


@pytest.mark.parametrize("model", MODELS)
def test_the_intervals_of_the_shares_cover_at_least_93_in_100(model):
    for crowd, sizes in product(CROWDS, SIZES):
        covered, _ = simulate(MODELS[model], crowd, *sizes, n_samples=400)
        assert covered.min() >= 0.93, (crowd, sizes)


def test_a_good_model_narrows_the_interval():
    _, widths = simulate(MODELS["good"], CROWDS[0], 20_000, 300, n_samples=50)
    _, low, high = wilson(20_000, 300, CROWDS[0][0])
    assert widths[0] < 0.8 * (high - low)


@pytest.mark.parametrize(("size", "checked"), SIZES)
def test_the_interval_of_an_accuracy_covers_at_least_93_in_100(size, checked):
    counts = np.arange(checked + 1)
    _, low, high = np.array([wilson(size, checked, n / checked) for n in counts.tolist()]).T
    for right in range(0, size + 1, size // 60):
        holds = (low - 1e-9 <= right / size) & (right / size <= high + 1e-9)
        assert hypergeom.pmf(counts[holds], size, right, checked).sum() >= 0.93


def check(digest, steps, sides):
    digest.check_all({"number": n, "verdict": sides[n - 1]} for step in steps for n in step)
    return digest.to_dict()["sample"]


@pytest.mark.slow
@pytest.mark.parametrize(("bias", "n_checked"), [(0, 20), (0.9, 40)])
def test_the_intervals_hold_although_the_model_learns_from_the_sample(bias, n_checked):
    """The whole digest is run on many random orders of one crowd."""
    thread, truth = noisy_crowd(200, bias)
    digest, rng = digest_from(thread, n_themes=1), np.random.default_rng(0)
    lots, covered, gaps = digest._consultation.lots, [], []
    for _ in range(100):
        lots[:] = [rng.bytes(8) for _ in lots]
        digest.edits = []
        steps = digest.queue("sample", n_checked)
        sample = check(digest, steps, truth)
        found = digest.to_dict()["assignments"]
        right = np.mean([r["verdict"] == truth[r["number"] - 1] for r in found if not r["set"]])
        true = {side: truth.count(side) / 200 for side in SIDES} | {"right": right}
        estimates = sample["shares"] | {"right": sample["verdict_accuracy"]}
        covered.append([own["low"] <= true[key] <= own["high"] for key, own in estimates.items()])
        gaps.append(sample["verdict_accuracy"]["share"] - right)
    assert np.mean(covered, axis=0).min() >= 0.93
    assert np.mean(gaps) < 0.02


def test_a_whole_check_gives_the_exact_shares(heard):
    sample = check(heard, heard.queue("sample", 99), ["for"] * 48)
    assert (sample["checked"], sample["of"], sample["comments"]) == (40, 40, 48)
    assert sample["shares"]["for"] == {"share": 1, "low": 1, "high": 1}
    assert sample["theme_accuracy"] is None


def test_only_an_unbroken_run_of_twenty_counts(heard):
    steps, sides = heard.queue("sample", 99), ["for"] * 48
    assert check(heard, steps[1:22] + steps[23:], sides) is None
    assert check(heard, steps[:1], sides)["checked"] == 22
    heard.edits = []
    assert check(heard, steps[:19], sides) is None


def test_a_theme_is_guessed_without_its_own_check(consultation):
    digest, rng = digest_from(consultation), np.random.default_rng(0)
    ids = [theme["id"] for theme in digest.to_dict()["themes"]]
    digest.check_all({"number": n, "themes": [rng.choice(ids)]} for [n] in digest.queue(n=30))
    assert digest.to_dict()["sample"]["theme_accuracy"]["share"] < 0.4


def test_the_draw_outlasts_sorting_new_comments_and_pseudonyms(consultation):
    def drawn(posts, **options):
        digest = digest_from(Thread([replace(post, id="") for post in posts]), **options)
        return [digest.corpus.entries[n - 1].post.text for [n] in digest.queue(n=99)]

    whole = drawn(consultation.posts)
    assert whole != [post.text for post in consultation.posts]
    assert drawn(consultation.posts, pseudonymize=True) == whole
    fewer = drawn(consultation.posts[:11:-1])
    assert fewer == [text for text in whole if text in fewer] and len(fewer) == 36
