"""Faults that users reported, each on a small invented file in `cases`."""

import json
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app

from .test_corrected import edit, rows_of

PROPOSAL = ("--proposal", "Close Mill Road to cars")
CODEBOOK = ("--themes", "codebook.csv")


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "cases", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARGTHREAD_THEME_ENCODER", "words")


def run(*arguments, command="digest", status=0):
    result = CliRunner().invoke(app, [command, *arguments, "--model", "sm"])
    assert result.exit_code == status, result.stderr
    return " ".join(result.stderr.split())


def digest(*arguments):
    run(*arguments, "-o", "out.json")
    return json.loads(Path("out.json").read_text("utf-8"))


def content(name):
    if not zipfile.is_zipfile(name):
        return Path(name).read_text("utf-8")
    with zipfile.ZipFile(name) as archive:
        return " ".join(archive.read(part).decode("latin-1") for part in archive.namelist())


def test_blank_rows_are_no_people():
    assert digest("blank_rows.csv")["totals"]["people"] == 3


def test_a_lone_top_comment_is_judged_and_its_replies_are_not():
    found = digest("one_top_comment.csv", *PROPOSAL)
    assert [row["judged"] for row in found["assignments"]] == [True, False, False]
    assert found["proposal"]["verdicts"]["for"] == 0


def test_a_codebook_may_have_a_title_row():
    titled = digest("comments.csv", "--themes", "codebook_title_row.csv")["themes"]
    assert titled == digest("comments.csv", *CODEBOOK)["themes"] and len(titled) == 4


def test_non_answers_get_no_theme_claim_or_side():
    found = digest("non_answers.csv", *PROPOSAL)
    aside = [row for row in found["assignments"] if row["set_aside"]]
    assert [row["number"] for row in aside] == list(range(25, 40))
    assert not any(row["themes"] or row["verdict"] or row["judged"] for row in aside)
    assert max(source["number"] for claim in found["claims"] for source in claim["sources"]) == 24
    assert (found["proposal"]["people"], found["questions"][0]["set_aside"]["posts"]) == (24, 15)


@pytest.mark.parametrize("options", [(), CODEBOOK, ("--n-themes", "2")])
def test_each_question_has_its_own_themes(options):
    found = digest("two_questions.csv", *options)
    questions = {theme["id"]: theme["question"] for theme in found["themes"]}
    assert len(questions) == len(found["themes"])
    assert [question["text"].split()[3] for question in found["questions"]] == ["like", "dislike"]
    assert all(question["themes"] for question in found["questions"])
    assert all(questions[id] == r["question"] for r in found["assignments"] for id in r["themes"])
    assert "--n-themes" not in options or len(questions) == 4


@pytest.mark.parametrize("name", ["out.html", "out.xlsx", "out.docx", "out.json", "out.md"])
@pytest.mark.parametrize("source", ["contact_details.csv", "email_as_username.csv"])
def test_no_output_holds_a_contact_detail(source, name):
    said = run(source, "-o", name, command="report" if name == "out.html" else "digest")
    assert not [detail for detail in ("@example.org", "192.0.2.", "ZZ9") if detail in content(name)]
    assert source != "contact_details.csv" or "left out: 'Email', 'IP Address', 'Post" in said


def test_keep_meta_brings_a_column_back():
    assert "--keep-meta" in run("contact_details.csv", "--by", "Postcode", status=2)
    run("contact_details.csv", "--keep-meta", "Postcode", "-o", "out.xlsx")
    row = rows_of("out.xlsx", "Comments")[0]
    assert (row["Postcode"], row["Ward"]) == ("ZZ9 1ZX", "North") and "Email" not in row


