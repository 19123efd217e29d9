"""Drives the report in headless Chromium. With CI set, a missing browser is a failure."""

import pytest
from playwright.sync_api import expect

import spacy_argthread
from spacy_argthread import Link, Relation, Thread
from spacy_argthread.digest.plain import digest_to_dict
from spacy_argthread.digest.verdicts import Verdict
from spacy_argthread.report.page import render_page

from ..digest.samples import findings_of

pytestmark = pytest.mark.slow

HEADS = "#list-claims .card h3"


@pytest.fixture
def open_report(chromium, tmp_path):
    """Any script error, blocked resource, dialog or request but for the file fails the test."""
    page = chromium.new_page(viewport={"width": 1400, "height": 900})
    path = tmp_path / "report.html"
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))

    def open_report(threads, address="", *, whole=True):
        if isinstance(threads, Thread | list):
            path.write_text(spacy_argthread.render(threads, page=whole), "utf-8")
        else:
            path.write_text(render_page(threads, lang="en"), "utf-8")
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
    page.get_by_role("button", name="ward: east").click()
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
    page.select_option("#language", "ja")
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


COUNTS = """(confidence) => {
  state.confidence = confidence;
  const row = (v) => [v.lines[0].post.n + 1, v.nPeople, v.posts.size];
  const names = ["reasons", "reservations", "for", "against", "other_replies"];
  const sides = (c) => names.map((side) => sideOf(c, side).points.map(row));
  const { claimOf, ...found } = count(postFilter());
  const details = (c) => [Object.values(c.answers), countCopies(c.voices), sides(c)];
  const theme = (t) => [t.theme.id, t.nPeople, t.posts.length, t.sides,
    t.typical.map((line) => line.post.n + 1)];
  const shown = {
    details: found.claims.map(details),
    themes: countThemes(themes, comments, claimOf).map(theme),
    proposal: countCrowd(comments).sides,
  };
  for (const name in found) shown[name] = found[name].map((item) => row(item.voices));
  return shown;
}"""


@pytest.mark.parametrize("confidence", [0, 0.2, 0.4])
def test_the_page_counts_as_the_digest_command_does(open_report, crowd, confidence):
    findings = findings_of(*crowd)
    findings.proposal = "Ban cars."
    sides = ["for", "against", "neither"]
    findings.verdicts = {n: Verdict(sides[n % 3], n % 7 / 7) for n in range(0, 210, 2)}
    digest = digest_to_dict(findings, min_confidence=confidence)
    shown = open_report(findings).evaluate(COUNTS, confidence)

    def rows(items):
        items = [digest["claims"][i - 1] if isinstance(i, int) else i for i in items]
        return [[item["sources"][0]["number"], item["people"], item["posts"]] for item in items]

    def details(claim):
        names = ("reasons", "reservations", "for", "against", "other_replies")
        answers = [claim[f"people_{side}"] for side in sides]
        return [answers, claim["copies"], [rows(claim[name]["points"]) for name in names]]

    def theme(own):
        typical = [line["source"]["number"] for line in own["typical"]]
        return [own["id"], own["people"], own["posts"], own["verdicts"], typical]

    assert all(shown.values())
    assert shown == {
        **{name: rows(digest[name]) for name in ("claims", "contested", "unanswered", "repeated")},
        "few": rows(digest["held_by_few"]),
        "details": list(map(details, digest["claims"])),
        "themes": list(map(theme, digest["themes"])),
        "proposal": digest["proposal"]["verdicts"],
    }


def test_counts_follow_labels_that_change_in_the_page(open_report, debate):
    page = open_report(debate)
    answers = page.locator("#list-claims .answers").first
    expect(answers).to_contain_text("1 same view · 2 opposite view · 0 no clear side")
    page.evaluate("lines[2].label = null; lines[1].role = 'claim'; gatherClaims(); refresh()")
    expect(page.locator("#count-claims")).to_have_text("5")
    page.evaluate("lines[1].target = undefined; gatherClaims(); refresh()")
    expect(answers).to_contain_text("1 same view · 0 opposite view · 1 no clear side")


def test_a_link_with_no_side_is_drawn_as_neither(open_report, post):
    reply = post("b", ("What would it cost?", "claim", Link("a", 0, None, 0.9)), parent="a")
    page = open_report(Thread([post("a", ("Build it.", "claim")), reply]), "#post=2&sentence=1")
    expect(page.locator("#outgoing .kind")).to_have_text("no clear side")
    expect(page.locator("#map .arrow")).to_have_class("arrow link guessed selected")


def test_print_keeps_the_filters_the_cuts_and_the_warning(open_report, crowd):
    page = open_report(findings_of(*crowd), "#list=claims")
    page.fill("#confidence", "20")
    page.fill("#author", "resident")
    page.evaluate("refresh()")
    page.emulate_media(media="print")
    notes = page.locator("#print-notes")
    expect(notes).to_be_in_viewport()
    expect(notes).to_contain_text("Author: resident · Minimum confidence: 20%")
    expect(notes).to_contain_text("a model's guesses")
    cut = page.locator("#list-claims > .later")
    expect(cut).to_be_visible()
    assert "more" in cut.evaluate("(e) => getComputedStyle(e, '::after').content")


@pytest.mark.parametrize("shape", ["deep", "wide"])
def test_a_large_thread_is_drawn_in_part_around_the_selection(open_report, post, shape):
    posts = [post("0", ("Start.", "claim"))]
    for n in range(1, 3000):
        parent = str(n - 1) if shape == "deep" else "0"
        said = (f"Reply {n}.", "claim", Link(parent, 0, "attack"))
        posts.append(post(str(n), said, parent=parent))
    page = open_report(findings_of(Thread(posts)), "#post=2501&sentence=1")
    expect(page.locator("#posts .selected")).to_be_in_viewport()
    expect(page.locator("#map .node.selected")).to_be_in_viewport()
    expect(page.locator("#map .node.selected p")).to_have_text("Reply 2500.")
    n_nodes = page.locator(".node").count()
    assert page.locator(".post").count() == 30 > n_nodes
    page.locator(".unfold").first.click()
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
