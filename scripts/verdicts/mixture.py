"""What a verdict classifier learns from, and in what shares."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from spacy_argthread.ml.judge_pairs import Pair, find_pairs
from spacy_argthread.thread import Post, Thread, Verdict
from spacy_argthread.thread.verdicts import verdict

from ..corpora import model_labelled
from ..corpora.sources import read_lines
from .written import Labelled, Written, cycle, only_if_plain, side_of

LANGUAGES = {
    "en_trf": ["en"],
    "xx_trf": ["ja", "es", "ca", "fr", "de"],
    "en_sm": ["en"],
    "ja_sm": ["ja"],
}
# Real consultations that set the temperature and the threshold, and measure `share_error`
HELD_OUT = (
    "us-minneapolis",
    "us-bismarck",
    "us-venice",
    "us-79th",
    "us-survey-tariffs",
    "vscode-tabs",
    "fr-",
)
_DEBATE_SITES, _KEPT_ATTACKS = ("cmv-chains", "iac"), 0.4  # or a reply would seem an attack
_N_UNJUDGED, _SHORT_BYTES = {"en": 2200, "ja": 600}, 400

Source = tuple[Iterator[Labelled], float]


class Mixture:
    """`find` gives a collection's path, or None: those that are missing are left out."""

    def __init__(self, corpus: Path, find: Callable[[str], Path | None]) -> None:
        self.corpus, self.find, self.rng = corpus, find, random.Random(0)
        self._wording = Written(corpus, [], self.rng).wording

    def train(self, name: str, judged: Sequence[Labelled] = ()) -> Iterator[Labelled]:
        """Endless. `name` is one of LANGUAGES, and `judged` a teacher's verdicts on `unjudged`."""
        if name == "en_trf":
            sources = self._english()
        elif name == "xx_trf":
            sources = self._others() + [(own, share / 6) for own, share in self._english()]
        else:
            sources = self._plain(LANGUAGES[name], judged)
        filled = [(chain([row], own), share) for own, share in sources if (row := next(own, None))]
        streams, shares = zip(*filled, strict=True)
        while True:
            yield next(self.rng.choices(streams, shares)[0])

    def unjudged(self, lang: str) -> list[Pair]:
        """Short real replies. Japanese has few, and adds sentences from assemblies."""
        source = self.find("model-labelled")
        threads = model_labelled.unlabelled(source, lang) if source else []
        pairs = [pair for thread in threads for _, pair in find_pairs(thread)]
        speeches = (row for row in self._rows("stance-pairs", "poliinfo14") if row["lang"] == lang)
        pairs += [Pair(row["parent"], row["reply"], is_reply=True) for row in speeches]
        short = [pair for pair in dict.fromkeys(pairs) if len(pair.text.encode()) < _SHORT_BYTES]
        return random.Random(0).sample(short, min(len(short), _N_UNJUDGED[lang]))

    def held_out(self, name: str) -> Iterator[Thread]:
        """A thread for each consultation and wording."""
        groups: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for row in self._rows("sides", "consultations"):
            if row["group"].startswith(HELD_OUT) and row["lang"] in LANGUAGES[name]:
                for wording in (row["proposal"], *row["wordings"]):
                    groups.setdefault((row["group"], wording), []).append(row)
        for number, ((group, wording), rows) in enumerate(groups.items()):
            posts = [
                Post(row["comment"], id=f"{number}-{i}", verdict=Verdict(row["side"]))
                for i, row in enumerate(rows)
            ]
            yield Thread(posts, id=str(number), proposal=wording, meta={"group": group})

    def _english(self) -> list[Source]:
        written = Written(self.corpus, ["en"], self.rng)
        return [
            (written.comments(), 15),
            (written.letters(), 13),
            (written.letters("surveys"), 24),
            (written.implied_sides(), 7),
            (self._sides(["en"], "consultations"), 14),
            (written.leading_questions(), 4),
            (written.short_replies(), 5),
            (self._forums(written), 21),
            (self._sides(["en"], r"valueeval-\w+", 400), 5),
            (self._sides(["en"], "(?:arc|procon)", 450), 5),
            (self._sides(["en"], "(?:ibm-claimstance|iam)"), 2),
            (self._balanced(["en"], "perspectrum", 300), 2),
        ]

    def _plain(self, languages: Sequence[str], judged: Sequence[Labelled]) -> list[Source]:
        written = Written(self.corpus, languages, self.rng)
        taught = cycle(judged, self.rng)
        return [
            (taught, 12) if "en" in languages else (only_if_plain(taught), 4),
            (only_if_plain(written.implied_sides()), 6),
            (only_if_plain(written.comments()), 20),
            (
                only_if_plain(self._sides(languages, "consultations")),
                12 if "en" in languages else 2,
            ),
            (written.plain_statements(), 28),
            (written.asides(), 14 if "en" in languages else 4),
            (cycle(chain(written.replies(), written.forum_openers()), self.rng), 16),
            (written.short_replies(), 8),
            (self._forums(written), 38),
        ]

    def _others(self) -> list[Source]:
        languages = LANGUAGES["xx_trf"]
        written = Written(self.corpus, languages, self.rng)
        return [
            (written.comments(), 16),
            (written.letters(), 10),
            (written.implied_sides(), 26),
            (self._sides(languages, "consultations"), 1.2),
            (written.leading_questions(), 3),
            (written.short_replies(), 5),
            (self._forums(written), 14),
            (self._sides(languages, "wahlomat", 350), 5),
            (self._sides(languages, "repnum", 400), 4),
            (self._balanced(languages, "decidim", 700, is_reply=True), 11),
            (self._balanced(languages, "poliinfo14", 140), 3),
        ]

    def _rows(self, collection: str, files: str) -> Iterator[dict[str, Any]]:
        if source := self.find(collection):
            yield from read_lines(source, rf"{files}\.jsonl")

    def _sides(
        self, languages: Sequence[str], files: str, max_chars: float = float("inf")
    ) -> Iterator[Labelled]:
        is_real = files == "consultations"
        rows = (
            row
            for row in self._rows("sides", files)
            if row["lang"] in languages and len(row["comment"]) < max_chars
            if not (is_real and row["group"].startswith(HELD_OUT))
            if row["side"] != "neither" or "arc" not in files  # there it is noisy
        )
        for row in cycle(rows, self.rng):
            wording = self._wording(row) if is_real else row["proposal"]
            yield Pair(wording, row["comment"]), row["side"]

    def _balanced(
        self, languages: Sequence[str], files: str, max_chars: int, *, is_reply: bool = False
    ) -> Iterator[Labelled]:
        by_side: dict[str, list[Labelled]] = {}
        for row in self._rows("stance-pairs", files):
            if row["lang"] in languages and len(row["reply"]) < max_chars:
                side, pair = (
                    side_of(row["label"]),
                    Pair(row["parent"], row["reply"], None, is_reply),
                )
                by_side.setdefault(side, []).append((pair, side))
        return chain.from_iterable(zip(*(cycle(own, self.rng) for own in by_side.values())))  # noqa: B905

    def _forums(self, written: Written) -> Iterator[Labelled]:
        rows, source = list(written.replies()), self.find("model-labelled")
        for lang in written.languages:
            for thread in model_labelled.convert(source, lang) if source else ():
                is_debate = thread.meta["source"] in _DEBATE_SITES
                for post, pair in find_pairs(thread):
                    is_surplus = is_debate and verdict(post) == "against"
                    if post.is_labelled and (not is_surplus or self.rng.random() < _KEPT_ATTACKS):
                        rows.append((pair, verdict(post)))
        return cycle(rows, self.rng)


def as_threads(rows: Iterator[Labelled]) -> Iterator[Thread]:
    for number, (pair, side) in zip(count(), rows):
        key = str(number)
        post = Post(pair.text, id=key, verdict=Verdict(side))
        if pair.is_reply:
            post.parent = f"{key}-parent"
            yield Thread([Post(pair.subject, id=post.parent), post], id=key)
        else:
            yield Thread([post], id=key, proposal=pair.subject, question=pair.question)
