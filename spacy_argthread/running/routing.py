"""Which pipeline a thread's language calls for, and what is said when it is not that language's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..lang import DEFAULT, get_language, identify
from ..thread import Post, Sentence, Thread

MULTILINGUAL = "xx"
MISMATCH, UNMEASURED = "mismatch", "unmeasured"
OTHER_LANGUAGES = "other_languages"
_MEASURES = ("accuracy", "share_error")


@dataclass(slots=True)
class Identified(Thread):
    """A thread with the language that was settled for it among its neighbours, if any was."""

    language: str | None = field(default=None, kw_only=True)


def language_of(thread: Thread) -> str | None:
    return thread.language if isinstance(thread, Identified) else identify(thread)


def identified(batches: Iterable[list[Thread]]) -> Iterator[Thread]:
    """A thread that is too short to tell takes the language of most threads around it.

    Each batch halves the earlier ones' votes, so that a file in a new language soon prevails.
    """
    votes: dict[str, float] = {}
    for batch in batches:
        codes = list(map(language_of, batch))
        votes = {code: n / 2 for code, n in votes.items()}
        for told in filter(None, codes):
            votes[told] = votes.get(told, 0) + 1
        short = [thread for thread, code in zip(batch, codes, strict=True) if not code]
        if len(short) > sum(votes.values()) and (code := _identify_together(short)):
            votes[code] = votes.get(code, 0) + len(short) / 2
        usual = max(votes, key=votes.__getitem__, default=None)
        for thread, code in zip(batch, codes, strict=True):
            yield with_language(thread, code or usual)


def with_language(thread: Thread, language: str | None, **changes: Any) -> Identified:
    """A thread whose language was settled keeps that, unless it is changed."""
    if isinstance(thread, Identified) and not changes:
        return thread
    given = {each.name: getattr(thread, each.name) for each in fields(Thread)}
    return Identified(**given | changes, language=language)


def _identify_together(threads: list[Thread]) -> str | None:
    texts = (p.text[:200] for thread in threads for p in thread.posts[:3] if not p.is_skipped)
    return identify(Thread([Post(text) for text in texts]))


def choose_pipeline(language: str | None, size: str, bundled: Collection[str]) -> str:
    names = (f"{code}_{size}" for code in (language or DEFAULT, MULTILINGUAL))
    return next((name for name in names if name in bundled), f"{DEFAULT}_{size}")


def language_status(language: str | None, meta: dict[str, Any]) -> str | None:
    """None if the pipeline with this `meta` was made and measured for that language."""
    if language in (None, meta["lang"], *meta.get("languages", ())):
        return None
    return UNMEASURED if meta["lang"] == MULTILINGUAL else MISMATCH


def marked(thread: Thread, language: str | None, meta: dict[str, Any]) -> Thread:
    """The result of the pipeline with this `meta`, less what cannot be trusted in `language`."""
    if (status := language_status(language, meta)) is None:
        return thread
    posts = [trusted(post, status) for post in thread.posts]
    model = {key: value for key, value in (thread.model or {}).items() if key not in _MEASURES}
    model["language"] = {"detected": language, "status": status}
    return replace(thread, posts=posts, model=model)


def other_languages(thread: Thread) -> list[dict[str, Any]]:
    """For the posts that are not in the thread's language: `detected`, `status` and `posts`."""
    parts = (thread.model or {}).get(OTHER_LANGUAGES)
    return [
        part
        for part in (parts if isinstance(parts, list) else ())
        if isinstance(part, dict) and {"detected", "status", "posts"} <= part.keys()
    ]


def trusted(post: Post, status: str) -> Post:
    def sentence(given: Sentence) -> Sentence:
        link = given.link
        if status == MISMATCH and link and link.post != post.id:
            link = replace(link, label=None, neutral=False)
        return replace(given, link=link, relation=None)

    sentences = post.sentences and list(map(sentence, post.sentences))
    return replace(post, sentences=sentences, verdict=None if status == MISMATCH else post.verdict)


class OtherLanguages:
    """Counts the marked threads and posts, for a warning at the end of a run."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str, str]] = Counter()

    def add(self, thread: Thread) -> str | None:
        """Returns the thread's status, if it has one."""
        for part in other_languages(thread):
            self.counts[str(part["status"]), str(part["detected"]), "post"] += part["posts"]
        mark = (thread.model or {}).get("language")
        if not isinstance(mark, dict) or mark.get("status") not in (MISMATCH, UNMEASURED):
            return None
        self.counts[mark["status"], str(mark.get("detected")), "thread"] += 1
        return mark["status"]

    def warnings(self) -> Iterator[str]:
        consequences = {
            MISMATCH: "read by a pipeline of another language. Roles and links are unreliable, "
            "and no sides or discourse relations are given",
            UNMEASURED: "read by the multilingual pipeline, whose accuracy there is unmeasured",
        }
        for status, consequence in consequences.items():
            found = [
                f"{n:,} {noun}{'s' * (n > 1)} in {get_language(code).name}"
                for (own, code, noun), n in self.counts.most_common()
                if own == status
            ]
            if found:
                yield f"{', '.join(found)}: {consequence}"
