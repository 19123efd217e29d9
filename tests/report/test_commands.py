"""`digest` and `report`, as far as the files that they write."""

import csv
import json
import re
import subprocess
import sys

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from spacy_argthread import Post, Thread
from spacy_argthread.cli import app
from spacy_argthread.cli.messages import printable


def test_report_writes_one_page_without_loading_a_model(tmp_path, debate):
    (tmp_path / "in.json").write_text(json.dumps(debate.to_dict()))
    code = (
        "import sys; from spacy_argthread.cli import app;"
        "app(['report', 'in.json', '-o', 'out.html'], standalone_mode=False);"
        "print({'spacy_argthread.loading', 'onnxruntime'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"set()", done.stderr
    assert "Close Mill Road to cars." in (tmp_path / "out.html").read_text("utf-8")


def test_json_is_exact_and_safe_to_print(run, hostile, post):
    hostile.posts.append(post("z", ("Half a pair \ud83d here.", "claim")))
    printed = run("digest", hostile, "--to", "json").stdout
    assert printable(printed) == printed
    digest = json.loads(printed)
    assert digest["version"] == 1
    assert {claim["text"] for claim in digest["claims"]} == {post.text for post in hostile.posts}


def test_the_extension_picks_the_format_and_options_apply(run, debate, tmp_path):
    assert run("digest", debate, "-o", "d.json", "--min-confidence", "0.92").exit_code == 0
    assert json.loads((tmp_path / "d.json").read_text("utf-8"))["totals"]["claims"] == 2
    assert run("digest", debate, "-o", "d.md", "--top", "1").exit_code == 0
    assert "… and 3 more" in (tmp_path / "d.md").read_text("utf-8")


def test_the_language_follows_the_posts_unless_it_is_given(run, post):
    thread = Thread([post("a", ("図書館の移転に反対です。", "claim"))])
    assert run("digest", thread).stdout.startswith("# 寄せられた意見の概要")
    assert run("digest", thread, "--lang", "en").stdout.startswith("# What people said")
    assert '<html lang="ja">' in run("report", thread, "-o", "-").stdout


@pytest.mark.parametrize("command", [["report", "-o", "-"], ["digest", "--to", "json"]])
def test_pseudonyms_apply(run, debate, command):
    printed = run(command[0], debate, *command[1:], "--pseudonymize").stdout
    assert re.search(r"person\\?_1", printed)
    assert not re.search(r"\b(ann|bob|dee|eve)\b", printed)


def test_corrections_apply_and_count_as_given(run, debate, tmp_path):
    assert run("convert", debate, "-o", "sheet.csv").exit_code == 0
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    [row] = [row for row in rows if row["text"] == "The school has moved."]
    row["stance"] = "support"
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, list(row))
        writer.writeheader()
        writer.writerows(rows)
    options = ["--to", "json", "--corrections", "sheet.csv", "--min-confidence", "0.5"]
    claim = json.loads(run("digest", debate, *options).stdout)["claims"][0]
    assert "The school has moved." in [point["text"] for point in claim["for"]["points"]]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["report", "-o", "out.pdf"], "in .html"),
        (["report", "-o", "absent/out.html"], "no folder absent"),
        (["digest", "-o", "out.odt"], "cannot tell the format"),
        (["digest", "-o", "./in.json"], "also an input"),
        (["digest", "-o", ".", "--to", "json"], "holds the input"),
        (["digest", "--min-confidence", "50"], "--min-confidence"),
        (["digest", "--proposal", " "], "--proposal is empty"),
        (["digest", "--themes", "absent.csv"], "absent.csv does not exist"),
        (["digest", "--themes", "a.csv", "--group-by", "ward"], "choose one"),
        (["digest", "--group-by", "wart"], "no column 'wart'. Its columns are 'ward'"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(run, debate, tmp_path, command, message):
    result = run(command[0], debate, *command[1:])
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.json"]
    assert json.loads((tmp_path / "in.json").read_text()) == debate.to_dict()


def test_posts_that_the_export_lacks_are_warned_of(tmp_path):
    opening = {"id": "a", "name": "t3_a", "title": "Close the road.", "num_comments": 40}
    listings = [[{"kind": "t3", "data": opening}], []]
    path = tmp_path / "reddit.json"
    path.write_text(json.dumps([{"kind": "Listing", "data": {"children": c}} for c in listings]))
    for command in ("digest", "report"):
        result = CliRunner().invoke(app, [command, str(path), "--model", "sm", "-o", "-"])
        assert "Warning: 40 more comments are missing" in result.stdout


def test_xlsx_has_the_themes_and_a_row_for_each_comment(run, consultation):
    assert run("digest", consultation, "-o", "d.xlsx").exit_code == 0
    book = load_workbook("d.xlsx")
    themes, comments = (
        [dict(zip(header, row, strict=True)) for row in rows]
        for header, *rows in (book["Themes"].values, book["Comments"].values)
    )
    assert [(row["post"], row["text"], row["ward"]) for row in comments] == [
        (post.id, post.text, post.meta["ward"]) for post in consultation.posts
    ]
    assert {row["theme"] for row in comments} - {None} == {theme["name"] for theme in themes}


def test_a_shipped_pipelines_accuracy_is_in_the_pages_language(run):
    thread = Thread([Post("Close the road to cars."), Post("The shops need it.")])
    page = run("digest", thread, "--model", "en_sm", "--lang", "es").stdout
    assert "hilos de foros etiquetados por un modelo" in page
