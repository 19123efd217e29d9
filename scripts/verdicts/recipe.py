"""Training a verdict classifier, measuring it on other consultations, and shipping it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.training import Example

from spacy_argthread.loading import load
from spacy_argthread.thread import Thread
from spacy_argthread.thread.scoring import score_verdicts
from spacy_argthread.training.bundle import bundle

from ..project import Project
from .mixture import Mixture, as_threads
from .teaching import COMPONENT, judged

# For each pipeline, the classifier that it takes and that one's config. An `sm` one learns from
# its language's `trf` one, which therefore comes first.
JUDGES = {
    "en_trf": ("en_trf", "judge_en_trf"),
    "xx_trf": ("xx_trf", "judge_xx_trf"),
    "ja_trf": ("xx_trf", "judge_xx_trf"),
    "en_sm": ("en_sm", "judge_sm"),
    "ja_sm": ("ja_sm", "judge_sm"),
}
_MOST_ROWS = {"en_sm": 30_000, "ja_sm": 12_000}  # the others meet each draw once
_TRAINING = {"ja_sm": {"training.max_steps": 550}}  # or it would learn its fewer rows by heart
_SETTINGS = {  # in place of the config's
    "ja_sm": {"link_weight": 1.5, "reply_threshold": 0.78, "sure_threshold": 1.0},
    "ja_trf": {
        "proposal_bias": [-0.7, 0.0, 0.3],
        "proposal_threshold": 0.72,
        "link_weight": 1.0,
        "reply_threshold": 0.6,
    },
}
_SHIPPED_PIECES = {"text_pieces": 160, "subject_pieces": 64}


def mixture_of(project: Project) -> Mixture:
    return Mixture(project.root / "corpus", cache(project.find_optional))


def train(project: Project, pipeline: str) -> Path:
    name, config_name = JUDGES[pipeline]
    config = project.config(config_name, _TRAINING.get(name))
    n_draws = (config["training"]["max_steps"] + 1) * config["training"]["batcher"]["size"]

    def examples() -> list[Example]:
        mixture, (lang, size) = mixture_of(project), name.split("_")
        pairs = mixture.unjudged(lang) if size == "sm" else []
        taught = judged(f"{lang}_trf", pairs, project.stages / f"judged-{lang}.json")
        rows = islice(mixture.train(name, taught), min(n_draws, _MOST_ROWS.get(name, n_draws)))
        return project.examples(list(as_threads(rows)))

    return project.train(f"judge-{name}", config, examples)


def ship(trained: Path, folder: Path, held_out: list[Thread]) -> dict[str, Any]:
    """Put the classifier in the pipeline in `folder`, and return its scores on `held_out`.

    Only a classifier that reads the proposal gets a `share_error`, and so may name a lead.
    """
    nlp, source = load(folder), load(trained)
    settings = source.config["components"][COMPONENT] | _SETTINGS.get(folder.name, {})
    reads_proposal = "text_pieces" in settings["model"]
    if reads_proposal:
        settings["model"] = settings["model"] | _SHIPPED_PIECES
    if nlp.has_pipe(COMPONENT):
        nlp.remove_pipe(COMPONENT)
    judge: Any = nlp.add_pipe(settings.pop("factory"), config=settings)
    learned: Any = source.get_pipe(COMPONENT)
    judge.from_bytes(learned.to_bytes(exclude=["vocab"]))
    measured = measure(nlp, held_out) if held_out else {}
    nlp.meta.pop("share_error", None)
    if reads_proposal and measured:
        nlp.meta["share_error"] = measured["share_error"]
    bundle(nlp, folder, {"name": nlp.meta["name"]})
    return measured


def measure(nlp: Language, gold: list[Thread]) -> dict[str, Any]:
    """`share_error` is how far the side that is counted as larger is overstated, in its share of
    those who take a side. Only such an error can name a wrong lead. It is the spread of a normal
    error that would overstate as much, over the threads."""
    guessed = [thread.without_labels() for thread in gold]
    judge: Any = nlp.get_pipe(COMPONENT)
    judge.judge_proposal(guessed)
    pairs = list(zip(gold, guessed, strict=True))
    shares = [(_share_for(true), _share_for(guess)) for true, guess in pairs]
    errors = [abs(true - guess) for true, guess in shares]
    excess = [max(0.0, guess - true if guess > 0.5 else true - guess) for true, guess in shares]
    return score_verdicts([(_split(true), _split(guess)) for true, guess in pairs]) | {
        "worst_share_error": max(errors),
        "rms_share_error": fmean(error**2 for error in errors) ** 0.5,
        "share_error": round((2 * fmean(error**2 for error in excess)) ** 0.5, 3),
    }


def _split(thread: Thread) -> Thread:
    """The scorer passes over a post with no list of sentences."""
    return replace(thread, posts=[post.with_sentences([]) for post in thread.posts])


def _share_for(thread: Thread) -> float:
    sides = [post.verdict.side for post in thread.posts if post.verdict]
    return sides.count("for") / max(sides.count("for") + sides.count("against"), 1)
