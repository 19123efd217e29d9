from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import hypergeom

from spacy_argthread import Thread
from spacy_argthread.digest.changes import Changes
from spacy_argthread.digest.intervals import stratified, wilson
from spacy_argthread.digest.sample import check_sample, draw, strata
from spacy_argthread.digest.verdicts import VERDICTS, Verdict
from spacy_argthread.privacy.pseudonyms import pseudonymize

from .samples import findings_of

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
PAIRS = [(guess, truth) for truth in VERDICTS for guess in VERDICTS]


def simulate(model, crowd, size, checked, n_samples):
    """For each side, the share of samples whose interval holds the truth, and the mean width."""
    rng = np.random.default_rng(0)
    people = rng.multinomial(size, (np.array(crowd)[:, None] * model).ravel()).reshape(3, 3)
    sizes = Counter(dict(zip(VERDICTS, people.sum(axis=0).tolist(), strict=True)))
    found = []
    for sample in rng.multivariate_hypergeometric(people.ravel(), checked, n_samples).tolist():
        seen = Counter(dict(zip(PAIRS, sample, strict=True)))
        found.append([stratified(strata(side, sizes, seen)) for side in VERDICTS])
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


def checked(guessed, draws, side):
    posts = [post for own in draws for post in own]
    changes = Changes(verdicts=dict.fromkeys(posts, side), checked=set(posts))
    verdicts = guessed.verdicts | dict.fromkeys(posts, Verdict(side))
    return check_sample(replace(guessed, verdicts=verdicts, changes=changes, guessed=guessed))


def test_a_whole_check_gives_the_exact_shares(heard):
    sample = checked(heard, draw(heard), "for")
    assert (sample["checked"], sample["of"], sample["comments"]) == (40, 40, 48)
    assert sample["shares"]["for"] == {"share": 1, "low": 1, "high": 1}
    assert sample["verdict_accuracy"] == {"share": 0.4, "low": 0.4, "high": 0.4}


def test_only_an_unbroken_run_of_twenty_counts(heard):
    draws = draw(heard)
    assert checked(heard, draws[:19], "for") is None
    assert checked(heard, draws[1:], "for") is None
    assert checked(heard, draws[:22] + draws[23:], "for")["checked"] == 22


def test_the_draw_outlasts_new_comments_and_pseudonyms(consultation):
    def drawn(thread):
        findings = findings_of(thread)
        return [findings.corpus.entries[post].post for [post] in draw(findings)]

    whole = [post.text for post in drawn(consultation)]
    assert whole != [post.text for post in consultation.posts]
    assert [post.text for post in drawn(*pseudonymize([consultation]))] == whole
    fewer = [post.text for post in drawn(Thread(consultation.posts[:11:-1], id="town"))]
    assert fewer == [text for text in whole if text in fewer] and len(fewer) == 36
