import json
import re
import shlex
from pathlib import Path

import docx
import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app

from ..helpers import ROOT
from .test_corrected import edit, rows_of


def follow(page, after_command=lambda: None):
    names = {}
    text = (ROOT / "docs" / page).read_text("utf-8")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        elif page.startswith("tutorial"):
            result = CliRunner().invoke(app, shlex.split(code.replace("\\\n", ""))[1:])
            assert result.exit_code == 0, result.stderr
            after_command()
    return names


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARGTHREAD_THEME_ENCODER", "words")


@pytest.mark.slow
def test_the_survey_tutorial():
    def check_the_sample():
        if Path("digest.xlsx").exists() and not Path("report.docx").exists():
            assert "too close to call" in str(rows_of("digest.xlsx", "Notes")).lower()
            rows = enumerate(rows_of("digest.xlsx", "Comments"), 2)
            first = [n for n, row in rows if row["sample"] and row["sample"] <= 20]
            edit("digest.xlsx", "Comments", {n: {"checked": "yes"} for n in first})

    follow("tutorial-survey.md", check_the_sample)
    report = " ".join(paragraph.text for paragraph in docx.Document("report.docx").paragraphs)
    assert "95%" in report and "Age group" in report
    assert "The main concern" in Path("report.html").read_text("utf-8")
    assert json.loads(Path("corrections.json").read_text("utf-8"))["version"] == 2


def test_the_digests_example():
    assert follow("digest.md")["digest"].to_dict()["proposal"]["verdicts"]["against"] == 1
