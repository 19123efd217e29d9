"""Pairs from the model-written consultations in corpus/, with the proposal in many wordings."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import srsly

from spacy_argthread.ml.judge_pairs import Pair
from spacy_argthread.thread import verdicts

from ..corpora import consultations

T = TypeVar("T")
Labelled = tuple[Pair, str]
Record = dict[str, Any]

_OPPOSITE = {"for": "against", "against": "for", "neither": "neither"}
_LABEL_SIDES = {"support": "for", "attack": "against"}
# "I oppose this plan" opposes whatever is proposed, so it cannot be put to the opposite proposal.
_POINTS_BACK = re.compile(
    r"support|oppos|object|agree|in favou?r|against|vote|approve|reject|\bidea|\bidee|idée|\bplan"
    r"|th(is|e) (proposal|rule|bill|change)|\b(yes|no)([,.!]| please| thank)"
    r"|賛成|反対|支持|案|favor|contra\b"
    r"|propuesta|proposta|acuerdo|acord|apoyo|suport|\bcontre|\bpour ?[.!,]|projet|accord"
    r"|dafür|dagegen|vorschlag|withdraw|refuse|reconsider|go ahead|about time"
    r"|(drop|scrap|do) (it|this)|撤回|見直し|retir|ablehn",
    re.IGNORECASE,
)
# A consultation's first wording is its name, unless it is a command or undoes something.
_NO_NAME = re.compile(
    r"^(keep|end|ending|scrap|bring|restore|lift|restart|drop|no|retire|save|axe|cancel|permanent)\b"
    r"|(removal|repeal|rollback|return)$",
    re.IGNORECASE,
)
# What real users propose to keep is nearly always the scheme that the comments are about.
_KEEPS = re.compile(r"keep\b", re.IGNORECASE)
_TITLE = 2  # of the letters' wordings
_CHOICE = re.compile(r"\{([^{}]*)\}")


def only_if_plain(rows: Iterator[Labelled]) -> Iterator[Labelled]:
    """For a model that cannot read the proposal, a side that is only implied is no side. It would
    learn that gloom is opposition, which is wrong for half of all proposals."""
    for pair, side in rows:
        yield pair, side if _POINTS_BACK.search(pair.text) else "neither"


def side_of(label: str | None) -> str:
    """Of a link's label or a corpus's side. A mixed view and a non-answer take none."""
    return label if label in _OPPOSITE else _LABEL_SIDES.get(label or "", "neither")


def cycle(items: Iterable[T], rng: random.Random) -> Iterator[T]:
    """For ever, in a new order each time."""
    listed = list(items)
    while listed:
        rng.shuffle(listed)
        yield from listed


class Written:
    """`folder` is the project's corpus/."""

    def __init__(self, folder: Path, languages: Sequence[str], rng: random.Random) -> None:
        self.folder, self.languages, self.rng = folder, languages, rng
        self.prompts = srsly.read_json(folder / "written-prompts.json")["languages"]
        self.short = srsly.read_json(folder / "written-replies.json")["languages"]
        every = (each for lang in languages for each in consultations.read(folder, lang))
        self.consultations = [each for each in every if each["proposal"]]

    def comments(self) -> Iterator[Labelled]:
        """Three in ten of those that can be are put to the opposite proposal."""
        rng = self.rng
        for consultation, comment in cycle(self._top_level(), rng):
            lang = consultation["lang"]
            text, side = _join(comment["sentences"], lang), side_of(comment["side"])
            is_long = len(text) > (20 if lang == "ja" else 50)
            turned = is_long and not _POINTS_BACK.search(text) and rng.random() < 0.3
            own = None if turned else consultation["question"]
            questions = [None, own, rng.choice(self.prompts[lang]["open"])]
            (question,) = rng.choices(questions, [70, 15, 15])
            pair = Pair(self.wording(consultation, turned), text, question)
            yield pair, _OPPOSITE[side] if turned else side

    def letters(self, part: str = "letters") -> Iterator[Labelled]:
        """Rambling and indirect, like real ones. Their writer marked those that cannot turn.

        The part `surveys` has short answers on trials whose names promise what opponents miss.
        """
        for lang, consultation, comment in cycle(self._read(part), self.rng):
            turned = not comment["points_back"] and self.rng.random() < 0.3
            wording = self.rng.choice(consultation["opposites" if turned else "wordings"])
            if _KEEPS.match(wording) and turned:
                wording, turned = self.rng.choice(consultation["wordings"]), False
            title = consultation["wordings"][_TITLE]
            if not (turned or _NO_NAME.search(title)) and self.rng.random() < 0.35:
                wording = self.rng.choice(self.prompts[lang]["same"]).format(title)
            side = comment["side"]
            yield Pair(wording, comment["text"]), _OPPOSITE[side] if turned else side

    def implied_sides(self) -> Iterator[Labelled]:
        """Comments on a civic platform, where to add a wish is for, and to prefer another way is
        against. A platform's proposal is a post, and is sometimes given only by its title."""
        for _, record, comment in cycle(self._read("platform"), self.rng):
            subject, is_reply = record["text"], record["title"] is None or self.rng.random() < 0.65
            if record["title"]:
                parts = [record["title"], subject if is_reply else ""]
                subject = "\n\n".join(filter(None, parts))
            yield Pair(subject, comment["text"], is_reply=is_reply), comment["side"]

    def leading_questions(self) -> Iterator[Labelled]:
        """A drawback that was asked for seldom makes its writer an opponent. A claim does."""
        rng = self.rng
        sided = [found for found in self._top_level() if found[1]["side"] in ("for", "against")]
        for consultation, comment in cycle(sided, rng):
            side, sentences = comment["side"], comment["sentences"]
            points = {point["id"] for point in consultation["key_points"] if point["side"] == side}
            reasons = [
                s for s in sentences if s["role"] == "premise" and points & {*s["key_points"]}
            ]
            claims = [s for s in sentences if side_of(_label_to_parent(s)) == side]
            if reasons and rng.random() < 0.45:
                invited, said = side, [rng.choice(reasons)]
                side = "neither" if rng.random() < 0.65 else side
            elif claims:
                invited = rng.choice([side, _OPPOSITE[side]])
                said = [s for s in sentences if s in claims[:1] + reasons[:1]]
            else:
                continue
            lang = consultation["lang"]
            question = rng.choice(self.prompts[lang][f"invites_{invited}"])
            yield Pair(self.wording(consultation), _join(said, lang), question), side

    def short_replies(self) -> Iterator[Labelled]:
        """Plain verdicts, which mean the same under any proposal, and one-line reasons."""
        rng, rows = self.rng, []
        subjects: dict[str, list[str]] = {}
        for each in self.consultations:
            wordings = [each["proposal"], each["opposite"], *each["wordings"][1:2]]
            subjects.setdefault(each["lang"], []).extend(wordings)
        for lang in self.languages:
            plain = [(side, self.prompts[lang][side] * 2) for side in ("for", "against")]
            groups = [(None, [*self.short[lang]["replies"].items(), *plain])]
            groups += [(key, own.items()) for key, own in self.short[lang]["proposals"].items()]
            for proposal, by_side in groups:
                rows += [(lang, proposal, t, side_of(side)) for side, own in by_side for t in own]
        for lang, proposal, text, side in cycle(rows, rng):
            if proposal and side != "neither" and rng.random() < 0.2:
                text = f"{rng.choice(self.prompts[lang][side])} {text}"
            subject = proposal or rng.choice(subjects[lang])
            yield Pair(subject, text, is_reply=rng.random() < 0.35), side

    def plain_statements(self) -> Iterator[Labelled]:
        """Made from patterns, and put before or after some of a comment on the same side."""
        rng = self.rng
        for consultation, comment in cycle(self._top_level(), rng):
            lang, side = consultation["lang"], side_of(comment["side"])
            patterns, name = self.prompts[lang]["patterns"], _name(consultation)
            text = self._expand(rng.choice(patterns[side]) + "END", patterns)
            if name is None and "NAME" in text:
                continue
            text = " ".join(text.replace("NAME", name or "").split())
            sentences = comment["sentences"][: rng.choice([0, 0, 1, 2, 9])]
            sentences.insert(rng.choice([0, 0, len(sentences)]), {"text": text})
            if rng.random() < 0.3:
                sentences.append({"text": self._expand(patterns["aside"], patterns)})
            subject = self.wording(consultation)
            yield Pair(subject, _join(sentences, lang), is_reply=rng.random() < 0.3), side

    def replies(self) -> Iterator[Labelled]:
        """Comments that answer another comment, once each."""
        for consultation in self.consultations:
            lang, comments = consultation["lang"], consultation["comments"]
            for comment in (each for each in comments if each["reply_to"] is not None):
                labels = list(map(_label_to_parent, comment["sentences"]))
                lead = labels.count("support") - labels.count("attack")
                parent = _join(comments[comment["reply_to"]]["sentences"], lang)
                pair = Pair(parent, _join(comment["sentences"], lang), is_reply=True)
                yield pair, verdicts.side_of(lead)

    def forum_openers(self) -> Iterator[Labelled]:
        """The forums' first comments, as replies to the proposal."""
        for consultation, comment in self._top_level():
            if consultations.is_forum(consultation):
                text = _join(comment["sentences"], consultation["lang"])
                yield Pair(consultation["proposal"], text, is_reply=True), side_of(comment["side"])

    def asides(self) -> Iterator[Labelled]:
        """Greetings, thanks and reasons, alone. Or "Thank you" would seem to agree."""
        rows = (
            (consultation["proposal"], sentence["text"])
            for consultation, comment in self._top_level()
            for sentence in comment["sentences"]
            if sentence["role"] != "claim" and not _POINTS_BACK.search(sentence["text"])
        )
        for proposal, text in cycle(rows, self.rng):
            yield Pair(proposal, text, is_reply=self.rng.random() < 0.5), "neither"

    def _expand(self, text: str, patterns: Record) -> str:
        for key in filter(str.isupper, patterns):
            text = text.replace(key, patterns[key])
        while choice := _CHOICE.search(text):
            text = text.replace(choice[0], self.rng.choice(choice[1].split("|")), 1)
        return text

    def _read(self, part: str) -> Iterator[tuple[str, Record, Record]]:
        for lang in self.languages:
            for path in self.folder.glob(f"written-{part}/{lang}.jsonl"):
                for record in srsly.read_jsonl(path):
                    yield from ((lang, record, comment) for comment in record["comments"])

    def _top_level(self) -> list[tuple[Record, Record]]:
        return [(c, x) for c in self.consultations for x in c["comments"] if x["reply_to"] is None]

    def wording(self, consultation: Record, turned: bool = False) -> str:
        """Most opposites begin "Keep". So that no word turns the side round by itself, "Keep the
        NAME" also stands for the proposal, and "Scrap the NAME" for its opposite. A third of these
        names, like many real ones, do not say what is proposed."""
        rng, name, prompts = self.rng, _name(consultation), self.prompts[consultation["lang"]]
        if name and rng.random() < (0.55 if turned else 0.5):
            named = self._expand(rng.choice(prompts["names"]), {"NAME": name})
            pattern = rng.choice(prompts["opposite" if turned else "same"])
            return pattern.format(" ".join(named.split()))
        if turned:
            is_kept = name and _KEEPS.match(consultation["opposite"]) and rng.random() < 0.8
            return self.wording(consultation, turned) if is_kept else consultation["opposite"]
        return rng.choice([consultation["proposal"], *consultation["wordings"]])


def _name(consultation: Record) -> str | None:
    if not consultation["wordings"] or _NO_NAME.search(name := consultation["wordings"][0]):
        return None
    is_proper = not name[1].islower() or name.split()[0] in consultation["proposal"][1:]
    return name if is_proper or consultation["lang"] != "en" else name[0].lower() + name[1:]


def _label_to_parent(sentence: Record) -> str | None:
    link = sentence.get("link") or {}
    return link.get("label") if link.get("to") == "parent" else None


def _join(sentences: Iterable[Record], lang: str) -> str:
    return ("" if lang == "ja" else " ").join(sentence["text"] for sentence in sentences)
