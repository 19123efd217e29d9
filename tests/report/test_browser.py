"""Reads the saved page in headless browsers. With CI set, a missing browser is a failure."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import spacy_argthread
from spacy_argthread import Link, Thread

from ..digest.samples import digest_from, make_post

pytestmark = pytest.mark.slow

FITS = """((e) => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)(
    document.getElementById('trees'))"""


@pytest.fixture
def saved(tmp_path):
    def address_of(digest, fragment=""):
        path = tmp_path / "report.html"
        path.write_bytes(digest.to_bytes("html"))
        return path.as_uri() + fragment

    return address_of


@pytest.fixture
def page(in_chromium):
    return in_chromium.page


def replies(n_posts, parent_of):
    posts = [make_post("0", ("Start.", "claim"))]
    for n in range(1, n_posts):
        parent = str(parent_of(n))
        said = (f"Reply {n}.", "claim", Link(parent, 0, ["support", "attack", None][n % 3]))
        posts.append(make_post(str(n), said, parent=parent))
    return digest_from(posts)


def test_findings_lead_to_comments_and_the_map(in_each_browser, saved, heard):
    reader, data = in_each_browser, heard.to_dict()
    reader.visit(saved(heard))
    assert reader.texts(".headline .sides small") == ["16 people", "8 people", "16 people"]
    people = [str(theme["people"]) for theme in data["themes"]]
    assert reader.texts(".chart td.people")[: len(people)] == people
    assert reader.texts(".contents a")[:2] == ["Key findings", "For and against"]
    assert reader.texts("#tabs a") == ["Findings", "Comments", "Argument map"]
    reader.click(".chart tbody a")
    assert reader.texts("h1") == [data["themes"][0]["name"]]
    assert len(reader.texts(".comment")) == data["themes"][0]["posts"]
    [text, *_] = reader.texts(".comment .text")
    reader.click(".comment header a")
    assert reader.texts(".node p") == [text]


def test_a_breakdown_has_one_scale_and_fits_on_paper(page, saved, judged):
    wards = ["a"] * 18 + [ward for ward in "bcdef" for _ in range(6)]
    posts = [
        replace(post, author=post.id, meta={"ward": ward})
        for post, ward in zip(judged.posts, wards, strict=True)
    ]
    page.goto(saved(digest_from(replace(judged, posts=posts))))
    page.select_option("#breakdown", "ward")
    page.set_viewport_size({"width": 680, "height": 900})
    page.emulate_media(media="print")
    cells = page.locator("table[aria-label='For and against'] tbody tr:first-child td")
    assert cells.all_text_contents() == ["50% (9)"] + ["50% (3)"] * 5
    bars = [bar.bounding_box() for bar in cells.locator(".bar").all()]
    assert len({round(bar["width"]) for bar in bars}) == 1
    assert max(bar["x"] + bar["width"] for bar in bars) <= 680


def test_search_ignores_case_width_and_apostrophes(page, saved, post):
    texts = ["Don’t close the pool.", "Please ｄｏｎ't close the gym.", "Close the bar."]
    page.goto(saved(digest_from([post(str(n), (text, "claim")) for n, text in enumerate(texts)])))
    page.keyboard.press("/")
    page.keyboard.type("“DON'T close”")
    expect(page.locator(".comment .text")).to_have_text(texts[:2])
    expect(page.locator("#n-shown")).to_have_text("2 of 3 comments")
    expect(page.locator("#search")).to_be_focused()


def test_the_reader_keeps_their_place_in_a_thread(page, saved, heard):
    page.goto(saved(heard, "#thread=1"))
    page.click("#posts .more:visible")
    tag = page.locator("#post-40 a.tag")
    tag.scroll_into_view_if_needed()
    top = page.evaluate("posts.scrollTop")
    page.fill("#search", "clinic")
    expect(page.locator("#matches")).to_contain_text("6 comments match")
    assert page.evaluate("posts.scrollTop") == top > 1000
    tag.click()
    expect(page.locator(".theme-header")).to_be_visible()
    page.go_back()
    expect(tag).to_be_focused()
    assert page.evaluate("posts.scrollTop") == top


def test_the_outline_sorts_flat_comments_by_theme_and_side(page, saved, heard):
    page.goto(saved(heard, "#thread=1"))
    names = [theme["name"] for theme in heard.to_dict()["themes"]]
    assert page.locator(".theme-row a").all_text_contents() == names
    paths = page.locator(".outline path.for").evaluate_all("all => all.map(p => p.outerHTML)")
    assert "".join(paths).count("M") == 24
    page.locator(".theme-row svg").first.click(position={"x": 4, "y": 4})
    expect(page.locator(".post.current footer")).to_contain_text(names[0])


def test_fit_shows_the_whole_map(in_each_browser, saved):
    reader = in_each_browser
    reader.visit(saved(replies(336, lambda n: n // 120), "#post=1"))
    for _ in range(2):
        reader.click(".unfold")
    assert not reader.ask(FITS)
    reader.click("#zoom-fit")
    assert reader.ask(FITS)


@pytest.mark.parametrize("parent_of", [lambda n: n - 1, lambda n: 0], ids=["deep", "wide"])
def test_a_large_thread_is_drawn_around_the_selection(page, saved, parent_of):
    page.goto(saved(replies(1500, parent_of), "#post=1201&sentence=1"))
    expect(page.locator("#posts .selected")).to_be_in_viewport()
    expect(page.locator("#map .node.selected p")).to_have_text("Reply 1200.")
    assert page.locator(".node").count() < page.locator(".post").count() == 30


def test_the_map_works_by_keyboard_and_on_a_phone(page, saved, debate):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(saved(digest_from(debate)))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for key in "2jj":
        page.keyboard.press(key)
    expect(page.locator("#posts .selected.guessed")).to_have_text("Children 😀 cross it every day.")
    expect(page.locator("#inspector")).to_be_in_viewport(ratio=1)
    page.keyboard.press("f")
    expect(page.locator("#posts .selected")).to_be_focused()
    assert page.url.endswith("#post=1&sentence=1")
    page.select_option("#language", label="日本語")
    expect(page.locator("#inspector h2")).to_have_text("主張")


def test_a_debate_has_its_lists(page, saved, crowd):
    digest = digest_from(*crowd)
    page.goto(saved(digest))
    claims = {claim["id"]: claim["text"] for claim in digest.to_dict()["claims"]}
    contested = [claims[id] for id in digest.to_dict()["contested"]]
    assert page.locator("#section-contested h3").all_text_contents() == contested[:5]
    page.click("#section-contested h3 a")
    expect(page.locator("#posts .selected")).to_be_in_viewport()


def test_hostile_text_stays_text(page, saved, hostile):
    texts = [post.text for post in hostile.posts]
    page.goto(saved(digest_from(hostile)))
    page.click("#tab-comments")
    assert page.locator(".comment .text").all_text_contents() == texts
    page.click("#tab-map")
    assert page.locator(".post header .author").all_text_contents() == texts
    page.locator("#posts .claim").first.click()
    assert page.locator("#incoming .words").all_text_contents() == texts[1:]
    page.fill("#search", "<script>")
    expect(page.locator("#posts mark")).to_have_text(["<script>"] * 2)
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert page.evaluate("window.hacked") is None


def test_the_notebook_frame_opens_on_the_map(page, debate, tmp_path):
    (path := tmp_path / "notebook.html").write_text(spacy_argthread.render(debate), "utf-8")
    page.goto(path.as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("#posts .premise").click()
    frame.locator("#outgoing .words").click()
    expect(frame.locator("#posts .selected")).to_have_text("Close Mill Road to cars.")


@pytest.mark.parametrize("threads", [[], [Thread([])]])
def test_an_empty_report_and_a_wrong_address(page, saved, threads):
    page.goto(saved(digest_from(*threads), "#view=constructor&section=9"))
    expect(page.locator("#section-findings")).to_be_visible()
    page.click("#tab-map")
    expect(page.locator("main")).to_have_text("No posts to show.")
