"""`--corrections` with a saved file, and with the digest's workbook."""

import csv
import json
from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest

from spacy_argthread import ArgthreadError
from spacy_argthread.edits.files import load_corrections

from .samples import PROPOSAL, digest_from

NIGHT_BUS = "Please see to the night bus."


def saved(*posts, encoding="utf-8", **more):
    data = {"format": "argthread-corrections", "version": 1, "posts": posts, **more}
    Path("saved.json").write_text(json.dumps(data), encoding)
    return "--corrections", "saved.json"


def digest(run, thread, *options):
    result = run("digest", thread, "--to", "json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout), " ".join(result.stderr.split())


def themes_of(found, post):
    names = {theme["id"]: theme["name"] for theme in found["themes"]}
    [row] = [row for row in found["assignments"] if row["post"] == post]
    return [names[id] for id in row["themes"]]


def edit(path, page, changes):
    """Sets the cells in {row: {column: value}}. A column that is not there is put in first."""
    book = openpyxl.load_workbook(path)
    sheet = book[page]
    for row, cells in changes.items():
        for column, value in cells.items():
            if column not in [cell.value for cell in sheet[1]]:
                sheet.insert_cols(1)
                sheet.cell(1, 1).value = column
            sheet.cell(row, [cell.value for cell in sheet[1]].index(column) + 1).value = value
    book.save(path)


def rows_of(path, page):
    header, *rows = openpyxl.load_workbook(path)[page].values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_file_is_applied_and_what_cannot_be_is_named(run, consultation, encoding):
    before, _ = digest(run, consultation)
    [library] = themes_of(before, "library-0")
    options = saved(
        {"post": "moved", "text": NIGHT_BUS, "themes": [library]},
        {"post": "bus-1", "text": "It was rewritten.", "themes": []},
        {"post": "bus-2", "text": consultation.posts[2].text, "themes": ["Trams"]},
        {"post": "bus-3", "text": consultation.posts[3].text, "verdict": "maybe"},
        {"post": "bus-4", "text": consultation.posts[4].text, "verdict": "for"},
        proposal="Another proposal",
        encoding=encoding,
    )
    after, said = digest(run, consultation, *options)
    assert themes_of(after, "bus-0") == [library]
    assert after["corrections"] == {"sentences": 0, "comments": 1, "names": 0}
    for problem in ("'bus-1': its comment", "no theme 'Trams'", "not 'maybe'", "verdicts left out"):
        assert problem in said
    assert "1 of 5 applied" in said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "argthread-corrections", "version": 1, "po', "not whole, valid JSON"),
        ('{"format": "argthread-corrections", "version": 3}', "has version 3"),
        ('{"format": "argthread-corrections", "version": 1, "posts": 3}', "must be a valid list"),
        ('{"posts": []}', "is not a corrections file"),
        ('[{"edit": "check"}]', "is not a corrections file"),
        ('// Mill Road\n{"format": "argthread-corrections"}', "not whole, valid JSON"),
    ],
)
def test_a_wrong_file_is_refused(run, debate, content, message):
    Path("saved.json").write_text(content)
    result = run("digest", debate, "--corrections", "saved.json")
    assert result.exit_code == 2 and message in " ".join(result.stderr.split())


def test_other_commands_take_the_roles_and_links(run, debate):
    sentence = {"sentence": 0, "text": "The school has moved.", "role": "none"}
    options = saved({"post": "d", "text": sentence["text"], "sentences": [sentence], "themes": []})
    result = run("convert", debate, *options, "--to", "jsonl")
    assert json.loads(result.stdout)["posts"][3]["sentences"][0]["role"] == "none"
    assert "used only by digest and report" in result.stderr


def test_a_workbook_carries_corrections_and_added_columns_through_two_rounds(run, consultation):
    run("digest", consultation, "-o", "one.xlsx")
    first, second = (row["name"] for row in rows_of("one.xlsx", "Themes")[:2])
    assert run("digest", consultation, "-o", "one.xlsx").exit_code == 0
    edit("one.xlsx", "Themes", {2: {"name": "Roads; rails", "officer": "Highways"}})
    changes = {"theme": "roads; rails", "other themes": second, "reply": "Noted"}
    edit("one.xlsx", "Comments", {49: changes, 48: {"theme": None}})
    refused = run("digest", consultation, "-o", "one.xlsx")
    assert refused.exit_code == 2 and "will not replace" in refused.stderr

    run("digest", consultation, "--corrections", "one.xlsx", "-o", "two.xlsx")
    run("digest", consultation, "--corrections", "two.xlsx", "-o", "three.xlsx")
    themes = {row["name"]: row["officer"] for row in rows_of("three.xlsx", "Themes")}
    assert themes["Roads; rails"] == "Highways" and first not in themes
    *_, emptied, moved = rows_of("three.xlsx", "Comments")
    assert [moved[name] for name in changes] == ["Roads; rails", second, "Noted"]
    assert emptied["theme"] is None

    result = run(
        "digest", consultation, "--corrections", "two.xlsx", "--pseudonymize", "-o", "p.xlsx"
    )
    *_, moved = rows_of("p.xlsx", "Comments")
    assert moved["theme"] == "Roads; rails" and "reply" not in moved
    assert "drops the added columns" in result.stderr


