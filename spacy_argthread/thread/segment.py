from ..lang.segment import sentences_of, split_sentences  # noqa: F401
