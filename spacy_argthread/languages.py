from .lang import blank, get_language  # noqa: F401

NO_SUDACHI = (
    'Japanese needs the Sudachi tokenizer: pip install "spacy-argthread[ja]", or in a clone '
    'pip install ".[ja]"'
)


def can_tokenize_japanese() -> bool:
    return get_language("ja").missing() is None
