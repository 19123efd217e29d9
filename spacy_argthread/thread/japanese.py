from ..lang.ja.sentences import has_prose  # noqa: F401
