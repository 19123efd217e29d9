import csv
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import docx
import pytest
from markdown_it import MarkdownIt
from openpyxl import load_workbook
from typer.testing import CliRunner

from spacy_argthread import Post, Thread
from spacy_argthread.cli import app
from spacy_argthread.cli.messages import printable
from spacy_argthread.digest.themes import Theme
from spacy_argthread.digest.themes.codebook import read_codebook
from spacy_argthread.digest.themes.naming import name_groups
from spacy_argthread.digest.themes.vocabulary import Vocabulary
from spacy_argthread.export.text import visible
from spacy_argthread.io.sheets import read_rows
from spacy_argthread.lang import LANGUAGES
from spacy_argthread.report.notes import theme_note
from spacy_argthread.report.words import all_words

from ..digest.samples import findings_of


def test_report_writes_one_page_without_loading_a_model(tmp_path, debate):
    (tmp_path / "in.json").write_text(json.dumps(debate.to_dict()))
    code = (
        "import sys; from spacy_argthread.cli import app;"
        "app(['report', 'in.json', '-o', 'out.html'], standalone_mode=False);"
        "print({'spacy', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"set()", done.stderr
    assert "Close Mill Road to cars." in (tmp_path / "out.html").read_text("utf-8")


def test_markdown_links_each_line_to_a_post_that_holds_it(run, debate):
    markdown = run("digest", debate).stdout
    posts = dict(re.findall(r"### Post (\d+)\n(.*?)(?=###|\Z)", markdown, re.DOTALL))
    links = re.findall(r"\[(.*?)\]\(#post-(\d+)\)", markdown)
    assert len({text for text, _ in links}) == 6
    assert all(text in posts[number] for text, number in links)
    assert "en\\_test 1.2" in markdown
    assert "sentence roles 61" in markdown
    assert "<https://forum.example/a>" in posts["1"]


def test_markdown_keeps_text_as_text(run, hostile):
    markdown = run("digest", hostile).stdout
    assert printable(markdown) == markdown
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    assert {t.type.split("_")[0] for t in inline} == {"text", "link", "strong"}
    assert not {t.type for t in tokens} & {"html_block", "ordered_list_open", "fence"}
    assert all(t.attrs["href"].startswith("#post-") for t in inline if t.type == "link_open")
    shown = {t.content for t in inline}
    assert all(printable(" ".join(post.text.split())) in shown for post in hostile.posts)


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
    assert run("digest", thread).stdout.startswith("# ダイジェスト")
    assert run("digest", thread, "--lang", "en").stdout.startswith("# Digest")
    assert '<html lang="ja">' in run("report", thread, "-o", "-").stdout


@pytest.mark.parametrize("command", [["report", "-o", "-"], ["digest"], ["digest", "--to", "json"]])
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
        (["digest", "--group-by", "wart"], "no column 'wart'. It can be grouped by 'ward'"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(run, debate, tmp_path, command, message):
    result = run(command[0], debate, *command[1:])
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.json"]
    assert json.loads((tmp_path / "in.json").read_text()) == debate.to_dict()


def test_every_language_has_every_phrase_with_the_same_blanks():
    def blanks(words):
        return {key: set(re.findall(r"\{\w+\}", str(value))) for key, value in words.items()}

    assert set(all_words()) == set(LANGUAGES)
    for words in all_words().values():
        assert blanks(words) == blanks(all_words()["en"])


@pytest.mark.parametrize("status", ["unmeasured", "mismatch"])
def test_every_format_warns_of_another_language(run, debate, status):
    debate.model = debate.model | {"language": {"detected": "it", "status": status}}
    warning = "Warning: 1 thread is in Italian"
    assert warning in run("digest", debate).stdout
    assert warning in run("report", debate, "-o", "-").stdout
    assert json.loads(run("digest", debate, "--to", "json").stdout)["language_warnings"] == [
        {"detected": "it", "status": status, "threads": 1}
    ]
    run("digest", debate, "-o", "d.docx")
    assert any(warning in p.text for p in docx.Document("d.docx").paragraphs)
    run("digest", debate, "-o", "d.xlsx")
    assert any(warning in note for (note,) in load_workbook("d.xlsx")["Notes"].values)


def test_posts_that_the_export_lacks_are_warned_of(tmp_path):
    opening = {"id": "a", "name": "t3_a", "title": "Close the road.", "num_comments": 40}
    listings = [[{"kind": "t3", "data": opening}], []]
    path = tmp_path / "reddit.json"
    path.write_text(json.dumps([{"kind": "Listing", "data": {"children": c}} for c in listings]))
    for command in ("digest", "report"):
        result = CliRunner().invoke(app, [command, str(path), "--model", "sm", "-o", "-"])
        assert "Warning: 40 more posts are missing" in result.stdout


def test_attachments_are_warned_of(tmp_path):
    posts = [{"text": "See my letter.", "meta": {"attachments": n}} for n in (0, 1, 3)]
    (path := tmp_path / "docket.json").write_text(json.dumps({"posts": posts}))
    result = CliRunner().invoke(app, ["digest", str(path), "--model", "sm"])
    assert "Warning: 2 posts have attachments, which were not read." in result.stdout


def test_the_chart_says_what_its_bars_and_names_do_not(run, consultation, post):
    notes = ("The bars count authors", "A name in quotation marks")
    assert not any(note in run("digest", consultation).stdout for note in notes)
    votes = {"agrees": 3, "disagrees": 1}
    texts = ["Apples rot.", "Pears ripen.", "Plums fall.", "Figs dry."]
    posts = [post(str(n), (text, "claim"), meta=votes) for n, text in enumerate(texts)]
    findings = findings_of(Thread(posts))
    findings.themes.themes = [Theme("t1", name_groups([texts], Vocabulary(["en"]))[0])]
    assert all(note in theme_note(findings, "en") for note in notes)


def test_docx_has_the_chart_and_links_each_line_to_its_post(run, consultation):
    assert run("digest", consultation, "--group-by", "Ward", "-o", "d.docx").exit_code == 0
    document = docx.Document("d.docx")
    rows = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    assert rows == [["Theme", "People", ""], ["south", "24", "█" * 20], ["north", "16", "█" * 13]]
    links = {link.fragment for p in document.paragraphs for link in p.hyperlinks}
    assert links
    assert links == set(document.element.xpath("//w:bookmarkStart/@w:name"))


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
    assert Counter(row["theme"] for row in comments) == {t["name"]: t["posts"] for t in themes}


def test_office_files_keep_text_as_text(run, hostile, post):
    formula = '=HYPERLINK("x") _x000A_ \ud83d'
    hostile.posts.append(post("z", (formula, "claim"), meta={"kind": "=1+1"}))
    for name in ("d.docx", "d.xlsx", "d.csv"):
        assert run("digest", hostile, "--group-by", "kind", "-o", name).exit_code == 0
    cells = [cell for sheet in load_workbook("d.xlsx") for row in sheet for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    assert ["=1+1", "=1+1"] in [row[:2] for row in read_rows("d.xlsx")]
    assert any(visible(formula) in row for row in read_rows("d.xlsx"))
    assert [code.name for code in read_codebook(Path("d.csv"))] == ["=1+1"]
    assert [row[0] for row in read_rows("d.csv")] == ["id", "'=1+1"]
    assert hostile.posts[0].text in [p.text for p in docx.Document("d.docx").paragraphs]


def test_a_shipped_pipelines_accuracy_is_in_the_pages_language(run):
    thread = Thread([Post("Close the road to cars."), Post("The shops need it.")])
    page = run("digest", thread, "--model", "en_sm", "--lang", "es").stdout
    assert "hilos de foros etiquetados por un modelo" in page
