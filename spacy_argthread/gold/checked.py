"""Which labels a person gave or confirmed, in threads that a model labelled first."""

from __future__ import annotations

from dataclasses import replace

from ..thread import Post, Sentence, Thread

PREFILLED = "prefilled"  # in a thread's `extra`: its unmarked labels are a model's


def is_prefilled(thread: Thread) -> bool:
    """A model's output counts only once it was corrected: until then it may be meant to teach."""
    sentences = (s for post in thread.posts for s in post.sentences or ())
    is_corrected = thread.model is not None and any(s.extra.get("corrected") for s in sentences)
    return thread.extra.get(PREFILLED) is True or is_corrected


def only_checked(threads: list[Thread]) -> list[Thread]:
    """Without the labels that nobody looked at. Their sentences stay, as context."""
    models = [thread.model for thread in threads if is_prefilled(thread) and thread.model]
    names = {model.get("name") for model in models}
    return [
        replace(thread, posts=list(map(_checked_post, thread.posts)))
        if is_prefilled(thread) or (thread.model and thread.model.get("name") in names)
        else thread
        for thread in threads
    ]


def count_labelled(threads: list[Thread]) -> int:
    sentences = (s for thread in threads for post in thread.posts for s in post.sentences or ())
    return sum(bool(s.role or s.link) and not (s.quote or s.code) for s in sentences)


def _checked_post(post: Post) -> Post:
    sentences = post.sentences and list(map(_checked_sentence, post.sentences))
    return replace(post, sentences=sentences, verdict=None)


def _checked_sentence(sentence: Sentence) -> Sentence:
    if not sentence.extra.get("link_corrected"):
        sentence = replace(sentence, link=None, no_link=False)
    role = sentence.role if sentence.extra.get("corrected") else None
    return replace(sentence, role=role, score=None, relation=None)
