"""Thinc architectures, and the arrays that they read. Importing this package registers them."""

from . import candidates, encoder, heads, pair_features, sentence_features, transformer, words  # noqa: F401
