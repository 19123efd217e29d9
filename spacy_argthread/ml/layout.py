"""A thread as arrays: all that the networks may read. It holds no labels."""

from __future__ import annotations

import re
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..doc import record
from ..errors import ArgthreadError
from ..lang import get_language
from ..lang.blocks import LIST_MARKER
from ..thread import Post, tree

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]
T = TypeVar("T")

TOKEN_ATTRS = (
    *("NORM", "LOWER", "PREFIX", "SUFFIX", "SHAPE"),
    *("IS_STOP", "IS_PUNCT", "LIKE_URL", "LIKE_NUM"),
)
_LINE_BREAK = re.compile("[\n\r\u2028\u2029]")


class Origin(NamedTuple):
    """The sentences are these stretches of `doc`, which earlier components read in `batch`."""

    doc: weakref.ref[Doc]
    batch: list[weakref.ref[Doc]]
    bounds: list[tuple[int, int]]


class Layout:
    """Sentences are numbered through the thread, post after post in the order given.

    For each post: `parent`, `root`, `depth`, `author` (-1 if unknown); its sentences run from
    `firsts[i]` to `firsts[i + 1]`. For each sentence: `texts`, `post`, `paragraph`, `is_quote`,
    `is_own` (the author's prose: no quote, code or blank) and `n_words`. `words[attr]` has the
    tokens that are not white space, sentence after sentence, and `word_sentence` their sentences.
    `thread_firsts` has the first post of each thread, for a layout that `join` made of several.
    """

    def __init__(self, doc: Doc, stored: record.Stored | None = None) -> None:
        stored = stored or record.find(doc)
        if stored is None or any(post.sentences is None for post in stored.thread.posts):
            raise ArgthreadError(
                "this Doc has not been split into posts and sentences: the pipeline needs "
                "thread_senter before thread_encoder"
            )
        self.strings, self.lang = doc.vocab.strings, doc.lang_
        self.readings: dict[Hashable, list[Any]] = {}  # left by pretrained encoders
        self.meanings: Floats | None = None  # their unit vectors, for similarity
        self.states: Any = None  # thread_encoder's, for the discourse classifier
        self.d_states: Any = None  # where that adds its gradient
        self.convention: str | None = None  # of the labels, in training only
        self._memo: dict[Hashable, Any] = {}
        self._read_posts(stored)
        bounds = self._read_sentences(stored)
        self.origins = [Origin(weakref.ref(doc), [weakref.ref(doc)], bounds)]
        self._read_words(doc, bounds)
        is_code = np.array([s.code for s in stored.sentences], dtype=bool)
        self.is_own = ~self.is_quote & ~is_code & (self.n_words > 0)

    def _read_posts(self, stored: record.Stored) -> None:
        self.firsts = ints(stored.firsts)
        self.thread_firsts = ints([0])
        self.parent = ints(stored.parents)
        self.depth = ints(stored.depths)
        self.level_order = ints(tree.level_order(stored.thread))
        self.root = np.arange(len(self.parent))
        for post in self.level_order[self.depth[self.level_order] > 0]:
            self.root[post] = self.root[self.parent[post]]
        names: dict[str | None, int] = {None: -1}
        self.author = ints([names.setdefault(p.author, len(names)) for p in stored.thread.posts])

    def _read_sentences(self, stored: record.Stored) -> list[tuple[int, int]]:
        """Return the stretch of the Doc's text that each sentence is read as."""
        self.texts: list[str] = []
        bounds, opens = [], []
        for post, offset in zip(stored.thread.posts, stored.post_starts, strict=True):
            previous = None
            for start, end in _stretches(post, self.lang):
                self.texts.append(post.text[start:end])
                bounds.append((offset + start, offset + end))
                opens.append(previous is None or _breaks(post.text, previous, start))
                previous = end if start < end else None
        self.post = np.repeat(np.arange(len(self.parent)), np.diff(self.firsts))
        self.paragraph = np.cumsum(ints(opens)) - 1
        self.is_quote = np.array([s.quote for s in stored.sentences], dtype=bool)
        return bounds

    def _read_words(self, doc: Doc, bounds: list[tuple[int, int]]) -> None:
        columns: list[Any] = ["IDX", "IS_SPACE", *TOKEN_ATTRS]
        tokens = doc.to_array(columns).reshape(-1, len(columns)).view(np.int64)
        tokens = tokens[tokens[:, 1] == 0]
        starts, ends = np.searchsorted(tokens[:, 0], ints(bounds).reshape(-1, 2)).T
        self.n_words = ends - starts
        self.word_sentence, rows = spread(starts, ends)
        self.words = {attr: tokens[rows, i] for i, attr in enumerate(TOKEN_ATTRS, 2)}

    @classmethod
    def join(cls, layouts: Sequence[Layout]) -> Layout:
        """Threads of one vocabulary as a forest, so that each feature costs one call in all."""
        if len(layouts) == 1:
            return layouts[0]
        joined = cls.__new__(cls)
        joined.strings, joined.lang = layouts[0].strings, layouts[0].lang
        joined.readings, joined.meanings, joined._memo = {}, None, {}
        joined.states = joined.d_states = joined.convention = None
        joined.origins = [origin for layout in layouts for origin in layout.origins]
        joined.texts = [text for layout in layouts for text in layout.texts]
        joined.words = {a: np.concatenate([one.words[a] for one in layouts]) for a in TOKEN_ATTRS}
        posts = np.cumsum([0, *(len(layout.parent) for layout in layouts)])
        sentences = np.cumsum([0, *map(len, layouts)])
        shifts = {
            **dict.fromkeys(("depth", "author", "is_quote", "is_own", "n_words")),
            **dict.fromkeys(("parent", "root", "level_order", "post", "thread_firsts"), posts),
            **dict.fromkeys(("paragraph", "word_sentence"), sentences),
        }
        for name, shift in shifts.items():
            parts = [getattr(layout, name) for layout in layouts]
            values = np.concatenate(parts)
            if shift is not None:
                values = values + np.repeat(shift[:-1], list(map(len, parts))) * (values >= 0)
            setattr(joined, name, values)
        joined.paragraph = np.cumsum(np.diff(joined.paragraph, prepend=-1) > 0) - 1
        joined.firsts = np.searchsorted(joined.post, np.arange(posts[-1] + 1))
        return joined

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def position(self) -> Ints:
        """Each sentence's number within its post. Blank ones are not counted."""
        return self._n_before[:-1] - self._n_before[self.firsts[self.post]]

    @cached_property
    def post_size(self) -> Ints:
        """For each sentence, how many its post has."""
        return np.diff(self._n_before[self.firsts]).clip(min=1)[self.post]

    @cached_property
    def _n_before(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.n_words > 0)])

    def memo(self, compute: Callable[[Layout], T]) -> T:
        """`compute(self)`, worked out once. Training meets each layout in every epoch."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        return self._memo[compute]


def _stretches(post: Post, lang: str) -> list[tuple[int, int]]:
    """The sentences without their outer white space.

    Many splitters make a list marker such as "1." a sentence. It is read with its item, as
    thread_senter would have it, and is itself left blank. So are the lines of Japanese boards that
    hold only an anchor, an address or a face.
    """
    found: list[tuple[int, int]] = []
    for sentence in post.sentences or ():
        text = post.text[sentence.start : sentence.end]
        start = sentence.end - len(text.lstrip())
        end = start + len(text.strip())
        if found and start < end:
            before, after = found[-1]
            is_marker = LIST_MARKER.fullmatch(post.text[before:after].lstrip("'\"*_"))
            if is_marker and not _breaks(post.text, after, start):
                found[-1], start = (before, before), before
        found.append((start, end))
    if has_prose := get_language(lang).has_prose:
        return [(start, end if has_prose(post.text[start:end]) else start) for start, end in found]
    return found


def _breaks(text: str, start: int, end: int) -> bool:
    return bool(_LINE_BREAK.search(text, start, end))


def ints(values: Any) -> Ints:
    return np.asarray(values, dtype=np.int64)


def spread(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The ranges `starts[i]:ends[i]` end to end, as (each value's i, the values)."""
    lengths = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]
