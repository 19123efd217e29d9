"""A wrong language is never silent. The pipelines here are stand-ins that label by a rule."""

import json
from unittest.mock import Mock

import pytest
import spacy
from spacy.language import Language
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError, Link, Relation, attach, loading, to_thread
from spacy_argthread.cli import app
from spacy_argthread.doc import record
from spacy_argthread.running import analyzer, mixed
from spacy_argthread.thread.subject import opening_post

TEXTS = {
    "en": "The council should close the road to cars. It is not safe for the children there.",
    "es": "El ayuntamiento debería cerrar la calle a los coches. No es segura para los niños.",
    "it": "Il comune dovrebbe chiudere la strada alle automobili. Non è sicura per i bambini.",
    "ja": "この道路は閉鎖すべきだと思います。子どもにとって危険です。",
    "short": "No. No!",
}


@Language.component("label_by_rule")
def label_by_rule(doc):
    thread = to_thread(doc)
    for post in thread.posts:
        claim, premise = post.sentences
        claim.role, claim.link = "claim", post.parent and Link(post.parent, 0, "attack", 0.9)
        premise.role, premise.link = "premise", Link(post.id, 0, "support", 0.9)
        premise.relation = Relation("Contingency")
    record.store(doc, thread)
    return doc


@pytest.fixture
def bundle(monkeypatch, tmp_path):
    def load(name):
        if not (tmp_path / name / "config.cfg").read_text():
            raise ArgthreadError("no encoder")
        nlp = attach(spacy.blank("xx"))
        nlp.add_pipe("thread_senter")
        nlp.add_pipe("label_by_rule")
        nlp.meta["lang"], nlp.meta["name"] = name.split("_")
        nlp.meta.update(accuracy={"inter": 40}, languages=["en", "es"] * (name == "xx_trf"))
        return nlp

    def add(name, *, loads=True):
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.cfg").write_text("[nlp]" * loads)

    for name in ("en_sm", "en_trf", "ja_sm", "ja_trf"):
        add(name)
    monkeypatch.setattr(loading, "PIPELINES", tmp_path)
    monkeypatch.setattr(loading, "load", load)
    monkeypatch.setattr(analyzer, "gc", Mock())  # a full collection at each load is slow
    monkeypatch.setattr(analyzer, "BATCH_THREADS", 3)
    return add


