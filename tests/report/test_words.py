import json
import re
from importlib.resources import files

import pytest

from spacy_argthread import ArgthreadError
from spacy_argthread.lang import LANGUAGES
from spacy_argthread.report.words import Words, choose_language, shorten

from .survey import TICK, digest_of, read, survey


def blanks(lang):
    phrases = json.loads(files("spacy_argthread.lang").joinpath(lang, "words.json").read_bytes())
    return {key: set(re.findall(r"\{\w+\}", str(value))) for key, value in phrases.items()}


@pytest.mark.parametrize("lang", sorted(set(LANGUAGES) - {"en"}))
def test_every_language_has_every_phrase_with_the_same_blanks(lang):
    assert blanks(lang) == blanks("en")
    text = read(
        digest_of(survey(), side=TICK, group_by="Topic", by=["Ward"], lang=lang), "markdown"
    )
    assert Words(lang)("lead_against") in text and "people" not in text


@pytest.mark.parametrize(
    ("lang", "written"),
    [("en", "1,234 (13%)"), ("de", "1.234 (13\xa0%)"), ("ja", "1,234（13%）")],
)
def test_numbers_are_written_as_the_language_writes_them(lang, written):
    assert Words(lang).share(1234, 0.125) == written


def test_only_nobody_is_0_and_only_everybody_is_100_percent():
    shares = [0, 0.004, 0.005, 0.285, 0.994, 0.995, 1]
    assert list(map(Words("en").percent, shares)) == [
        "0%",
        "<1%",
        "1%",
        "29%",
        "99%",
        ">99%",
        "100%",
    ]


def test_long_text_is_cut_between_words_and_marked():
    assert shorten("Journeys take\nmuch longer", 25) == "Journeys take much longer"
    assert shorten("Journeys take much longer", 22) == "Journeys take much…"
    assert shorten("図書館の移転に反対です", 9) == "図書館の…"


def test_the_language_follows_the_posts_unless_it_is_given():
    assert [choose_language(None, "ja"), choose_language("fr", "ja")] == ["ja", "fr"]
    assert choose_language(None, "it") == "en"
    with pytest.raises(ArgthreadError, match="must be one of"):
        choose_language("it", "en")
