"""On a real local Ray."""

import json
import subprocess
import sys
import time

import psutil
import pytest
from typer.testing import CliRunner

from spacy_argthread import read
from spacy_argthread.cli import app
from spacy_argthread.running.analyzer import Analyzer
from spacy_argthread.running.cluster import _local_settings
from spacy_argthread.running.distributed import _Actor

from .inputs import rounded, write_dump, write_threads


def by_id(lines):
    return sorted(rounded(lines), key=lambda thread: thread["id"])


def on_ray(*arguments):
    command = [sys.executable, "-m", "spacy_argthread", "analyze", "--engine", "ray", *arguments]
    command += ["--model", "sm"]
    return subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True)


def locally(*arguments):
    return CliRunner().invoke(app, ["analyze", "--model", "sm", *map(str, arguments)])


@pytest.mark.slow
def test_a_dump_gives_the_local_results_though_a_worker_is_killed(tmp_path):
    dump, out = write_dump(tmp_path / "RC.jsonl", 500, 11), tmp_path / "out"
    with dump.open("a") as stream:
        stream.write('{"body": "no id"}\n')
    (tmp_path / "drop.txt").write_text("c7x3\n")
    options = [dump, "--exclude", tmp_path / "drop.txt"]
    with on_ray(*options, "-o", out, "--n-process", 1) as run:
        while run.poll() is None and not list(out.glob("part-*")):
            time.sleep(0.02)
        started = {p: " ".join(p.cmdline()) for p in psutil.Process(run.pid).children(True)}
        sockets = [each for process in started for each in process.net_connections()]
        (worker,) = (process for process, title in started.items() if "MapWorker" in title)
        worker.kill()
        assert len(list(out.glob("part-*"))) < 3
        _, said = run.communicate(timeout=300)
    local = locally(*options)
    assert run.returncode == local.exit_code == 1, said
    assert said.splitlines()[-2:] == local.stderr.splitlines()[-2:]  # the refusal and the receipt
    lines = [line for shard in out.glob("part-*.jsonl") for line in shard.open()]
    assert by_id(lines) == by_id(local.stdout.splitlines()) and len(lines) == 500
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} <= {"127.0.0.1", "::1"}
    assert not any("dashboard.py" in title for title in started.values())


@pytest.mark.slow
def test_parquet_shards_keep_the_order_and_a_resumed_run_writes_what_is_missing(tmp_path):
    source, out = write_threads(tmp_path / "in.jsonl", 900), tmp_path / "out.parquet"
    with on_ray(source, "-o", out, "--n-process", 1) as run:
        assert run.wait(timeout=300) == 0, run.stderr.read()
    first, second = sorted(out.glob("part-*.parquet"))
    written = first.stat().st_mtime_ns
    second.unlink()
    assert "add --resume" in locally(source, "--engine", "ray", "-o", out).stderr
    with on_ray(source, "-o", out, "--resume", "--n-process", 1) as run:
        assert run.wait(timeout=300) == 0, run.stderr.read()
    assert first.stat().st_mtime_ns == written
    found = [json.dumps(thread.to_dict()) for thread in read(out)]
    assert rounded(found) == rounded(locally(source).stdout.splitlines())


@pytest.mark.parametrize(("named", "seen"), [(-1, -1), (0, 0), (3, 0)])
def test_an_actor_sees_its_gpu_as_the_first(monkeypatch, named, seen):
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    assert _Actor(Analyzer("sm", named), None, set()).analyzer.gpu_id == seen


def test_a_local_ray_is_shown_the_gpu_that_was_named(monkeypatch):
    def shown(n_actors, gpu_id):
        return _local_settings(n_actors, gpu_id).get("CUDA_VISIBLE_DEVICES")

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert [shown(None, -1), shown(None, 1), shown(2, 1)] == [None, "1", None]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    assert [shown(1, 1), shown(1, 2)] == ["6", ""]


def test_without_ray_the_error_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    source = write_threads(tmp_path / "in.jsonl", 1)
    assert "spacy-argthread[ray]" in locally(source, "--engine", "ray", "-o", tmp_path / "o").stderr
    assert locally(source).exit_code == 0


@pytest.mark.parametrize("name", ["notes.txt", ".hidden"])
def test_a_folder_with_other_files_is_left_alone(tmp_path, name):
    source, out = write_threads(tmp_path / "in.jsonl", 1), tmp_path / "out"
    out.mkdir()
    (out / name).write_text("mine")
    result = locally(source, "--engine", "ray", "-o", out, "--resume")
    assert result.exit_code == 2 and "holds other files" in result.stderr
