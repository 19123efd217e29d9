"""What a release kept of a consultation: themes, edits and a language model's answers."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app

from ..helpers import labels

RELEASE = Path(__file__).parent / "0.3.0"
FOLDER = RELEASE / "consultation"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def digest(*options, themes="codebook.csv"):
    found = run(
        *("digest", FOLDER / "comments.csv", "--model", "sm", "--theme-encoder", "words"),
        *("--proposal", "Close Mill Road to cars", "--themes", FOLDER / themes, "--to", "json"),
        *options,
    )
    names = {theme["id"]: theme["name"] for theme in found["themes"]}
    return names, {row["post"]: row for row in found["assignments"]}, found["corrections"]


@pytest.mark.parametrize("name", ["codebook.csv", "themes.csv", "workbook.xlsx"])
def test_a_codebook_gives_its_themes(name):
    names, _, _ = digest(themes=name)
    assert names == {"buses": "Buses", "shops": "Shops", "safety": "Safety"}


def test_an_edited_workbook_still_corrects():
    names, rows, _ = digest("--corrections", FOLDER / "workbook-edited.xlsx")
    assert names["shops"] == "Local trade"
    assert rows["c3"]["themes"] == ["safety"] and rows["c6"]["verdict"] == "against"
    assert (rows["c9"]["themes"], rows["c9"]["verdict"]) == (["safety"], "neither")


def test_the_page_s_file_still_corrects():
    names, rows, counts = digest("--corrections", FOLDER / "corrections.json")
    assert names["buses"] == "Public transport" and counts["sentences"] == 2
    assert rows["c11"]["themes"] == ["shops", "safety"] and rows["c2"]["verdict"] == "neither"


def test_cached_answers_spare_the_language_model(tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the cache was missed"))
    cache = shutil.copytree(RELEASE / "llm/cache", tmp_path / "cache")
    server = "--llm-url", "http://127.0.0.1:33977/v1", "--llm-model", "big"  # part of the key
    now = run(
        "analyze", RELEASE / "llm/thread.json", "--model", "llm", *server, "--llm-cache", cache
    )
    assert labels(now) == labels(json.loads((RELEASE / "llm/analysed.jsonl").read_text()))
