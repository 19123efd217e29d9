"""Sentence vectors from spacy-transformers' `transformer` component."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model, reduce_mean
from thinc.types import Floats2d

from ..doc.views import ThreadView
from ..errors import ArgthreadError
from .encoder import SentenceModel
from .layout import Ints, Layout, ints, spread

NAME = "transformer_listener"


@registry.architectures("argthread.TransformerListener.v1")
def build_transformer_listener(
    width: int, grad_factor: float = 1.0, upstream: str = "*"
) -> SentenceModel:
    """The mean of each sentence's tokens. `width` is the transformer's, and the other settings
    are those of spacy-transformers' own listener."""
    build = registry.architectures.get("spacy-transformers.TransformerListener.v1")
    tokens = build(pooling=reduce_mean(), grad_factor=grad_factor, upstream=upstream)
    tokens.get_ref("listener").set_dim("nO", width)
    return Model(NAME, _forward, layers=[tokens], dims={"nO": width})


@registry.misc("argthread.post_spans.v1")
def make_post_spans(window: int, stride: int) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Strided spans that never cross a post, so that no post is swayed by its neighbours."""
    return partial(_post_spans, window, stride)


def _post_spans(window: int, stride: int, docs: Iterable[Doc]) -> list[list[Span]]:
    def windows(span: Span) -> list[Span]:
        starts = range(0, max(len(span) - window + stride, min(len(span), 1)), stride)
        return [span[start : start + window] for start in starts]

    def posts(doc: Doc) -> list[Span]:
        return [post.span for post in ThreadView(doc).posts] if doc._.thread else [doc[:]]

    return [[part for span in posts(doc) for part in windows(span)] for doc in docs]


def _forward(model: Model, layouts: list[Layout], is_train: bool) -> tuple[Floats2d, Callable]:
    origins = [origin for layout in layouts for origin in layout.origins]
    batches = {id(origin.batch): origin.batch for origin in origins}.values()
    docs: list[Any] = [doc() for batch in batches for doc in batch]
    # The library's listener would give zeros for a Doc that its component has not read.
    if not is_train and not all(doc is not None and doc._.trf_data for doc in docs):
        raise ArgthreadError(
            "thread_encoder listens to a transformer component that has not read this thread. "
            "That must come before it and be enabled, and only `spacy train` can train the two"
        )
    outputs, backprop_tokens = model.layers[0](docs, is_train)
    ops, width = model.ops, model.get_dim("nO")
    if others := {each.shape[1] for each in outputs if len(each)} - {width}:
        raise ArgthreadError(f"the transformer's width is {others.pop()}, not {width}")
    ends = np.cumsum([0, *map(len, outputs)])
    offsets = dict(zip(map(id, docs), ends[:-1], strict=True))
    bounds = [_tokens(o.doc(), o.bounds) + offsets[id(o.doc())] for o in origins]
    starts, stops = np.concatenate(bounds).T
    rows, lengths = ops.asarray1i(spread(starts, stops)[1].tolist()), ops.asarray1i(stops - starts)
    tokens = ops.xp.concatenate([each.reshape(len(each), width) for each in outputs])

    def backprop(d_means: Floats2d) -> None:
        d_tokens = ops.alloc2f(*tokens.shape)
        ops.scatter_add(d_tokens, rows, ops.backprop_reduce_mean(ops.as_contig(d_means), lengths))
        backprop_tokens(ops.xp.split(d_tokens, ends[1:-1].tolist()))

    return ops.reduce_mean(tokens[rows], lengths), backprop


def _tokens(doc: Any, bounds: list[tuple[int, int]]) -> Ints:
    """(n_sentences, 2): where each stretch of characters starts and ends among the tokens."""
    return np.searchsorted(ints(doc.to_array("IDX")), ints(bounds).reshape(-1, 2))
