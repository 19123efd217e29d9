"""`thread_senter`: sentence bounds that respect posts, lines, lists, quotes and code."""

from __future__ import annotations

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..doc.sentences import set_sentences


@Language.factory("thread_senter", assigns=["token.is_sent_start", "doc.sents", "doc._.thread"])
def make_thread_senter(nlp: Language, name: str) -> ThreadSenter:
    return ThreadSenter(name)


class ThreadSenter(Pipe):
    def __init__(self, name: str = "thread_senter") -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        set_sentences(doc, label_quotes=True)
        return doc