def test_the_sample_can_be_checked_in_the_workbook_and_saved_as_csv(heard, judged, tmp_path):
    heard.save(path := tmp_path / "digest.xlsx")
    rows = sorted(rows_of(path, "Comments"), key=lambda row: row["sample"])
    for row in rows:
        if row["sample"] <= 25:
            row |= {"checked": "Yes", "verdict (estimate)": " Against"}
    rows[-1]["verdict (estimate)"] = "perhaps"
    with (path := tmp_path / "comments.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    with pytest.warns(UserWarning, match="row 49: verdict must be for, against or neither"):
        sample = digest_from(judged, corrections=path).to_dict()["sample"]
    assert (sample["checked"], sample["shares"]["against"]["share"]) == (25, 1)
    assert sample["theme_accuracy"]["share"] > 0.8


def test_a_workbook_carries_merged_added_and_deleted_themes(heard, judged, tmp_path):
    ids = [theme["id"] for theme in heard.to_dict()["themes"]]
    heard.merge_themes(ids[:2], "Both")
    heard.delete_theme(ids[2])
    heard.add_theme("Trams", comments=[1])
    heard.check(2, set_aside=True)
    heard.save(path := tmp_path / "digest.xlsx")
    again = digest_from(judged, corrections=path)
    assert again.to_records() == heard.to_records() and not again.unapplied


@pytest.mark.parametrize("page", ["Themes", "Comments"])
def test_a_sheet_without_its_last_column_is_named(heard, tmp_path, page):
    heard.save(path := tmp_path / "digest.xlsx")
    book = openpyxl.load_workbook(path)
    book[page].delete_cols(book[page].max_column)
    book.save(path)
    [problem] = load_corrections([path], print).problems
    assert f"{page}: not read, as its last column" in problem


@pytest.mark.parametrize(("page", "column"), [("Themes", "name"), ("Comments", "theme")])
def test_a_changed_heading_is_named(heard, tmp_path, page, column):
    heard.save(path := tmp_path / "digest.xlsx")
    edit(path, page, {1: {column: "final"}})
    [problem] = load_corrections([path], print).problems
    assert f'{page}: no column is called "{column}"' in problem


@pytest.mark.parametrize("page", ["Themes", "Comments"])
def test_rows_sorted_without_their_records_are_refused(heard, tmp_path, page):
    heard.save(path := tmp_path / "digest.xlsx")
    first, second = (dict(list(row.items())[:-1]) for row in rows_of(path, page)[:2])
    edit(path, page, {2: second, 3: first})
    with pytest.raises(ArgthreadError, match=f"{page}, row 2: .* only some columns sorted"):
        load_corrections([path], print)


def test_an_id_rewritten_as_another_s_is_not_taken_for_sorting(heard, tmp_path):
    heard.save(path := tmp_path / "digest.xlsx")
    first, second, *_ = rows_of(path, "Themes")
    edit(path, "Themes", {2: {"id": second["id"], "name": "Trams"}})
    [rename] = load_corrections([path], print).edits
    assert [(own.theme.id, own.name) for own in rename.themes] == [(first["id"], "Trams")]


def test_two_themes_swap_names_and_two_of_one_name_merge(heard, judged, tmp_path):
    heard.save(path := tmp_path / "digest.xlsx")
    a, b, c, d, *_ = heard.to_dict()["themes"]
    names = [b["name"], a["name"], "Both", "both"]
    edit(path, "Themes", {row: {"name": name} for row, name in enumerate(names, 2)})
    themes = {t["id"]: t for t in digest_from(judged, corrections=path).to_dict()["themes"]}
    assert (themes[a["id"]]["name"], themes[b["id"]]["name"]) == (b["name"], a["name"])
    assert themes[c["id"]]["posts"] == c["posts"] + d["posts"] and d["id"] not in themes


def test_a_found_theme_that_is_gone_is_kept_under_its_old_name(run, consultation):
    old = {"id": "t1", "name": "Night · bus · see", "source": "found"}
    options = saved({"post": "bus-0", "text": NIGHT_BUS, "themes": ["t1"]}, themes=[old])
    found, said = digest(run, consultation, *options)
    assert themes_of(found, "bus-0") == [old["name"]]
    assert "1 of 1 applied" in said and "keep their old names" in said


def test_a_sample_in_the_order_of_version_1_still_counts(run, judged):
    def lot(post):
        return sha256(f"0 id_{sha256(post.id.encode()).hexdigest()[:12]}".encode()).digest()

    people = sorted((post for post in judged.posts if not post.id.endswith("5")), key=lot)[:20]
    posts = [post for post in judged.posts if post.author in {own.author for own in people}]
    checks = [{"post": p.id, "text": p.text, "verdict": "for", "checked": True} for p in posts]
    found, _ = digest(run, judged, *saved(*checks, proposal=PROPOSAL))
    assert found["sample"]["checked"] == 20


def test_no_command_replaces_a_saved_file(run, debate):
    saved()
    for command in ("digest", "convert"):
        result = run(command, debate, "-o", "saved.json")
        assert result.exit_code == 2 and "will not replace" in result.stderr
