"""`spacy project run verdicts`, on the project's own corpus and a few invented replies."""

import shutil
from collections import Counter
from itertools import islice

import pytest
import srsly
from spacy.util import load_config

from scripts.project import Project
from scripts.verdicts import recipe, teaching
from scripts.verdicts.mixture import LANGUAGES, Mixture
from spacy_argthread import load
from spacy_argthread.loading import PIPELINES
from spacy_argthread.ml.judge_pairs import Pair
from spacy_argthread.thread import Post, Thread

from ..helpers import ROOT

PARENT = "We should close the road."
REPLIES = {"I oppose this.": "against", "I fully support this.": "for"}


@pytest.mark.parametrize("name", LANGUAGES)
def test_the_written_corpus_alone_has_every_side(name):
    rows = list(islice(Mixture(ROOT / "corpus", lambda _: None).train(name), 600))
    sides = Counter(side for _, side in rows)
    assert sides.keys() == {"for", "against", "neither"} and min(sides.values()) > 40
    assert all(pair.subject.strip() and pair.text.strip() for pair, _ in rows)


def test_a_teacher_is_asked_only_once(tmp_path):
    pairs, kept = [Pair(PARENT, text, is_reply=True) for text in REPLIES], tmp_path / "kept.json"
    wanted = list(zip(pairs, REPLIES.values(), strict=True))
    assert teaching.judged("en_sm", pairs, kept) == wanted
    assert teaching.judged("no such pipeline", pairs, kept) == wanted


@pytest.mark.slow
def test_sm_learns_what_only_its_teacher_labelled(tmp_path, monkeypatch):
    texts = [f"Poppycock, balderdash {n}" for n in range(12)]
    posts = [Post(PARENT, id="0"), *(Post(text, id=text, parent="0") for text in texts)]
    (folder := tmp_path / "model-labelled" / "unlabelled").mkdir(parents=True)
    srsly.write_jsonl(folder / "en-forum.jsonl", [Thread(posts).to_dict()])
    srsly.write_jsonl(folder.parent / "en.jsonl", [Thread(posts, meta={"source": "x"}).to_dict()])
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    (tmp_path / "configs").mkdir()
    short = load_config(ROOT / "configs" / "judge_sm.cfg", overrides={"training.max_steps": 30})
    short.to_disk(tmp_path / "configs" / "judge_sm.cfg")
    project = Project(tmp_path, [tmp_path], print)
    monkeypatch.setattr(recipe, "judged", lambda _, pairs, __: [(p, "against") for p in pairs])

    shipped = shutil.copytree(PIPELINES / "en_sm", tmp_path / "en_sm")
    recipe.ship(recipe.train(project, "en_sm"), shipped, [])
    nlp = load(shipped)
    asked = [Post("Poppycock, balderdash"), Post("I fully support this.")]
    posts = nlp(Thread(asked, proposal="Close the road"))._.thread.posts
    assert [post.verdict.side for post in posts] == ["against", "for"]
    assert "share_error" not in nlp.meta
