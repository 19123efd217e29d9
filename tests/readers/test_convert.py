import gzip
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread import Post, Thread
from spacy_argthread.cli import app
from spacy_argthread.cli.inputs import Inputs
from spacy_argthread.readers.formats import NAMES

CLAIM = {"start": 0, "end": 9, "role": "claim", "link": None}
REPLY = {
    "start": 0,
    "end": 3,
    "role": "claim",
    "link": {"post": "a", "sentence": 0, "label": "attack"},
}
POSTS = [
    {"id": "a", "author": "resident_1", "text": "Close it.", "sentences": [CLAIM]},
    {"id": "b", "parent": "a", "text": "No.", "sentences": [REPLY]},
    {"id": "c", "text": "Plant it.", "sentences": [CLAIM]},
]


def convert(*arguments, input=None):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)], input=input)


@pytest.mark.parametrize("arguments", [["-"], []])
def test_stdin(arguments):
    result = convert(*arguments, input=gzip.compress(b"id;comment\n1;Yes.\n2;No.\n"))
    assert result.exit_code == 0
    assert [post["text"] for post in json.loads(result.stdout)["posts"]] == ["Yes.", "No."]
    assert "Read 2 posts in 1 thread" in result.stderr


def test_refusals_are_named_and_the_rest_is_written(write, tmp_path):
    path = write("a.jsonl", [{"id": "bad", "posts": [{"text": 1}]}, {"id": "t", "posts": POSTS}])
    result = convert(path, "--receipt", tmp_path / "r.json", "--exclude", write("ids", "c"))
    assert (result.exit_code, json.loads(result.stdout)["id"]) == (1, "t")
    assert "thread 'bad'" in result.stderr
    receipt = json.loads((tmp_path / "r.json").read_text())
    assert (receipt["version"], receipt["posts"], receipt["excluded"]) == (1, 2, 1)
    assert [(entry["thread"], entry["posts"]) for entry in receipt["refused"]] == [("bad", 1)]


def test_unusable_input_leaves_the_output_alone(write):
    output = write("out.jsonl", "precious")
    for path in (write("a.pdf", b"%PDF"), write("pictures/a.png", b"\x89PNG").parent):
        assert convert(path, "-o", output).exit_code == 2
        assert output.read_text() == "precious"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", ""),
        ("a.json", "[]"),
        ("a.csv", "id,text\n"),
        ("a.jsonl", '{"posts": []}'),
        ("a.json", '{"ancestors": [], "descendants": []}'),
        ("a.json", '{"comments": []}'),
    ],
)
def test_no_posts_is_an_error(write, name, content):
    output = write("out.jsonl", "precious")
    result = convert(write(name, content), "-o", output)
    assert (result.exit_code, output.read_text()) == (2, "precious")
    assert "no posts" in result.stderr


def test_a_named_file_with_no_posts_is_an_error_among_others(write):
    result = convert(write("a.csv", "id,text\n"), write("b.txt", "Close it."))
    assert (result.exit_code, "a.csv: holds no posts" in result.stderr) == (1, True)


def test_excluding_every_post_is_no_error(write):
    assert convert(write("a.txt", "Close it."), "--exclude", write("ids", "1")).exit_code == 0


def test_options_override_detection(write):
    path = write("a.csv", "text,Why\nYes,It is unsafe.\n")
    assert "unsafe" in json.loads(convert(path, "--column", "text=Why").stdout)["posts"][0]["text"]
    assert len(json.loads(convert(path, "--format", "text").stdout)["posts"]) == 1
    assert convert(path, "--column", "Why").exit_code == 2


@pytest.mark.parametrize(
    "name", sorted(set(NAMES) - {"text", "letters", "csv", "tsv", "xlsx", "polis", "survey"})
)
def test_a_wrong_format_is_an_error(write, name):
    for path in (write("a.txt", "Just a note.\n"), write("b.json", {"status": 404})):
        result = convert(path, "--format", name)
        assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("format", ["convokit", "docbin", "csv", "xlsx", "brat"])
def test_exports_read_back_with_their_labels(write, load, tmp_path, format):
    path = write("a.jsonl", [{"id": id, "posts": POSTS} for id in ("t", "u")])
    output = tmp_path / {"docbin": "out.spacy", "csv": "out.csv", "xlsx": "out.xlsx"}.get(
        format, "out"
    )
    assert convert(path, "--to", format, "-o", output).exit_code == 0

    def content(result):
        assert result.errors == []
        return [
            (t.id, p.id, p.parent, p.author, p.text, [(s.role, s.link) for s in p.sentences])
            for t in result.threads
            for p in t.posts
        ]

    assert content(load(output)) == content(load(path))


def test_progress_and_language_warnings(write, capsys):
    inputs = Inputs([str(write("a.jsonl", [{"posts": POSTS}] * 3))])
    assert all(0 < inputs.fraction_read() <= 1 for _ in inputs.threads())
    for _ in range(10):
        inputs.note_other_language(Thread([Post("この道路は閉鎖すべきだと思います。")]), "en")
    inputs.finish()
    assert capsys.readouterr().err.count("does not look like English") == 3


def test_every_format_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [name for name in NAMES if f"`{name}`" not in page] == []
