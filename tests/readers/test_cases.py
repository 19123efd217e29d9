"""Small invented files in the shapes of real exports, and what `convert` has to make of each."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["path"]
)
def test_a_case(case):
    result = CliRunner().invoke(app, ["convert", str(CASES / case["path"]), *case["args"]])
    assert result.exit_code == 0
    assert "stderr_has" in case["want"] or "warning" not in result.stderr.lower()
    threads = [json.loads(line) for line in result.stdout.splitlines()]
    posts = [p for t in threads for p in t["posts"] if not p["meta"].get("placeholder")]
    parents, want = {post["id"]: post["parent"] for post in posts}, case["want"]
    texts = "\n".join(post["text"] for post in posts)
    found = {
        "threads": len(threads),
        "posts": len(posts),
        "reply_edges": sum(post["parent"] in parents for post in posts),
        "ids": [post["id"] for post in posts],
        "parents": {id: parents[id] for id in want.get("parents", ())},
        "empty_posts": sum(not post["text"] for post in posts),
        "deleted": sum("deleted" in post["meta"] for post in posts),
        "notices": sum("notice" in post["meta"] for post in posts),
        "posts_with_time": sum(bool(post["time"]) for post in posts),
        "posts_with_author": sum(bool(post["author"]) for post in posts),
        "text_lacks": [s for s in want.get("text_lacks", ()) if s not in texts],
        "output_lacks": [s for s in want.get("output_lacks", ()) if s not in result.stdout],
        "own_words": [s for s in want.get("own_words", ()) if s in posts[-1]["text"]],
        "stderr_has": [s for s in want.get("stderr_has", ()) if re.search(s, result.stderr)],
    }
    assert {key: found[key] for key in want} == want
