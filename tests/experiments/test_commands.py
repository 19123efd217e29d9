import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scripts.baselines import app
from scripts.experiments.pointer.models import MODELS, Row
from spacy_argthread import Post, Thread

from . import tiny

pytestmark = pytest.mark.slow

QUICK = f"--epochs 1 {' '.join(f'--{k} {v}' for k, v in tiny.SMALL.items())}".replace("_", "-")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("configs").mkdir()
    Path("configs/pcpa.cfg").write_bytes(tiny.CONFIG.read_bytes())
    save(tiny.corpus())


def save(threads, name="gold.jsonl"):
    Path(name).write_text("".join(json.dumps(thread.to_dict()) + "\n" for thread in threads))


def run(line, code=0):
    command, *rest = line.split()
    options = QUICK.split() if command == "train" else []
    result = CliRunner().invoke(
        app, [command, "gold.jsonl", "-o", "out", *options, *rest], catch_exceptions=False
    )
    assert (result.exit_code, result.stdout) == (code, ""), result.stderr
    return result.stderr


def page(name="out/results.md"):
    return Path(name).read_text(encoding="utf-8")


def test_the_whole_experiment(tmp_path):
    tiny.write_microtexts(tmp_path / "assets", tiny.TOPICS[:3])
    save(tiny.corpus()[::-1], "perfect.jsonl")
    run("train --model position --model ours --model shared --model svm --model microtexts")
    messages = run("report --extra best=perfect.jsonl --extra later=absent.jsonl")
    assert "the row later is left out: absent.jsonl does not exist" in messages
    assert "| best" + " | 100.0" * 6 + " |" in page()
    # The rule finds 9 of the 13 reply links: a greeting comes before four of the opening claims.
    assert "| Position rule" + " | 100.0" * 3 + " | 69.2" * 3 + " |" in page()
    assert "| best − Position rule | +0.0 (0:0, p = 1.000) |" in page()
    assert "| +30.8 (4:0, p = 0.125) |" in page()
    assert "(11.9) |" in page() and "| Our within-post model |" in page()
    assert "Random forest" in page().partition("Rows with no results:")[2].splitlines()[0]
    assert Path("out/depth.png").read_bytes().startswith(b"\x89PNG")


def test_missing_microtexts_are_skipped():
    assert "microtexts table is left out" in run("train --model position --model microtexts")
    assert "microtexts table is left out" in run("report --corpora=")


def test_only_missing_runs_are_trained_and_come_out_the_same():
    assert run("train --model pn").count("pn, seed") == 3
    path = Path("out/runs/pn/seed0-fold1.json")
    before = json.loads(path.read_bytes())
    path.unlink()
    assert "no finished model" in run("report", 2)
    assert run("train --model pn").count("pn, seed") == 1
    assert json.loads(path.read_bytes()) | {"cpu_seconds": 0} == before | {"cpu_seconds": 0}
    assert run("train --model pn --seeds 2").count("pn, seed") == 3


def test_runs_of_other_settings_or_another_corpus_are_never_mixed_in():
    run("train --model pn --model stag --model position")
    assert "position, seed" not in run("train --model pn --model position --dropout 0.1")
    assert "trained with different settings" in run("report", 2)
    save(tiny.corpus()[1:])
    assert "no finished model" in run("report", 2)
    assert run("train --model position").count("position, seed") == 3


def test_a_model_sees_neither_the_scored_threads_nor_their_labels(monkeypatch):
    calls = []

    def spy(train, test, settings, seed):
        calls.append((train, test))
        return test, {}

    monkeypatch.setitem(MODELS, "position", Row("Spy", spy))
    run("train --model position")
    assert sorted(thread.id for _, test in calls for thread in test) == sorted(tiny.TOPICS)
    for train, test in calls:
        assert not {thread.id for thread in train} & {thread.id for thread in test}
        assert not any(post.is_labelled for thread in test for post in thread.posts)


def test_a_corpus_without_folds_gets_five():
    save([tiny.thread(topic) for topic in tiny.TOPICS])
    assert run("train --model position").count("position, seed") == 5


def test_predictions_for_other_threads_are_left_out():
    run("train --model position")
    save(tiny.corpus()[1:], "few.jsonl")
    save([tiny.thread(topic) for topic in tiny.TOPICS], "other.jsonl")
    messages = run("report --extra a=few.jsonl --extra b=other.jsonl")
    assert "few.jsonl lacks 1 of the corpus's 9 threads, such as 'road'" in messages
    assert "the row b is left out: other.jsonl, thread 'park'" in messages
    assert "| a |" not in page() and "| b |" not in page()


@pytest.mark.parametrize(
    ("threads", "line", "message"),
    [
        (None, "train --model bert", "there is no model 'bert'"),
        (None, "train --config absent.cfg", "there is no config at absent.cfg"),
        (None, "train --config gold.jsonl", "gold.jsonl is no recipe like pcpa.cfg"),
        (None, "train --model ours --width 7", "must be even"),
        (None, "train --lang zz", "cannot tokenize the language 'zz'"),
        (None, "report --extra rows.jsonl", "--extra takes NAME=FILE"),
        ([Thread([Post("No labels.")])], "train", "holds no gold labels"),
        (tiny.corpus()[:2], "train", "too small"),
        ([*tiny.corpus(), tiny.thread("road", fold=1)], "train", "is in fold 1, but another"),
    ],
)
def test_bad_input_is_explained(threads, line, message):
    if threads:
        save(threads)
    assert message in run(line, 2)


def test_a_damaged_run_is_named():
    run("train --model position")
    Path("out/runs/position/seed0-fold0.json").write_text("{")
    assert "seed0-fold0.json" in run("report", 2)
