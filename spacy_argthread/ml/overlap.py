"""Word overlap between sentences, and the quote that each sentence follows."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from .layout import Bools, Floats, Ints, Layout, spread

_STEM_CHARS = 5


def content_words(layout: Layout) -> csr_array:
    """A row of unit length for each sentence: the stems of its words, less the stop words."""
    keep = (layout.words["IS_STOP"] == 0) & (layout.words["IS_PUNCT"] == 0)
    norms, which = np.unique(layout.words["NORM"][keep], return_inverse=True)
    stems: dict[str, int] = {}
    columns = [
        stems.setdefault(layout.strings[norm][:_STEM_CHARS], len(stems))
        for norm in norms.view(np.uint64).tolist()
    ]
    return _unit_rows(len(layout), layout.word_sentence[keep], np.array(columns, int)[which])


def word_pairs(layout: Layout) -> csr_array:
    """A row of unit length for each sentence: its pairs of adjacent words. Copies share them."""
    keep = layout.words["IS_PUNCT"] == 0
    norms, sentence = layout.words["NORM"][keep], layout.word_sentence[keep]
    adjacent = sentence[1:] == sentence[:-1]
    _, columns = np.unique((norms[:-1] * 31 + norms[1:])[adjacent], return_inverse=True)
    return _unit_rows(len(layout), sentence[1:][adjacent], columns)


def cosine(rows: csr_array, first: Ints, second: Ints) -> Floats:
    if not len(first):
        return np.zeros(0, dtype=np.float32)
    return rows[first].multiply(rows[second]).sum(axis=1)


def merged(rows: csr_array, groups: Ints, members: Bools) -> csr_array:
    """Row `g` has the words of the member sentences in group `g`. Groups are sentence numbers."""
    entries = rows.tocoo()
    keep = members[entries.row]
    ones = np.ones(keep.sum(), dtype=np.float32)
    return csr_array((ones, (groups[entries.row[keep]], entries.col[keep])), shape=rows.shape)


def coverage(wholes: csr_array, groups: Ints, rows: csr_array, sentences: Ints) -> Floats:
    """The share of each sentence's words that its group has, damped for short sentences.

    The cost follows the sentences' lengths, however large the groups are.
    """
    starts, ends = rows.indptr[sentences], rows.indptr[sentences + 1]
    pair, entry = spread(starts, ends)
    found = wholes[groups[pair], rows.indices[entry]] > 0 if len(pair) else None
    return (np.bincount(pair, found, len(sentences)) / (ends - starts + 2)).astype(np.float32)


def quote_starts(layout: Layout) -> Ints:
    """For each quoted sentence, the first of its unbroken run of quoted sentences."""
    opens = ~np.roll(layout.is_quote, 1) | (layout.position == 0)
    return np.maximum.accumulate(np.where(opens, np.arange(len(layout)), 0))


def last_quote(layout: Layout) -> Ints:
    """For each sentence, the nearest quoted sentence before it in its post, or -1."""
    latest = np.maximum.accumulate(np.where(layout.is_quote, np.arange(len(layout)), -1))
    return np.where(layout.is_own & (latest >= layout.firsts[layout.post]), latest, -1)


def _unit_rows(n_rows: int, rows: Ints, columns: Ints) -> csr_array:
    shape = (n_rows, int(columns.max(initial=0)) + 1)
    matrix = csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)
    counts = np.diff(matrix.indptr)
    matrix.data = np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32)
    return matrix
