import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import spacy_argthread
from spacy_argthread.report.words import LANGUAGES

from ..digest.samples import digest_from

PACKAGE = Path(spacy_argthread.__file__).parent


def phrases(lang, part):
    return json.loads((PACKAGE / "lang" / lang / "page.json").read_text("utf-8"))[part]


def blanks(phrase):
    return set(re.findall(r"\{(\w+)\}", str(phrase)))


@pytest.mark.parametrize("part", ["report", "workbench"])
def test_every_language_has_every_phrase_with_the_same_blanks(part):
    wanted = {key: blanks(phrase) for key, phrase in phrases("en", part).items()}
    for lang in LANGUAGES:
        assert {key: blanks(phrase) for key, phrase in phrases(lang, part).items()} == wanted


@pytest.mark.parametrize("part", ["report", "workbench"])
def test_every_phrase_that_a_script_names_exists(part):
    scripts = "".join(path.read_text("utf-8") for path in (PACKAGE / part).glob("assets/*.js"))
    named = set(re.findall(r'\bt\(\s*"(\w+)"', scripts))
    assert len(named) > 50
    assert named <= phrases("en", "report").keys() | phrases("en", part).keys()


def test_only_categories_enter_the_page(consultation):
    posts = [
        replace(post, meta=post.meta | {"officer's note": f"Ring back about case {n}"})
        for n, post in enumerate(consultation.posts)
    ]
    page = digest_from(replace(consultation, posts=posts)).to_bytes("html").decode()
    assert '["ward","north"]' in page
    assert "Ring back" not in page
