"""What the places and the shared words of two sentences say about a link between them.

The self-loop has the first column to itself. Trained pipelines depend on these exact columns: a
change needs a new registry version.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from spacy.util import registry

from .layout import Floats, Ints, Layout
from .overlap import content_words, cosine, coverage, last_quote, merged, quote_starts, word_pairs
from .sentence_features import Features, closes_paragraph, opens_paragraph, same_author, stack

# Adam moves each weight at one pace, so larger inputs let these few columns be learned before
# the many word weights have memorised the corpus.
SCALE = 4.0


@registry.misc("argthread.within_post_features.v1")
def build_within_post_features() -> Features:
    return Features(within_post_features, 18)


@registry.misc("argthread.between_post_features.v1")
def build_between_post_features() -> Features:
    return Features(between_post_features, 31)


def within_post_features(layout: Layout, sources: Ints, targets: Ints) -> Floats:
    step = targets - sources
    paragraphs = layout.paragraph[targets] - layout.paragraph[sources]
    opens, quote = layout.memo(opens_paragraph), layout.memo(last_quote)
    overlap = cosine(layout.memo(content_words), sources, targets)
    return _with_loop(
        step == 0,
        [
            step == -1,
            step == -2,
            step == 1,
            step == 2,
            step > 0,
            np.log(abs(step).clip(1, 50)),
            paragraphs == 0,
            paragraphs == -1,
            np.log1p(abs(paragraphs).clip(max=20)),
            (paragraphs == 0) & opens[targets],
            (paragraphs == 0) & layout.memo(closes_paragraph)[targets],
            (paragraphs != 0) & opens[sources],
            layout.position[targets] == 0,
            _is_title(layout, targets),
            quote[sources] != quote[targets],
            2 * overlap,
            overlap > 0,
        ],
    )


def between_post_features(layout: Layout, sources: Ints, targets: Ints) -> Floats:
    loop = sources == targets
    own, other = layout.post[sources], layout.post[targets]
    hops = layout.depth[own] - layout.depth[other]
    stems, pairs = layout.memo(content_words), layout.memo(word_pairs)
    overlap = cosine(stems, sources, targets) * ~loop
    quote = layout.memo(last_quote)[sources]
    quoted = (quote >= 0) & ~loop
    copied = cosine(pairs, quote, targets) * quoted
    run = layout.memo(quote_starts)[quote]
    post_words, paragraph_words, run_pairs, post_quote_pairs = layout.memo(_merged_words)
    in_post = coverage(post_words, layout.firsts[own], stems, targets) * ~loop
    in_paragraph = coverage(paragraph_words, layout.paragraph[sources], stems, targets) * ~loop
    in_run = coverage(run_pairs, run, pairs, targets) * quoted
    in_quotes = coverage(post_quote_pairs, layout.firsts[own], pairs, targets) * ~loop
    opening = cosine(stems, layout.firsts[own], targets) * ~loop
    progress = (layout.position + 0.5) / layout.post_size
    return _with_loop(
        loop,
        [
            hops > 1,
            (hops > 1) & (layout.depth[other] == 0),
            same_author(layout, own, other),
            _is_title(layout, targets),
            _is_title(layout, targets) & (hops == 1),
            _is_title(layout, targets) & (quote >= 0),
            layout.position[targets] == 0,
            layout.position[targets] == layout.post_size[targets] - 1,
            layout.memo(opens_paragraph)[targets],
            layout.memo(closes_paragraph)[targets],
            progress[targets],
            abs(progress[sources] - progress[targets]),
            np.log(layout.post_size[targets].clip(max=100)) / 2,
            3 * overlap,
            overlap > 0,
            share_of_best(overlap, sources),
            3 * cosine(pairs, sources, targets),
            2 * in_paragraph,
            2 * in_post,
            share_of_best(in_post, sources),
            3 * opening,
            share_of_best(opening, sources),
            quoted,
            2 * copied,
            share_of_best(copied, sources) * (copied > 0.2),
            2 * copied / (sources - quote).clip(min=1),
            2 * cosine(pairs, run, targets) * quoted,
            2 * in_run,
            2 * in_quotes,
            np.log1p(layout.n_words[targets].clip(max=100)) - 3,
        ],
    )


def _merged_words(layout: Layout) -> tuple[Any, ...]:
    stems, pairs = layout.memo(content_words), layout.memo(word_pairs)
    post = layout.firsts[layout.post]
    return (
        merged(stems, post, layout.is_own),
        merged(stems, layout.paragraph, layout.is_own),
        merged(pairs, layout.memo(quote_starts), layout.is_quote),
        merged(pairs, post, layout.is_quote),
    )


def _is_title(layout: Layout, sentences: Ints) -> Any:
    return (layout.position[sentences] == 0) & (layout.depth[layout.post[sentences]] == 0)


def share_of_best(values: Any, sources: Ints) -> Any:
    _, group = np.unique(sources, return_inverse=True)
    best = np.full(group.max(initial=0) + 1, 1e-6, dtype=values.dtype)
    np.maximum.at(best, group, values)
    return (values / best[group]) ** 2


def _with_loop(loop: Any, columns: list[Any]) -> Floats:
    matrix = stack([loop, *columns])
    matrix[loop, 1:] = 0
    return matrix * SCALE
