"""The distinct comments of a corpus, placed in a Space."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..claims import Claims
from .old_encoder import Encoder
from .space import Space
from .vocabulary import Vocabulary

_MAX_SENTENCES = 60


class Comments:
    """Copies are one comment, so that a form letter cannot bend the themes towards itself.

    Comments are in the order of their text, so the order of the input does not matter. `posts`
    has each one's posts, and `lines` the sentences of the first of them. `more` are further texts
    for the space, which follow the comments. `addressed` are the authors who got a reply.
    """

    def __init__(self, claims: Claims, encoder: Encoder | None, more: Sequence[str] = ()) -> None:
        corpus = claims.corpus
        original = {post: posts[0] for posts in claims.copies for post in posts}
        same: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for post in corpus.comments():
            own = corpus.own_lines(original.get(post, post))[:_MAX_SENTENCES]
            same[tuple(corpus.lines[line].text for line in own)].append(post)
        self.claims = claims
        self.sentences = sorted(same)
        self.posts = [same[text] for text in self.sentences]
        self.lines = [
            corpus.own_lines(original.get(first, first))[:_MAX_SENTENCES]
            for first, *_ in self.posts
        ]
        self.numbers = np.arange(len(self.posts))
        parents = (corpus.entries[e.parent].post for e in corpus.entries if e.parent >= 0)
        self.addressed = {post.author.casefold() for post in parents if post.author}
        self.vocabulary = Vocabulary(corpus.languages)
        texts = [*self.sentences, *([text] for text in more)]
        self.space = Space(texts, len(self.posts), self.vocabulary, encoder)

    def text(self, number: int) -> str:
        return "\n".join(self.sentences[number])
