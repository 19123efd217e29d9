from ..lang.ja.tokenizer import JapaneseTokenizer, make_japanese_tokenizer  # noqa: F401
