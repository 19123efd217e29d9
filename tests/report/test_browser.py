"""Drives the report in headless Chromium. With CI set, a missing browser is a failure."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import spacy_argthread
from spacy_argthread import Link, Relation, Thread

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
HEADS = "#list-claims .card h3"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_report(browser, tmp_path):
    """Any script error, blocked resource, dialog or request but for the file fails the test."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    path = tmp_path / "report.html"
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))

    def open_report(threads, address="", *, whole=True):
        path.write_text(spacy_argthread.render(threads, page=whole), "utf-8")
        page.goto(path.as_uri() + address)
        return page

    yield open_report
    page.close()
    assert faults == []


def test_search_narrows_the_digest_and_the_thread(open_report, debate):
    page = open_report(debate)
    expect(page.locator(HEADS)).to_have_count(4)
    page.fill("#search", "ＷＡＬＫＥＲＳ")
    expect(page.locator(HEADS)).to_have_text(["The shops would lose trade.", "Walkers spend more."])
    page.get_by_text("Read the 1 post that matches").click()
    expect(page.locator("#shown")).to_have_text("1 of 5 posts")
    expect(page.locator("#posts mark")).to_have_text("Walkers")
    page.fill("#search", "(.* [")
    expect(page.locator("#posts")).to_have_text("No posts to show.")
    page.click("#clear")
    expect(page.locator(".post")).to_have_count(5)


def test_the_slider_hides_guesses_and_keeps_corrections(open_report, debate):
    page = open_report(debate)
    expect(page.locator("#provenance")).to_contain_text("en_test 1.2")
    expect(page.locator("#provenance")).to_contain_text("links between posts 20")
    expect(page.locator("#count-unanswered")).to_have_text("2")
    page.fill("#confidence", "50")
    expect(page.locator("#count-unanswered")).to_have_text("1")
    page.click("#tab-thread")
    expect(page.locator("#map .arrow")).to_have_count(4)
    page.fill("#confidence", "100")
    expect(page.locator("#posts .claim")).to_have_text(["Walkers spend more."])
    expect(page.locator("#map .arrow")).to_have_count(0)


def test_filters_by_author_and_field(open_report, debate):
    page = open_report(debate)
    page.fill("#author", "bob")
    expect(page.locator(HEADS)).to_have_text(["The shops would lose trade."])
    page.fill("#author", "")
    page.select_option("#field", label="ward")
    page.select_option("#value", label="east (1)")
    expect(page.locator(HEADS)).to_have_text(["Mill Road should be closed to cars!"])
    page.select_option("#value", label="south (2)")
    expect(page.locator(HEADS)).to_have_count(3)
    page.get_by_text("ward: east").click()
    page.click("#tab-thread")
    expect(page.locator(".post header .author")).to_have_text(["bob", "dee"])


def test_a_line_leads_to_its_sentence_and_a_link_can_be_selected(open_report, debate):
    debate.posts[0].sentences[1].relation = Relation("contingency", "contingency.cause", 0.7)
    page = open_report(debate)
    page.locator(".reasons .quote").first.click()
    expect(page.locator("#posts .selected")).to_have_text("Children 😀 cross it every day.")
    expect(page.locator("#inspector .relation")).to_contain_text("contingency.cause")
    expect(page.locator("#outgoing")).to_contain_text("+ supportsguessed, 90%")
    expect(page.locator("#incoming .quote")).to_have_text(["The school has moved."])

    page.locator("#map .arrow.attack.given").click()
    expect(page.locator("#posts .selected")).to_have_text("Walkers spend more.")
    expect(page.locator("#outgoing")).to_contain_text("− attackscorrected")
    page.locator("#outgoing .quote").click()
    expect(page.locator("#map .node.selected p")).to_have_text("The shops would lose trade.")
    page.go_back()
    page.go_back()
    expect(page.locator("#digest")).to_be_visible()


def test_guessed_structure_is_dashed_and_given_structure_is_solid(open_report, debate):
    page = open_report(debate, "#thread=1")
    for selector, style, guessed, given in [
        ("#map .arrow.{} .shaft", "stroke-dasharray", "4px, 3px", "none"),
        ("#map .node.{}", "border-top-style", "dashed", "solid"),
        ("#posts .line.{}", "border-bottom-style", "dashed", "solid"),
    ]:
        expect(page.locator(selector.format("guessed")).first).to_have_css(style, guessed)
        expect(page.locator(selector.format("given"))).to_have_css(style, given)
    expect(page.locator(".post.guessed header")).to_contain_text("probably to ann")


