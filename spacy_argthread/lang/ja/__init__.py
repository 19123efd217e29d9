"""Japanese."""

import re

from ..base import Lang, Script, Tokenizer
from . import sentences
from .chunks import chunk_bounds

_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_LETTER = re.compile("[\u3041-\u30ff\uff66-\uff9f\u4e00-\u9fff]")
_OTHER_WORD = re.compile(r"[^\W\d\u3041-\u30ff\uff66-\uff9f\u4e00-\u9fff]+")


def _is_evident(prose: str) -> bool:
    """As many kana and kanji as other words, and more kana than Chinese would borrow.

    A short post such as 反対 needs no kana, if all its kanji are used in Japan.
    """
    if prose.isascii():
        return False
    letters = "".join(_LETTER.findall(prose))
    if len(letters) < max(1, len(_OTHER_WORD.findall(prose))):
        return False
    if len(_KANA.findall(letters)) >= 0.1 * len(letters):
        return True
    return len(letters) < 20 and b"?" not in letters.encode("cp932", errors="replace")


LANG = Lang(
    code="ja",
    name="Japanese",
    contrast="しかし|ただし?、|でも|だが|ですが|とはいえ|けれど",
    both="{}と{}",
    and_more="、など",
    is_evident=_is_evident,
    script=Script(sentence_gaps=sentences.sentence_gaps, runs_on=sentences.runs_on),
    tokenizer=Tokenizer(
        name="argthread.JapaneseTokenizer.v1",
        module=f"{__name__}.tokenizer",
        library="Sudachi",
        imports=("sudachipy", "sudachidict_core"),
        extra="ja",
        chunk_bounds=chunk_bounds,
    ),
    has_prose=sentences.has_prose,
    question=re.compile("[?？]|か[。．]?$"),
    # Sudachi's normal forms drop the inflections, which carry discourse relations.
    word_attr="LOWER",
)
