import json
import re

import pytest
import typer

from spacy_argthread.cli import app
from spacy_argthread.io.sources import Source
from spacy_argthread.readers.formats import NAMES
from spacy_argthread.readers.run import Run

from .digest.test_tutorial import follow
from .helpers import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), ROOT / "assets/README.md"]


def run_examples(name):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), names := {})
    return names


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "README.ja.md",
        "docs/python.md",
        "docs/components.md",
        "docs/discourse.md",
        "docs/languages.md",
        "docs/surveys.md",
    ],
)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(name)


@pytest.mark.slow
def test_the_pipeline_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = follow("tutorial-pipeline.md")
    before = list(names["doc"].sents)[1]._.link
    assert not before or before.label != "attack", "the tutorial says that this must be taught"


def test_the_example_reader_reads(tmp_path):
    reader, path = run_examples("docs/architecture.md"), tmp_path / "memos.json"
    memos = [{"memo_id": 2, "words": "No.", "answers": 1}, {}, {"memo_id": 1, "board": "b"}]
    path.write_text(json.dumps(memos))
    errors = []
    (thread,) = reader["read"]([Source(path, path.name)], Run(on_error=errors.append))
    assert reader["matches_json"](memos[0]) and thread.id == "b" and len(errors) == 1
    assert {post.id: post.parent for post in thread.posts} == {"1": None, "2": "1"}


def test_every_command_and_format_is_listed():
    commands, formats = (
        (ROOT / f"docs/{p}.md").read_text("utf-8") for p in ("commands", "formats")
    )
    assert not [
        n for n in typer.main.get_command(app).commands if f"`argthread {n}" not in commands
    ]
    assert not [name for name in NAMES if f"`{name}`" not in formats]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
