"""The served page in headless browsers, against the real server."""

import json
import sqlite3
from contextlib import closing

import docx
import pytest
from playwright.sync_api import expect

from ..report.readers import until
from .servers import EARLY, HEADER, ROWS, SAMPLE

pytestmark = pytest.mark.slow

expect.set_options(timeout=120_000)


@pytest.fixture
def page(in_chromium):
    return in_chromium.page


def n_checked(project):
    return sum(row["checked"] for row in project.digest()["assignments"])


def test_from_a_file_to_a_checked_report(in_each_browser, server, tmp_path):
    reader = in_each_browser
    (early := tmp_path / "early.csv").write_bytes(EARLY)
    (late := tmp_path / "late.csv").write_bytes(SAMPLE)
    reader.visit(server.link)
    reader.upload("#choose-files-input", early)
    reader.wait(".values", "Riverside")
    reader.click("#question-4")
    reader.wait("#n-comments", "100 comments")
    reader.enter("#proposal", "Close Mill Road to cars")
    reader.click("#analyse")
    reader.wait("#stage")
    address = reader.ask("location.href")
    reader.visit("about:blank")
    reader.visit(address)
    reader.wait(".document header", "100 people")

    reader.click("#rename-t1")
    reader.enter("dialog [name=name]", "<b>My theme</b>")
    reader.press("Enter")
    reader.wait("#status", "Saved")
    reader.click("#tab-check")
    reader.wait("#confirm:enabled")
    for key in ("2", "Enter"):
        reader.press(key)
    reader.wait("#n-checked", "1 of")

    reader.click("#tab-files")
    reader.upload("#choose-files-input", late)
    reader.wait("#exports", "late.csv")
    reader.click("#tab-findings")
    reader.wait(".document header", "140 people")
    assert "<b>My theme</b>" in reader.texts(".chart th")
    reader.click("#tab-download")
    report = docx.Document(reader.download("#download-docx", tmp_path / "downloads"))
    assert "<b>My theme</b>" in [paragraph.text for paragraph in report.paragraphs]
    saved = json.loads(
        reader.download("#download-corrections", tmp_path / "downloads").read_bytes()
    )
    assert saved["edits"][-1]["comments"][0]["verdict"] == "against"


def test_a_double_click_or_a_held_key_confirms_one_comment(page, project):
    page.goto(project.link("&view=check"))
    form, confirm = page.locator("#check-form"), page.locator("#confirm")
    for n, press in enumerate([confirm.dblclick, lambda: page.keyboard.down("Enter")], 1):
        expect(confirm).to_be_enabled()
        number = form.get_attribute("data-number")
        press()
        expect(form).not_to_have_attribute("data-number", number)
        expect(confirm).to_be_enabled()
        assert n_checked(project) == n
    page.keyboard.down("Enter")  # still held, so this one repeats
    expect(confirm).to_be_enabled()
    assert n_checked(project) == 2


def test_a_click_that_straddles_an_edit_is_not_lost(page, project):
    page.goto(project.link("&theme=t1"))
    held = []
    page.route("**/edits?*", lambda route: held.append(route))
    page.locator("[id^=quote-]").first.click()
    page.hover("#tab-download")
    page.mouse.down()
    expect(page.locator("#status")).not_to_contain_text("Saved")
    held[0].continue_()
    expect(page.locator("#status")).to_contain_text("Saved")
    page.mouse.up()
    expect(page.locator("h1")).to_have_text("Download")


def test_themes_are_merged_comments_moved_and_both_undone(page, project):
    page.goto(project.link())
    before = page.locator(".chart").first.text_content()
    page.click("#merge-t1")
    page.check("dialog [value=t2]")
    page.fill("dialog [name=name]", "Two in one")
    page.keyboard.press("Enter")
    page.click(".chart a:text('Two in one')")
    n_comments = page.locator("#n-shown").text_content()
    page.locator("[id^=correct-]").first.click()
    page.uncheck("dialog [value=t1]")
    page.click("dialog [type=submit]")
    expect(page.locator("#n-shown")).not_to_have_text(n_comments)
    page.click("#tab-findings")
    page.dblclick("#undo")
    expect(page.locator("#status")).to_contain_text("Undone: merging themes")
    assert page.locator(".chart").first.text_content() == before


def test_a_second_tab_is_told_and_shown_the_latest(page, project):
    page.goto(project.link())
    page.click("#rename-t1")
    project.edit("rename_theme", id="t1", name="From the other tab", description="")
    page.fill("dialog [name=name]", "From this tab")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Not saved")
    expect(page.locator(".chart").first).to_contain_text("From the other tab")


def test_a_kill_loses_no_saved_edit_and_the_analysis_goes_on(page, server, project):
    def cached():
        with closing(sqlite3.connect(long.path, timeout=60)) as database:
            return database.execute("SELECT key, rowid FROM cache").fetchall()

    rows = (
        b"%d,Riverside,,I oppose plan %d.%s Drop it.,\n" % (n, n, b" " * 400) for n in range(800)
    )
    long = server.create(b"".join([HEADER, *ROWS, *rows]))
    page.goto(project.link())
    page.click("#rename-t1")
    page.fill("dialog [name=name]", "Before the kill")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Saved")
    long.start(n_themes=3)
    done = until(cached)
    server.kill_and_start()

    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("The workbench is not answering")
    assert long.status()["state"] == "analysing"
    page.goto(project.link())
    expect(page.locator(".chart").first).to_contain_text("Before the kill")
    assert long.wait()["state"] == "ready"
    # A row that is written again gets a new rowid. Only the model's description is.
    assert len(set(done) - set(cached())) <= 1 < len(done) < len(cached())