@pytest.mark.parametrize(
    ("source", "id"), [("contact_details.csv", "ANON-7QX"), ("qualtrics_references.csv", "R_3ex")]
)
def test_pseudonyms_leave_no_id_and_corrections_still_find_their_comments(source, id):
    run(source, *PROPOSAL, "--pseudonymize", "-o", "out.xlsx")
    cells = [str(cell) for row in rows_of("out.xlsx", "Comments") for cell in row.values()]
    assert not [cell for cell in cells if id in cell or cell == "4401" or "TENANT" in cell]
    edit("out.xlsx", "Comments", {2: {"verdict (estimate)": "against"}})
    for options in ((), ("--pseudonymize",)):
        first = digest(source, *PROPOSAL, "--corrections", "out.xlsx", *options)["assignments"][0]
        assert (first["verdict"], first["corrected"]) == ("against", True)


def test_repeat_submissions_are_one_person():
    totals = digest("repeat_submissions.csv", *PROPOSAL)["totals"]
    assert (totals["people"], totals["posts"]) == (4, 8)


def test_spellings_of_a_category_are_one():
    themes = digest("ward_spellings.csv", "--group-by", "Ward")["themes"]
    assert [(theme["name"], theme["people"]) for theme in themes] == [("North", 8), ("South", 4)]


def test_an_edited_export_is_not_replaced():
    for name in ("themes.csv", "digest.xlsx") * 2:
        run("comments.csv", "-o", name)
    Path("themes.csv").write_bytes(Path("themes.csv").read_bytes().replace(b"t1", b"mine", 1))
    book = openpyxl.load_workbook("digest.xlsx")
    book["Themes"].delete_rows(2)
    book.save("digest.xlsx")
    for name in ("themes.csv", "digest.xlsx"):
        before = Path(name).read_bytes()
        run("comments.csv", "-o", name, status=2)
        run("comments.csv", "--receipt", name, status=2)
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize("options", [(), ("--pseudonymize",)])
def test_a_correction_follows_its_person_when_rows_move(options):
    run("rows_first/comments.csv", *PROPOSAL, *options, "-o", "verdicts.xlsx")
    edit("verdicts.xlsx", "Comments", {5: {"verdict (estimate)": "against"}})
    again = (*PROPOSAL, "--corrections", "verdicts.xlsx")
    for folder, post in (("rows_added", "5"), ("rows_sorted", "3")):
        rows = digest(f"{folder}/comments.csv", *again)["assignments"]
        assert [row["post"] for row in rows if row["corrected"]] == [post]
    lines = Path("rows_first/comments.csv").read_text().splitlines(keepends=True)
    Path("comments.csv").write_text("".join([lines[0], lines[5], *lines[1:4]]))
    assert "0 of 1 applied" in run("comments.csv", *again)


def test_a_row_number_alone_does_not_choose_between_two_writers():
    twin = {"post": "4", "text": "I could not agree more with my neighbours.", "verdict": "against"}
    other = {
        "post": "8",
        "text": "No. Shops will lose customers who come by car.",
        "verdict": "for",
    }
    saved = {"format": "argthread-corrections", "version": 1, "proposal": PROPOSAL[1]}
    Path("saved.json").write_text(json.dumps(saved | {"posts": [twin, other]}))
    again = (*PROPOSAL, "--corrections", "saved.json")
    assert "2 of 2 applied" in run("rows_first/comments.csv", *again)
    said = run("rows_added/comments.csv", *again)
    assert "1 of 2 applied" in said and "another person's" in said


def test_verdicts_that_nobody_saw_are_not_checked():
    run("comments.csv", *CODEBOOK, "-o", "round1.xlsx")
    edit("round1.xlsx", "Comments", {row: {"checked": "yes"} for row in range(2, 26)})
    run("comments.csv", *CODEBOOK, *PROPOSAL, "--corrections", "round1.xlsx", "-o", "round2.xlsx")
    assert not any(row["checked"] for row in rows_of("round2.xlsx", "Comments"))
    found = digest("comments.csv", *CODEBOOK, *PROPOSAL, "--corrections", "round2.xlsx")
    assert all(row["set"] == ["themes"] for row in found["assignments"])
    assert found["sample"]["theme_accuracy"] and not found["sample"]["verdict_accuracy"]
    assert found["sample"]["shares"] is found["proposal"]["lead"] is None
