"""The rebuild and `package`, on tiny configs and a tiny mixture."""

import json
import shutil
import zipfile
from collections import Counter
from types import SimpleNamespace

import pytest
import srsly
from typer.testing import CliRunner

from scripts import pipelines as steps
from scripts.corpora import consultations, written
from scripts.crossval import save_threads
from scripts.fitting import Checkpoints
from scripts.recipes import release
from spacy_argthread import load, to_thread
from spacy_argthread.lang import blank
from spacy_argthread.loading import PIPELINES
from spacy_argthread.thread import Relation
from spacy_argthread.training.batching import make_weighted_batches
from spacy_argthread.training.corpus import training_examples

from ..helpers import POSTS, ROOT, assert_valid_graph, gold_thread, small_config, tiny_trf_config

SHORT = {"training__max_steps": 6, "training__eval_frequency": 2}


def run(*arguments):
    return CliRunner().invoke(steps.app, list(map(str, arguments)))


@pytest.fixture
def project(tmp_path, tiny_encoder, monkeypatch):
    """The corpora, and the discourse classifier's own recipe, are stood in for."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "configs").mkdir()
    for name in ("en_trf", "xx_trf", "ja_trf"):
        tiny_trf_config(tiny_encoder, name, **SHORT).to_disk(f"configs/{name}.cfg")
    for name in ("en_sm", "ja_sm"):
        small_config(name, **SHORT).to_disk(f"configs/{name}.cfg")
    threads = [gold_thread(topic) for topic in ("road", "park")]
    threads[0].posts[0].sentences[1].relation = Relation("contingency")
    threads[0].meta, threads[1].meta = {"source": "cdcp"}, {"source": "iac", "lang": "ja"}

    def mixture(project, scored):
        return SimpleNamespace(
            project=project,
            tests={"cmv-modes": [gold_thread("pool")], "cdcp": [gold_thread("lane")]},
            **dict.fromkeys(("english", "multilingual", "people"), threads),
            written=list(written.convert(ROOT / written.REPLIES))[::60],
            consultations=lambda lang: [next(consultations.convert(ROOT / "corpus", lang))],
            english_unlabelled=lambda: [gold_thread("bus").without_labels()],
            japanese_unlabelled=lambda: [gold_thread("bus").without_labels()],
        )

    monkeypatch.setattr(steps, "Mixture", mixture)
    monkeypatch.setattr(steps.DiscourseRecipes, "student", lambda _, name: PIPELINES / name)
    monkeypatch.setattr(release, "weigh_and_score", lambda *_: {})
    # The verdict classifier of a `trf` pipeline would need its base.
    monkeypatch.setattr(release, "load", lambda name, **how: load("en_sm" if how else name, **how))
    return tmp_path


@pytest.mark.slow
def test_a_stopped_rebuild_goes_on_and_ships_pipelines_that_load(project, monkeypatch):
    save_threads([gold_thread("school")], project / "mine.jsonl")
    save = Checkpoints.save

    def stop(checkpoints, nlp, step):
        save(checkpoints, nlp, step)
        if step == 4:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoints, "save", stop)
        assert run("rebuild").exit_code != 0
    (checkpoint,) = project.glob("training/stages/*.checkpoint")
    assert srsly.read_msgpack(checkpoint)["step"] == 4

    result = run("rebuild", "--gold", "mine.jsonl")
    assert result.exit_code == 0, result.output
    assert "en_trf: step 6" in result.output and "en_trf: step 2" not in result.output
    for name in ("en_trf", "en_sm"):
        nlp = load(project / steps.SHIPPED / name)
        assert_valid_graph(to_thread(nlp(POSTS)))
        assert nlp.has_pipe("discourse_classifier") and "verdict_macro" in nlp.meta["accuracy"]
        assert "mine" in json.loads((project / f"metrics/{name}.json").read_text())
        assert "stages" not in (project / steps.SHIPPED / name / "config.cfg").read_text()
    assert "trained" not in run("rebuild").output


@pytest.mark.slow
def test_ja_trf_gets_the_weights_of_xx_trf(project):
    result = run("rebuild-ja")
    assert result.exit_code == 0, result.output
    shipped = project / steps.SHIPPED
    weights = [sorted(shipped.glob(f"{lang}_trf/thread_encoder/*.safe*")) for lang in ("ja", "xx")]
    assert weights[0] and all(
        a.read_bytes() == b.read_bytes() for a, b in zip(*weights, strict=True)
    )
    assert next(load(shipped / "ja_sm")("反対です。").sents)._.role


@pytest.mark.slow
def test_ablations_score_each_mixture(project):
    assert run("levers", "--config", "en_sm", "--steps", 2).exit_code == 0
    rows = json.loads((project / "metrics/levers.json").read_text())
    assert len(rows) == 4 and all("intra" in row["cdcp"] for row in rows.values())


@pytest.mark.slow
def test_package_builds_the_pipelines_wheel_and_the_librarys(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    ignored = shutil.ignore_patterns("pipelines", "__pycache__")
    shutil.copytree(ROOT / "spacy_argthread", tmp_path / "spacy_argthread", ignore=ignored)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")  # which turns it off: no network
    result = run("package", ROOT / "tests/stored/v1/pipeline", "tiny")
    assert result.exit_code == 0, result.output
    pipeline, library = sorted((tmp_path / "packages").iterdir())
    assert pipeline.name.startswith("en_tiny-") and library.name.startswith("spacy_argthread-")
    assert any(name.endswith(".safetensors") for name in zipfile.ZipFile(pipeline).namelist())


def test_a_threads_weight_is_its_share_of_the_epochs():
    threads = [gold_thread(topic) for topic in "abc"]
    threads[0].meta["weight"], threads[1].meta["weight"] = 0.25, 0.5
    examples, batcher = training_examples(blank("en"), threads), make_weighted_batches(200)
    seen = (eg for _ in range(8) for batch in batcher(examples) for eg in batch)
    assert Counter(eg.reference._.thread.id for eg in seen) == {"a": 2, "b": 4, "c": 8}
