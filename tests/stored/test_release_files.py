"""Files that a release wrote from its threads.jsonl. Add a folder for a release; never edit one.

Trained pipelines are in test_trained_pipelines.py, and pretrained encoders in tests/discourse.
"""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from typer.testing import CliRunner

from spacy_argthread import read, to_dict
from spacy_argthread.cli import app

from ..helpers import labels

RELEASES = [path.parent for path in sorted(Path(__file__).parent.glob("*/threads.jsonl"))]
pytestmark = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)


def load_json(path):
    return json.loads(path.read_text("utf-8"))


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def types(value, path=""):
    """Each place in a JSON value that is not null, with its type."""
    if isinstance(value, dict):
        inside = (types(each, f"{path}.{key}") | {f"{path}.{key}"} for key, each in value.items())
        return {f"{path}: dict"}.union(*inside)
    if isinstance(value, list):
        return {f"{path}: list"}.union(*(types(each, f"{path}[]") for each in value))
    return set() if value is None else {f"{path}: {type(value).__name__}"}


@pytest.mark.parametrize("name", ["threads.jsonl", "docs.spacy", "shards-jsonl", "shards-parquet"])
def test_threads_open_whole(folder, name):
    assert [t.to_dict() for t in read(folder / name)] == [load_json(folder / "threads.jsonl")]


def test_stored_docs_open_and_can_be_stored_again(folder):
    vocab = spacy.blank("en").vocab
    (from_bin,) = DocBin().from_disk(folder / "docs.spacy").get_docs(vocab)
    for doc in (from_bin, Doc(vocab).from_disk(folder / "doc.bin")):
        assert doc._.thread.post("b").sentences[1]._.link.label == "attack"
        again = Doc(vocab).from_bytes(doc.to_bytes())
        assert to_dict(doc) == to_dict(again) == load_json(folder / "threads.jsonl")


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx", "brat"])
def test_sheets_and_brat_folders_open_as_gold(folder, name):
    def posts(data):
        return [[p[key] for key in ("id", "parent", "author", "text")] for p in data["posts"]]

    then, (now,) = load_json(folder / "threads.jsonl"), read(folder / name)
    assert posts(now.to_dict()) == posts(then)
    found = [s for post in now.posts for s in post.sentences]
    assert [
        (s.role, s.link and (s.link.post, s.link.sentence, s.link.label)) for s in found
    ] == labels(then)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_an_unedited_sheet_still_fits_its_threads(folder, name):
    result = run("convert", folder / "threads.jsonl", "--corrections", folder / name)
    assert result.exit_code == 0 and "warning" not in result.stderr
    assert json.loads(result.stdout) == load_json(folder / "threads.jsonl")


def test_a_receipt_has_the_keys_and_types_that_it_had(folder, tmp_path):
    assert run("convert", folder / "input", "--receipt", tmp_path / "receipt.json").exit_code == 1
    assert not types(load_json(folder / "receipt.json")) - types(
        load_json(tmp_path / "receipt.json")
    )


def test_a_digest_has_the_keys_and_types_that_it_had(folder, tmp_path):
    assert run("digest", folder / "threads.jsonl", "-o", tmp_path / "digest.json").exit_code == 0
    then, now = (types(load_json(place / "digest.json")) for place in (folder, tmp_path))
    # The one post with a URL has votes, so it is shown whole and has no reasons of its own.
    lost = then - now - {".claims[].reasons.points[].sources[].url: str"}
    # With too few comments for themes, these two lists are empty, as the changelog says.
    assert not [key for key in lost if not key.startswith((".topics[]", ".held_by_few[]"))]
