"""Streaming, resuming and several processes."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from typer.testing import CliRunner

from spacy_argthread import read, to_dict
from spacy_argthread.benchmark.samples import one_thread, rounds, without_repeats
from spacy_argthread.cli import app
from spacy_argthread.running import analyzer, journal
from spacy_argthread.running.analyzer import Analyzer

from .inputs import rounded, write_threads


def analyze(*arguments):
    return CliRunner().invoke(app, ["analyze", "--model", "sm", *map(str, arguments)])


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(analyzer, "BATCH_THREADS", 4)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_threads(tmp_path_factory.mktemp("input") / "threads.jsonl", 22)


@pytest.fixture(scope="module")
def whole(source):
    return analyze(source).stdout


def stop_at(monkeypatch, thread_id, stop):
    analyse = Analyzer.__call__

    def failing(self, batch):
        if batch[0].id == thread_id:
            stop()
        return analyse(self, batch)

    monkeypatch.setattr(Analyzer, "__call__", failing)


def interrupt():
    raise KeyboardInterrupt


def test_labels_do_not_depend_on_the_batch(en_sm, source, whole):
    threads = list(map(json.loads, source.read_text().splitlines()))
    odd = [[], [{"text": ""}], "> Only a quote.", "Word " * 300]
    mixed = list(en_sm.pipe([*odd, *threads[::-1], *odd], batch_size=100))[4:-4][::-1]
    alone = [json.dumps(to_dict(en_sm(thread))) for thread in threads]
    assert rounded(alone) == rounded(json.dumps(to_dict(doc)) for doc in mixed)
    assert rounded(alone) == rounded(whole.splitlines())


@pytest.mark.slow
def test_two_processes_keep_the_order_and_the_results(source, whole):
    assert rounded(analyze(source, "--n-process", 2).stdout.splitlines()) == rounded(
        whole.splitlines()
    )


@pytest.mark.parametrize("cut", [0, 1, 30, 0.5, -1, None])
@pytest.mark.slow
def test_resuming_after_any_byte_loses_and_repeats_nothing(source, whole, tmp_path, cut):
    out = tmp_path / "out.jsonl"
    out.write_text(whole[: len(whole) // 2 if cut == 0.5 else cut])
    assert analyze(source, "-o", out, "--resume").exit_code == 0
    assert rounded(out.read_text().splitlines()) == rounded(whole.splitlines())


@pytest.mark.slow
def test_ctrl_c_keeps_earlier_results_and_says_how_to_go_on(source, whole, tmp_path, monkeypatch):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier results\n")
    with monkeypatch.context() as patch:
        stop_at(patch, "t8", interrupt)
        result = analyze(source, "-o", out)
    assert result.exit_code == 130 and "8 threads are in" in result.stderr
    assert out.read_text() == "earlier results\n"
    assert analyze(source, "-o", out, "--resume").exit_code == 0
    assert rounded(out.read_text().splitlines()) == rounded(whole.splitlines())
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.slow
def test_a_dead_worker_is_reported(source, tmp_path, monkeypatch):
    stop_at(monkeypatch, "t12", lambda: os.kill(os.getpid(), signal.SIGKILL))
    result = analyze(source, "-o", tmp_path / "out.jsonl", "--n-process", 2)
    assert result.exit_code == 2 and "a worker process died" in result.stderr


def test_a_full_disk_leaves_whole_lines(source, tmp_path, monkeypatch):
    class SmallDisk(journal.Journal):
        def _open(self):
            stream = super()._open()
            write = stream.write

            def fill(data):
                if (room := 9000 - stream.tell()) <= 0:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                return write(data[:room])

            stream.write = fill
            return stream

    monkeypatch.setattr("spacy_argthread.cli.long_runs.Journal", SmallDisk)
    result = analyze(source, "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 2 and "out.jsonl: No space left" in result.stderr
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert lines and [json.loads(line)["id"] for line in lines] == [
        f"t{i}" for i in range(len(lines))
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda text: text.replace('"t1"', '"other"'),
            "line 2 of .* is not the input's thread 't1'",
        ),
        (lambda text: text.replace("en_argthread_sm", "en_mine"), "was analysed by 'en_mine'"),
        (lambda text: text + text, "line 23 of .* lies beyond"),
        (lambda text: "my notes", "is not an analysed thread"),
    ],
)
@pytest.mark.slow
def test_another_runs_file_is_not_resumed(source, whole, tmp_path, change, message):
    out = tmp_path / "out.jsonl"
    out.write_text(change(whole))
    result = analyze(source, "-o", out, "--resume")
    assert result.exit_code == 2 and re.search(message, result.stderr)
    assert out.read_text() == change(whole)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--resume"], "--resume needs --output FILE.jsonl"),
        (["--resume", "--pseudonymize"], "need all threads in one run"),
        (["--ray-address", "auto"], "needs --engine ray"),
        (["--engine", "ray"], "name it with --output"),
        (["--gpu-id", 63], "It needs a GPU"),
    ],
)
def test_options_that_cannot_work_are_refused(source, options, message):
    result = analyze(source, *options)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.slow
def test_a_killed_run_leaves_no_worker_and_can_be_finished(tmp_path):
    source, out = write_threads(tmp_path / "in.jsonl", 1800), tmp_path / "out.jsonl"
    command = [sys.executable, "-m", "spacy_argthread", "analyze", source, "-o", out]
    command += ["--model", "sm"]
    with subprocess.Popen([*command, "--n-process", "2"], stdout=subprocess.PIPE) as run:
        while run.poll() is None and not (out.exists() and out.stat().st_size):
            time.sleep(0.01)
        run.kill()
        run.communicate(timeout=60)  # ends only when the workers have closed the pipe too
    assert 0 < out.read_text().count("\n") < 1800
    assert subprocess.run([*command, "--resume"], check=False).returncode == 0
    assert [json.loads(line)["id"] for line in out.open()] == [f"t{i}" for i in range(1800)]


@pytest.mark.slow
def test_a_pipeline_is_renewed_before_its_vocabulary_grows_large(monkeypatch):
    runner = Analyzer("en_sm")
    first = runner.pipeline("en_sm")
    monkeypatch.setattr(analyzer, "_MAX_STRINGS", len(first.vocab.strings) + 50)
    assert runner.pipeline("en_sm") is first
    first(" ".join(f"word{i}" for i in range(60)))
    assert runner.pipeline("en_sm") is not first


@pytest.mark.slow
def test_the_benchmark_gives_ratios_to_both_baselines(source):
    result = CliRunner().invoke(app, ["benchmark", str(source)])
    ratios = json.loads(result.stdout)["ratios"]
    assert [(r["what"], r["baseline"]) for r in ratios] == [
        ("en_sm", "stock tok2vec"),
        ("en_sm", "bare tokenizer"),
        ("judging, en_sm", "the rest of the analysis"),
    ]
    assert all(r["ratio"] == pytest.approx(r["value"] / r["baseline_value"]) for r in ratios)
    assert "the figures are rough" in result.stderr


@pytest.mark.slow
def test_the_benchmark_sets_a_new_post_beside_its_thread(source):
    result = CliRunner().invoke(app, ["benchmark", str(source), "--live"])
    (row,) = json.loads(result.stdout)["ratios"]
    assert (row["what"], row["baseline"]) == ("a new post, en_sm", "all 300")


def test_a_resumed_run_does_not_read_its_own_output(tmp_path):
    write_threads(tmp_path / "in.jsonl", 2)
    result = analyze(tmp_path, "-o", tmp_path / "out.jsonl", "--resume")
    assert result.exit_code == 2 and "would be read as input" in result.stderr


def test_a_benchmark_meets_no_post_twice_and_builds_both_shapes(source):
    threads = without_repeats([*read(source), *read(source)], 10**6)
    texts = [p.text for part in rounds(threads, 40) for t in part for p in t.posts if p.text]
    assert sorted(texts) == sorted({post.text for thread in read(source) for post in thread.posts})
    assert one_thread(threads, 4, "chain").parents() == [-1, 0, 1, 2]
    assert one_thread(threads, 4, "fan").parents() == [-1, 0, 0, 0]
