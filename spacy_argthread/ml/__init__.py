"""Thinc architectures, and the arrays that they read. Importing this package registers them."""

from . import (  # noqa: F401
    candidates,
    encoder,
    heads,
    pair_features,
    relations,
    sentence_features,
    transformer,
    word_bilstm,
    words,
)
