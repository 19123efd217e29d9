"""What a new reader does first, with real clicks and keys, in Chromium and in Firefox."""

import pytest

from spacy_argthread import Link, Thread

from ..digest.samples import findings_of

pytestmark = pytest.mark.slow


def test_the_page_opens_on_the_chart_and_breaks_it_down(read, heard):
    reader = read(heard)
    assert reader.texts("#proposal .balance") == [
        "16 for · 8 against · 16 no clear sidethe model's estimate"
    ]
    assert reader.texts("#chart tbody td.n") == ["5", "2", "1", "2"] * 8
    assert reader.ask(
        "document.querySelector('#chart').getBoundingClientRect().bottom < innerHeight"
    )
    reader.choose("#breakdown", 1)
    assert reader.texts("#chart thead th") == ["ward", "north", "south"]
    assert reader.texts("#chart tbody tr:last-child .three") == ["2 / 0 / 0", "0 / 1 / 2"]


def test_going_back_restores_scroll_and_focus(read, heard):
    reader = read(heard)
    top = "document.getElementById('lists').scrollTop"
    for link in ("#theme-cards .card:last-child .quote", "#theme-cards .card:last-child .name a"):
        reader.ask(f"document.querySelector({link!r}).scrollIntoView({{block: 'center'}})")
        before = reader.ask(top)
        reader.click(link)
        reader.wait("location.hash")
        reader.back()
        reader.wait(f"document.activeElement === document.querySelector({link!r})")
        assert reader.ask(top) == before > 500


def test_clear_filters_clears_the_slider_and_the_theme(read, debate, consultation):
    reader = read(findings_of(debate, consultation))
    everything = reader.texts("#count-claims")
    reader.click("#chart tbody a")
    reader.press_right("#confidence")
    reader.wait("document.querySelector('#print-notes').textContent.includes('5%')")
    assert reader.texts("#count-claims") != everything
    reader.click("#clear")
    assert reader.texts("#count-claims") == everything
    assert reader.ask("document.getElementById('confidence').value") == "0"
    assert reader.texts("#clear, .chip") == []


@pytest.mark.parametrize("typed", ["don't", "“Don’t close”"])
def test_search_ignores_the_shape_of_apostrophes(read, post, typed):
    texts = ["Don’t close the pool.", "Please don't close the gym.", "Close the bar."]
    posts = [post(str(n), (text, "claim")) for n, text in enumerate(texts)]
    reader = read(findings_of(Thread(posts)))
    reader.type("#search", typed)
    reader.wait("document.querySelectorAll('#list-claims h3 mark').length === 2")
    assert sorted(reader.texts("#list-claims h3")) == texts[:2]


def test_a_large_thread_fits_the_screen_and_opens_on_demand(read, post):
    posts = [post("0", ("Start.", "claim"))]
    for n in range(1, 336):
        parent = str(n // 12)
        said = (f"Reply {n}.", "claim", Link(parent, 0, ["support", "attack", None][n % 3]))
        posts.append(post(str(n), said, parent=parent))
    reader = read(findings_of(Thread(posts)), "#thread=1")
    fits = "((e) => e.scrollHeight <= e.clientHeight)(document.getElementById('{}'))".format
    assert reader.ask(fits("map"))
    assert reader.texts(".node") == []
    routes = reader.ask("[...document.querySelectorAll('.outline path')].map((p) => p.outerHTML)")
    assert "".join(routes).count("M") == 336
    reader.click("#post-0 .permalink")
    assert not reader.ask(fits("trees"))
    reader.click("#zoom-fit")
    assert reader.ask(fits("trees"))
    reader.click(".outline svg")
    [text] = reader.texts(".post.current .text")
    assert text != "Start."
    assert text in reader.texts(".node p")