def analyze(kinds, *options):
    texts = (TEXTS.get(kind, kind) for kind in kinds)
    threads = ({"posts": [{"id": "1", "text": t}, {"parent": "1", "text": t}]} for t in texts)
    lines = "".join(json.dumps(thread) + "\n" for thread in threads)
    result = CliRunner().invoke(app, ["analyze", *map(str, options)], lines, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return list(map(json.loads, result.stdout.splitlines())), result.stderr


@pytest.mark.parametrize(
    ("xx_loads", "model", "lang", "name", "status"),
    [
        (True, None, "en", "en_trf", None),
        (True, None, "ja", "ja_trf", None),
        (True, None, "es", "xx_trf", None),
        (True, None, "it", "xx_trf", "unmeasured"),
        (True, "xx_trf", "ja", "xx_trf", "unmeasured"),
        (True, "sm", "es", "en_sm", "mismatch"),
        (True, "ja_trf", "en", "ja_trf", "mismatch"),
        (None, None, "es", "en_trf", "mismatch"),
    ],
)
def test_the_route_and_its_mark(bundle, xx_loads, model, lang, name, status):
    if xx_loads is not None:
        bundle("xx_trf", loads=xx_loads)
    (thread,), said = analyze([lang], *["--model", model] * bool(model))
    claim, premise = thread["posts"][1]["sentences"]
    assert thread["model"]["name"] == name
    assert thread["model"].get("language") == (status and {"detected": lang, "status": status})
    assert claim["link"]["label"] == (None if status == "mismatch" else "attack")
    assert "neutral" not in claim["link"] and premise["link"]["label"] == "support"
    assert bool(premise.get("relation")) == ("accuracy" in thread["model"]) == (not status)
    assert ("no sides" in said, "unmeasured" in said) == (
        status == "mismatch",
        status == "unmeasured",
    )


@pytest.mark.parametrize("n_process", [1, 2])
def test_short_threads_follow_the_rest(bundle, n_process):
    bundle("xx_trf")
    kinds = ["short", "ja", "short", "short", "short", "short", "es", "es", "short"]
    threads, _ = analyze(kinds, "--n-process", n_process)
    assert [thread["model"]["name"] for thread in threads] == ["ja_trf"] * 6 + ["xx_trf"] * 3


def test_threads_that_are_all_short_are_told_together(bundle):
    threads, said = analyze(["Muy bien. Gracias.", "Yo no. Qué pena.", "Estoy. De acuerdo."])
    assert [thread["model"]["language"]["detected"] for thread in threads] == ["es"] * 3
    assert "3 threads in Spanish" in said


def analyze_mixed(posts, *options):
    """Each post is its id, its parent and its language."""
    given = [{"id": id, "parent": parent, "text": TEXTS[lang]} for id, parent, lang in posts]
    line = json.dumps({"posts": given})
    result = CliRunner().invoke(app, ["analyze", *options], line, catch_exceptions=False)
    thread = json.loads(result.stdout)
    assert [post["id"] for post in thread["posts"]] == [post[0] for post in posts]
    return thread, result.stderr


ENGLISH = [(f"e{i}", None, "en") for i in range(4)]


def test_an_independent_comment_goes_to_its_own_pipeline_with_its_replies(bundle, monkeypatch):
    bundle("xx_trf")
    read_by, analyze_parts = {}, analyzer.Analyzer._analyze

    def spy(self, parts):
        results = analyze_parts(self, parts)
        read_by.update({p.id: result.model["name"] for result in results for p in result.posts})
        assert not any(map(opening_post, results))
        return results

    monkeypatch.setattr(analyzer.Analyzer, "_analyze", spy)
    monkeypatch.setattr(mixed, "language_of", lambda _: "en")
    posts = [("s", None, "es"), *ENGLISH, ("r", "s", "short"), ("j", None, "ja")]
    thread, said = analyze_mixed(posts)
    assert [read_by[id] for id in ("e0", "s", "r", "j")] == ["en_trf", "xx_trf", "xx_trf", "ja_trf"]
    assert thread["model"]["name"] == "en_trf" and not thread["meta"] and "warning" not in said
    assert thread["model"]["other_languages"][0] == {"detected": "es", "status": None, "posts": 2}


@pytest.mark.parametrize(("parent", "model"), [("e0", "trf"), (None, "sm"), (None, "en_trf")])
def test_a_post_that_no_pipeline_of_its_language_can_read_is_named(
    bundle, monkeypatch, parent, model
):
    bundle("xx_trf")
    monkeypatch.setattr(mixed, "language_of", lambda _: "en")
    thread, said = analyze_mixed([*ENGLISH, ("s", parent, "es")], "--model", model)
    assert "1 post in Spanish: read by a pipeline of another language" in said
    claim, premise = thread["posts"][-1]["sentences"]
    assert not (claim.get("link") or {}).get("label") and "relation" not in premise


@pytest.mark.parametrize(("first", "second"), [(0.5, 0), (0.5, 0.6), (0, 0.95)])
def test_a_resumed_run_takes_no_other_min_score(bundle, tmp_path, first, second):
    out, source = tmp_path / "out.jsonl", tmp_path / "in.jsonl"
    (thread,), _ = analyze(["en"], "--min-score", first)
    out.write_text(kept := json.dumps(thread) + "\n")
    source.write_text(kept)
    analyze(["en", "en"], "-o", out, "--resume", "--min-score", first)
    out.write_text(kept)
    options = [source, "-o", out, "--resume", "--min-score", second]
    result = CliRunner().invoke(app, ["analyze", *map(str, options)])
    assert result.exit_code == 2 and f"with --min-score {first}" in result.stderr
    assert out.read_text() == kept


def test_a_resumed_run_routes_short_threads_as_the_first_did(bundle, tmp_path):
    kinds, out = ["short", "ja", "short", "short"], tmp_path / "out.jsonl"
    whole, _ = analyze(kinds)
    out.write_text("".join(json.dumps(thread) + "\n" for thread in whole[:3]))
    analyze(kinds, "-o", out, "--resume")
    assert list(map(json.loads, out.read_text().splitlines())) == whole
