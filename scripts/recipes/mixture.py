"""What the shipped pipelines learn from, and how often they meet each part."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

from spacy.util import minibatch

from spacy_argthread.thread import Post, Thread
from spacy_argthread.training.discourse.raw_text import thread_passages
from spacy_argthread.training.folds import assign_folds

from ..corpora import (
    cdcp,
    chain_labels,
    cmv_chains,
    consultations,
    model_labelled,
    stance,
    treebanks,
    written,
)
from ..corpora.overlap import HeldOut
from ..project import Project
from .connectives import find_marked, with_every_connective
from .english_relations import are_sentences, as_pairs

T = TypeVar("T")
CMV_TEST_FOLDS, CDCP_TEST_FOLDS, GERMAN_TEST_FOLDS = (0, 1), (0,), (0,)
WRITTEN_TEST_FOLDS = (0,)

# The share of the epochs that a source is in. Debate sites would outweigh the civic forums, and
# teach that a reply is an attack.
_WEIGHTS = {
    "cmv-chains": 0.25,
    "iac": 0.5,
    "metafilter": 0.75,
    "delving-discourse": 0.75,
    "regulationroom": 0.5,
    "cdcp": 0.5,
    "gdtb": 0.5,
}
_AGREEING_CHAIN, _ONCE = 0.5, 0.25
_N_KEY_POINTS, _N_PERSPECTIVES, _N_REDDIT_PAIRS, _N_FORUM_PAIRS = 2400, 4200, 750, 400
_N_QUOTES, _N_CONNECTIVES = 300, 600
_MAX_PAIR_CHARS, _MAX_QUOTE_CHARS = 500, 1000
_RELATIONS_IN_THREAD = 4
_N_UNLABELLED_CHAINS, _N_UNLABELLED_SPEECHES = 200, 2000
_PRIVATE = ("model-labelled", "stance-pairs", "key-points")
_OTHERS, _TRANSLATED = ("ja", "es", "ca", "fr"), ("decide-madrid", "decidim-barcelona")
_N_ENGLISH, _N_ENGLISH_SIDES, _N_DECIDIM, _N_SPEECHES = 200, 400, 900, 750


class Mixture:
    """`scored` are threads whose text no part may hold, besides the folds that are held out.

    The collections that are no public downloads are left out where they are missing.
    """

    def __init__(self, project: Project, scored: Iterable[Thread] = ()) -> None:
        self.project = project
        self._cmv, cmv_test = _split(project.gold, CMV_TEST_FOLDS)
        self._cdcp, cdcp_test = _split(cdcp.convert(project.find("cdcp")), CDCP_TEST_FOLDS)
        self._private = {name: project.find_optional(name) for name in _PRIVATE}
        self._german, german_test = _split(self._model_labelled("de"), GERMAN_TEST_FOLDS)
        tests = {"cmv-modes": cmv_test, "cdcp": cdcp_test, "german": german_test}
        self.tests = {name: threads for name, threads in tests.items() if threads}
        self._held_out = HeldOut(chain(*tests.values(), scored))

    @cached_property
    def english(self) -> list[Thread]:
        parts = (self._forums(), self.people, self._sides(), self._quotes(), self._relations())
        return list(self._held_out.remove_from(chain(*parts)))

    @cached_property
    def multilingual(self) -> list[Thread]:
        """The other languages, and once a sample of English that is not translated from them."""
        self.project.find("model-labelled")  # nothing public can stand in for it
        forums = (t for t in self._forums() if t.meta["source"] not in _TRANSLATED)
        english = chain(
            (_marked(t, t.meta["source"], weight=_ONCE) for t in _sample(forums, _N_ENGLISH)),
            (_marked(thread, "cmv-modes", weight=2 * _ONCE) for thread in self._cmv),
            _sample(self._sides(), _N_ENGLISH_SIDES),
        )
        parts = (*map(self._model_labelled, _OTHERS), self._german, self._other_sides(), english)
        return list(self._held_out.remove_from(chain(*parts)))

    @cached_property
    def written(self) -> list[Thread]:
        """In all six languages."""
        return list(written.convert(self.project.root / written.REPLIES))

    def consultations(self, lang: str) -> list[Thread]:
        threads = consultations.convert(self.project.root / consultations.FOLDER, lang)
        return _split(list(threads), WRITTEN_TEST_FOLDS)[0]

    @property
    def people(self) -> list[Thread]:
        """Whole threads that people labelled."""
        parts = {"cmv-modes": self._cmv, "cdcp": self._cdcp}
        return [_marked(thread, name) for name, threads in parts.items() for thread in threads]

    def english_unlabelled(self) -> list[Thread]:
        source = self._private["model-labelled"]
        forums = model_labelled.unlabelled(source, "en") if source else []
        labelled = HeldOut(t for t in self.english if t.meta["source"] == "cmv-chains")
        chains = _sample(labelled.remove_from(self.project.chains), _N_UNLABELLED_CHAINS)
        return list(self._held_out.remove_from(forums + chains))

    def japanese_unlabelled(self) -> list[Thread]:
        forums = model_labelled.unlabelled(self.project.find("model-labelled"), "ja")
        speeches = _sample(self._pairs("poliinfo14"), _N_UNLABELLED_SPEECHES)
        threads = forums + stance.as_verdicts(speeches, "speeches")
        return [replace(t.without_labels(), meta={}) for t in self._held_out.remove_from(threads)]

    def _model_labelled(self, lang: str) -> list[Thread]:
        source = self._private["model-labelled"]
        return model_labelled.convert(source, lang) if source else []

    def _pairs(self, name: str) -> Iterable[stance.Pair]:
        source = self._private["stance-pairs"]
        return stance.stance_pairs(source, name) if source else ()

    def _other_sides(self) -> Iterator[Thread]:
        marked = _balanced(self._pairs("decidim"), _N_DECIDIM, 3 * _MAX_PAIR_CHARS)
        speeches = _balanced(self._pairs("poliinfo14"), _N_SPEECHES, 120)
        for thread in stance.as_verdicts(marked, "decidim"):
            yield _marked(thread, "decidim", weight=2 * _ONCE, lang="ca")
        for thread in stance.as_verdicts(speeches, "poliinfo"):
            yield _marked(thread, "poliinfo", weight=_ONCE, lang="ja")

    def _forums(self) -> Iterator[Thread]:
        if not (threads := self._model_labelled("en")):
            yield from chain_labels.join(
                self.project.root / chain_labels.LABELS, self.project.chains
            )
        for thread in threads:
            source = thread.meta["source"]
            if source != "cmv-chains":
                yield _marked(thread, source)
            else:
                # In that forum, people's labels set the convention, and these have the flag.
                weight = _AGREEING_CHAIN if _agrees(thread) else _WEIGHTS[source]
                yield _marked(thread, source, weight=weight, convention="debate")

    def _sides(self) -> Iterator[Thread]:
        source, views = self._private["key-points"], self._pairs("perspectrum")
        motions = _sample(stance.key_points(source) if source else (), _N_KEY_POINTS)
        reddit = stance.subreddit_agreement(self.project.find("subreddit-agreement"))
        forums = stance.arguebase(self.project.find("arguebase"))
        for thread in chain(
            stance.as_proposals(motions, "key-points"),
            stance.as_proposals(_sample(views, _N_PERSPECTIVES), "perspectrum"),
            stance.as_verdicts(_balanced(reddit, _N_REDDIT_PAIRS), "subreddit-agreement"),
            stance.as_verdicts(_balanced(forums, _N_FORUM_PAIRS), "arguebase"),
        ):
            yield _marked(thread, thread.meta["source"], weight=_ONCE)

    def _quotes(self) -> Iterator[Thread]:
        pairs = (
            Thread([replace(parent, parent=None), reply], id=reply.id)
            for thread in self.project.chains
            for parent, reply in pairwise(thread.posts)
        )
        short = (
            thread
            for thread in cmv_chains.hide_quotes(list({t.id: t for t in pairs}.values()))
            if sum(len(post.text) for post in thread.posts) <= _MAX_QUOTE_CHARS
        )
        for thread in _sample(short, _N_QUOTES):
            yield _marked(thread, "hidden-quotes", weight=_ONCE, convention="debate")

    def _relations(self) -> Iterator[Thread]:
        pairs = treebanks.gdtb(self.project.find("gum"))["train"]
        implicit = [pair for pair in pairs if pair.meta["type"] == "implicit"]
        explicit = [p for p in pairs if p.meta["type"] != "implicit" and are_sentences(p)]
        marked = list(find_marked(thread_passages(self.project.chains)))
        explicit += as_pairs(with_every_connective(marked, _N_CONNECTIVES), "given")
        for name, part in {"gdtb": implicit, "connectives": explicit}.items():
            posts: list[Post] = [pair.posts[0] for pair in _sample(part, len(part))]
            for i, batch in enumerate(minibatch(posts, _RELATIONS_IN_THREAD)):
                thread = Thread(batch, id=f"{name}-{i}")
                yield _marked(thread, name, weight=_WEIGHTS.get(name, _ONCE))


def _marked(thread: Thread, source: str, **meta: Any) -> Thread:
    return replace(
        thread, meta={**thread.meta, "source": source, "weight": _WEIGHTS.get(source, 1), **meta}
    )


def _agrees(thread: Thread) -> bool:
    """Whether a quarter or more of its reply links are support."""
    links = [(p.id, s.link) for p in thread.posts for s in p.sentences or () if s.link]
    labels = [link.label for post, link in links if link.post != post]
    return 4 * labels.count("support") >= len(labels) > 0


def _split(threads: list[Thread], folds: tuple[int, ...]) -> tuple[list[Thread], list[Thread]]:
    placed = list(zip(threads, assign_folds(threads), strict=True))
    return [t for t, f in placed if f not in folds], [t for t, f in placed if f in folds]


def _sample(items: Iterable[T], n: int) -> list[T]:
    listed = list(items)
    return random.Random(0).sample(listed, min(n, len(listed)))


def _balanced(
    pairs: Iterable[stance.Pair], n: int, max_chars: int = _MAX_PAIR_CHARS
) -> list[stance.Pair]:
    """Short pairs, as many of each side."""
    by_side: dict[str | None, list[stance.Pair]] = {}
    for pair in pairs:
        if len(pair.parent) + len(pair.reply) <= max_chars:
            by_side.setdefault(pair.side, []).append(pair)
    return [pair for own in by_side.values() for pair in _sample(own, n // len(by_side))]
