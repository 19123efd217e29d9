import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from rich.cells import cell_len
from spacy.cli.evaluate import evaluate
from typer.testing import CliRunner

from scripts.crossval import save_threads
from spacy_argthread import ArgthreadError, load, to_dict, to_thread
from spacy_argthread.cli import app

from ..helpers import POSTS

SENTENCE = "通学路の安全のために、この道は車を通さないようにすべきです。"
JAPANESE = [
    {"id": "1", "text": "この道は閉じるべきです。昨年は二人がけがをしたからです。"},
    {"id": "2", "parent": "1", "text": ">>1\n閉鎖には反対です。商店街の客が減ってしまいます。"},
]


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


@pytest.fixture(scope="module")
def ja_sm():
    return load("ja_sm")


def test_a_plain_thread_gets_its_graph(ja_sm):
    first, reply = (post.sentences for post in to_thread(ja_sm(JAPANESE)).posts)
    assert [s.role for s in first + reply] == ["claim", "premise", "none", "claim", "premise"]
    assert (reply[1].link.post, reply[1].link.sentence, reply[1].link.label) == ("1", 0, "attack")


@pytest.mark.parametrize("text", ["反対です。", "・ 大賛成！", "駐車場の拡張はやめてほしい。"])
def test_a_short_stance_or_demand_is_a_claim(ja_sm, text):
    assert next(ja_sm(text).sents)._.role == "claim"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("この案は安い。しかし、工期が長い。", ("comparison", "逆接")),
        ("車を止めるべきです。なぜなら道が狭いからです。", ("contingency", "原因・理由")),
        ("今日は晴れです。私は猫が好きです。", None),
    ],
)
def test_relations_have_kwdlcs_senses_or_are_absent(ja_sm, text, wanted):
    relation = list(ja_sm(text).sents)[1]._.relation
    assert (relation and (relation.label, relation.sense)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE * 700,
        "あ" * 20_000,
        "\ufdfa" * 3000 + "道",
        "道 \u3000\n" * 6000,
        "ｶﾞ…㍿\x00😊 " * 3000,
    ],
    ids=["sentences", "no break", "long when normalised", "spaces", "odd"],
)
def test_posts_past_sudachis_limit_keep_their_offsets(ja_sm, text):
    assert ja_sm.tokenizer(text).text == text
    doc = ja_sm([{"text": text}, {"text": SENTENCE}])
    assert doc._.thread.posts[0].span.text.strip() == text.strip()
    assert [s.text for s in doc._.thread.posts[1].sentences] == [SENTENCE]


def test_a_long_paragraph_is_not_cut_inside_a_word(ja_sm):
    words = {token.text for token in ja_sm(SENTENCE * 80)}
    assert words == {token.text for token in ja_sm(SENTENCE)}


@pytest.mark.slow
def test_spacy_evaluate_takes_a_long_thread(ja_sm, tmp_path):
    save_threads([to_thread(ja_sm(SENTENCE * 700))], tmp_path / "gold.spacy")
    ja_sm.to_disk(tmp_path / "model")
    scores = evaluate(str(tmp_path / "model"), tmp_path / "gold.spacy")
    assert {scores[f"{role}_f"] for role in ("claim", "premise", "none")} - {None} == {1.0}


@pytest.mark.slow
def test_threads_and_processes_give_the_same(ja_sm):
    def roles(doc):
        return [s._.role for s in doc.sents]

    texts = [SENTENCE * n for n in range(30, 38)]
    wanted = [roles(ja_sm(text)) for text in texts]
    # Processes first: a fork while threads are ending can copy a held lock of torch's MKL.
    assert list(map(roles, ja_sm.pipe(texts, n_process=2, batch_size=2))) == wanted
    with ThreadPoolExecutor(4) as pool:
        assert list(map(roles, pool.map(ja_sm, texts))) == wanted
    assert to_dict(pickle.loads(pickle.dumps(ja_sm))(JAPANESE)) == to_dict(ja_sm(JAPANESE))


def test_without_sudachi_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    with pytest.raises(ArgthreadError, match=r"spacy-argthread\[ja\]"):
        load("ja_sm")
    lines = [json.dumps({"posts": posts}) + "\n" for posts in (JAPANESE, POSTS)]
    mixed, only = (run("analyze", "-m", "sm", input=own) for own in ("".join(lines), lines[0]))
    assert (mixed.exit_code, only.exit_code) == (1, 2) and mixed.stdout.count("\n") == 1
    assert "[ja]" in mixed.stderr and "3 posts in 1 thread" in mixed.stderr


def test_each_thread_gets_the_pipeline_of_its_language():
    lines = "".join(json.dumps({"posts": posts}) + "\n" for posts in (POSTS, JAPANESE, POSTS))
    result = run("analyze", "-m", "sm", input=lines)
    names = [json.loads(line)["model"]["name"] for line in result.stdout.splitlines()]
    assert names == ["en_argthread_sm", "ja_argthread_sm", "en_argthread_sm"]
    assert "warning" not in result.stderr
    assert "does not look like English" in run("analyze", "-m", "en_sm", input=lines).stderr


def test_the_demo_lines_up_in_a_narrow_terminal():
    lines = run("demo", "--lang", "ja", env={"COLUMNS": "50"}).stdout.splitlines()
    assert any("花火" in line for line in lines) and max(map(cell_len, lines)) in (49, 50)
    assert not any(line.lstrip("│ ").startswith(("。", "、")) for line in lines)
    assert "must be en or ja" in run("demo", "--lang", "fr").stderr