def test_the_keyboard_alone_is_enough(open_report, debate):
    page = open_report(debate)
    for key in ("j", "Enter", "j", "j"):
        page.keyboard.press(key)
    expect(page.locator("#posts .selected")).to_have_text("The shops would lose trade.")
    page.keyboard.press("f")
    expect(page.locator("#posts :focus")).to_have_text("Close Mill Road to cars.")
    page.keyboard.press("Escape")
    expect(page.locator(".selected")).to_have_count(0)
    page.keyboard.press("?")
    expect(page.locator("#help")).to_be_visible()
    for key in ("Escape", "1", "/", "j"):
        page.keyboard.press(key)
    expect(page.locator("#search")).to_have_value("j")
    expect(page.locator("#digest")).to_be_visible()


def test_the_language_can_be_switched(open_report, debate):
    page = open_report(debate)
    page.click("#language")
    expect(page.locator("#tab-digest")).to_have_text("ダイジェスト")
    expect(page.locator("#provenance")).to_contain_text("文の役割 61")


def test_hostile_text_stays_text(open_report, hostile):
    texts = [post.text for post in hostile.posts]
    page = open_report(hostile)
    assert sorted(page.locator(HEADS).all_text_contents()) == sorted(texts)
    assert page.locator("h1").text_content() == texts[0]
    page.select_option("#field", index=1)
    page.click("#tab-thread")
    assert page.locator("#posts .claim").all_text_contents() == texts
    assert page.locator(".post header .author").all_text_contents() == texts
    page.locator("#posts .claim").first.click()
    assert page.locator("#incoming .quote").all_text_contents() == texts[1:]
    page.fill("#search", "<script>")
    expect(page.locator("#posts mark")).to_have_text(["<script>"] * 2)
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert page.locator("script").count() == 2
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("confidence", [0, 0.2, 0.4])
def test_the_page_counts_as_the_digest_command_does(open_report, crowd, digest_of, confidence):
    digest = digest_of(*crowd, min_confidence=confidence)
    shown = open_report(crowd).evaluate(
        """(confidence) => {
          state.confidence = confidence;
          const row = (v) => [v.lines[0].post.n + 1, v.nPeople, v.posts.size];
          const sides = (c) => data.sides.map((side) => sideOf(c, side).points.map(row));
          const found = count(postFilter());
          const details = (c) => [c.pro, c.con, countCopies(c.voices), sides(c)];
          const shown = { details: found.claims.map(details) };
          for (const name in found) shown[name] = found[name].map((item) => row(item.voices));
          return shown;
        }""",
        confidence,
    )

    def rows(items):
        items = [digest["claims"][i - 1] if isinstance(i, int) else i for i in items]
        return [[item["sources"][0]["number"], item["people"], item["posts"]] for item in items]

    sides = ("reasons", "reservations", "for", "against", "other_replies")
    assert all(shown.values())
    assert shown == {
        **{name: rows(digest[name]) for name in ("claims", "contested", "unanswered", "repeated")},
        "few": rows(digest["held_by_few"]),
        "details": [
            [
                c["people_for"],
                c["people_against"],
                c["copies"],
                [rows(c[s]["points"]) for s in sides],
            ]
            for c in digest["claims"]
        ],
    }


@pytest.mark.parametrize("shape", ["deep", "wide"])
def test_a_large_thread_is_drawn_in_part_around_the_selection(open_report, post, shape):
    posts = [post("0", ("Start.", "claim"))]
    for n in range(1, 3000):
        parent = str(n - 1) if shape == "deep" else "0"
        said = (f"Reply {n}.", "claim", Link(parent, 0, "attack"))
        posts.append(post(str(n), said, parent=parent))
    page = open_report(Thread(posts), "#post=2501&sentence=1")
    expect(page.locator("#posts .selected")).to_be_in_viewport()
    expect(page.locator("#map .node.selected")).to_be_in_viewport()
    expect(page.locator("#map .node.selected p")).to_have_text("Reply 2500.")
    n_nodes = page.locator(".node").count()
    assert page.locator(".post").count() == 30 > n_nodes
    page.click(".unfold")
    page.click("#posts .later")
    assert page.locator(".node").count() > n_nodes
    assert page.locator(".post").count() == 60


def test_the_notebook_frame_opens_on_the_thread(open_report, debate):
    frame = open_report(debate, whole=False).frame_locator("iframe")
    frame.locator("#posts .premise").click()
    frame.locator("#outgoing .quote").click()
    expect(frame.locator("#posts .selected")).to_have_text("Close Mill Road to cars.")


@pytest.mark.parametrize("threads", [[], [Thread([])]])
def test_an_empty_report_and_a_wrong_address(open_report, threads):
    page = open_report(threads, "#post=9&list=constructor")
    expect(page.locator("#list-claims")).to_contain_text("None found.")
    page.click("#tab-thread")
    expect(page.locator("#thread")).to_contain_text("No posts to show.")
