"""`make_digest`: its sources, its cache, and later exports."""

import inspect
import json
from pathlib import Path

import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError, Digest, make_digest, read, to_thread
from spacy_argthread.api import stored
from spacy_argthread.cli import app
from spacy_argthread.running.analyzer import Analyzer

CASES = Path(__file__).parent / "cases"
COMMENTS = CASES / "comments.csv"
OPTIONS = {"model": "sm", "theme_encoder": "words", "proposal": "Close Mill Road to cars"}


@pytest.fixture
def analysed(monkeypatch):
    """The texts that reach a pipeline."""
    texts, call = [], Analyzer.__call__

    def spy(self, batch):
        texts.extend(post.text for thread in batch for post in thread.posts)
        return call(self, batch)

    monkeypatch.setattr(Analyzer, "__call__", spy)
    return texts


def rows(digest):
    return {r["author"]: (r["theme"], r["verdict"]) for r in digest.to_records()}


def test_the_command_gives_what_the_function_does():
    options = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    result = CliRunner().invoke(app, ["digest", str(COMMENTS), "--to", "json", *options])
    digest = make_digest(COMMENTS, **OPTIONS)
    assert isinstance(digest, Digest) and json.loads(result.stdout) == digest.to_dict()
    assert "<iframe" in digest._repr_html_()


def test_every_option_of_the_command_is_a_keyword():
    options = {own.name for own in typer.main.get_command(app).commands["digest"].params}
    renamed = {"paths", "column", "side_value", "output", "to", "receipt"}
    assert options - renamed <= set(inspect.signature(make_digest).parameters)


def test_docs_threads_and_a_dataframe_give_the_same(en_sm):
    expected = rows(make_digest(COMMENTS, **OPTIONS))
    [thread] = read(COMMENTS)
    for source in (en_sm(thread), en_sm.pipe([thread]), thread, pd.read_csv(COMMENTS)):
        assert rows(make_digest(source, **OPTIONS)) == expected
    assert thread.proposal is None and thread.posts[0].verdict is None


def test_a_cancelled_run_goes_on_where_it_stopped(analysed, monkeypatch):
    def cancel(stage, done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(stored, "_PIECE_CHARS", 500)
    with pytest.raises(KeyboardInterrupt):
        make_digest(COMMENTS, cache=(cache := {}), progress=cancel, **OPTIONS)
    assert 0 < len(analysed) < 12
    digest = make_digest(COMMENTS, cache=cache, **OPTIONS)
    make_digest(COMMENTS, cache=cache, **OPTIONS | {"proposal": "Keep Mill Road open"})
    assert digest.recode(themes=CASES / "codebook.csv").to_dict()["themes"][0]["id"][0] == "T"
    assert len(analysed) == len(set(analysed)) == 24


def test_replies_keep_their_links_through_the_cache(en_sm, monkeypatch):
    monkeypatch.setattr(stored, "_PIECE_CHARS", 1)
    [thread] = read(CASES / "one_top_comment.csv")
    [through] = make_digest(thread, model="sm").threads
    found = (
        [(s.role, s.link and (s.link.post, s.link.sentence)) for p in t.posts for s in p.sentences]
        for t in (through, to_thread(en_sm(thread)))
    )
    assert next(found) == next(found)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_later_export_adds_only_what_is_new(tmp_path, analysed, has_ids):
    table = pd.read_csv(COMMENTS).drop(columns=[] if has_ids else ["id"])
    table[:20].to_csv(first := tmp_path / "march.csv", index=False)
    table[:1:-1].to_csv(later := tmp_path / "april.csv", index=False)
    digest = make_digest(first, **OPTIONS)
    digest.rename_theme("t1", "Mine")
    digest.check(7, themes="t1", verdict="for")
    added = digest.add(later)
    assert added.to_dict()["totals"]["posts"] == len(analysed) == 24
    assert rows(added)["Ida Wren"] == ("Mine", "for") and not added.unapplied
    names = ({theme["name"] for theme in own.to_dict()["themes"]} for own in (digest, added))
    assert next(names) == next(names)
    added.save(saved := tmp_path / "saved.json", "corrections")
    again = make_digest([first, later], corrections=saved, theme_encoder="words")
    assert again.to_dict() == added.to_dict()


def test_other_files_that_share_a_remark_are_not_merged(tmp_path):
    for name in "ab":
        own = [f"Bus {name}{n} is always late" for n in range(5)]
        lines = ["comment", "I agree with this", "I object to this", *own, *["None"] * 20]
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    assert make_digest(tmp_path, **OPTIONS).to_dict()["totals"]["posts"] == 54


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"proposal": " "}, "is empty"),
        ({"by": "Ward"}, "no column 'Ward'"),
        ({"side": "Vote"}, "no column 'Vote'"),
        ({"side_values": {"a": "for"}}, "needs --side"),
        ({"n_themes": 0}, "at least 1"),
        ({"n_themes": 3, "group_by": "name"}, "for found themes"),
        ({"lang": "tlh"}, "tlh"),
        ({"model": "llm"}, "needs --llm-url"),
    ],
)
def test_a_wrong_option_is_refused_before_the_analysis(analysed, options, message):
    with pytest.raises(ArgthreadError, match=message):
        make_digest(COMMENTS, **OPTIONS | options)
    assert not analysed


def test_save_goes_by_the_extension_and_spares_the_input(heard, tmp_path):
    starts = {"md": b"# ", "json": b"{", "docx": b"PK", "xlsx": b"PK", "html": b"<!"}
    for extension, start in starts.items():
        heard.save(path := tmp_path / f"digest.{extension}")
        assert path.read_bytes().startswith(start)
    with pytest.raises(ArgthreadError, match="cannot tell the format"):
        heard.save(tmp_path / "digest.pdf")
    (path := tmp_path / "in.json").write_text(json.dumps(heard.threads[0].to_dict()))
    with pytest.raises(ArgthreadError, match="it is the input"):
        make_digest(path, theme_encoder="words").save(path)
