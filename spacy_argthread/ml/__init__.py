"""Thinc architectures, and the arrays that they read. Importing this package registers them."""

from . import (  # noqa: F401
    candidates,
    encoder,
    heads,
    judge_encoder,
    judge_ngrams,
    listener,
    pair_features,
    post_encoder,
    relations,
    sentence_features,
    transformer,
    verdicts,
    word_bilstm,
    words,
)
