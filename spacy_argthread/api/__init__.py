"""`make_digest` and `Digest`, which put the rest together. The commands only call these."""
