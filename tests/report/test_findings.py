"""What the documents say."""

import copy

import pytest

from spacy_argthread import Link, Thread
from spacy_argthread.report.blocks import Paragraph, Quote, Table
from spacy_argthread.report.markdown import to_markdown
from spacy_argthread.report.outline import outline

from ..digest.samples import make_post
from .survey import DISLIKE, LETTER, LIKE, MODEL, TICK, digest_of, read, survey

FORMATS = ["markdown", "docx", "xlsx"]
PROPOSAL = "Close Mill Road to cars"


@pytest.fixture(scope="module")
def ticked():
    return digest_of(survey(), side=TICK, group_by="Topic", by=["Ward"])


def blocks(digest, key, kind, question=None, **options):
    data = digest if isinstance(digest, dict) else digest.to_dict()
    sections = outline(data, **options).sections
    [section] = [own for own in sections if (own.key, own.question) == (key, question)]
    return [block for block in section.blocks if isinstance(block, kind)]


def test_the_order_of_sections(ticked):
    assert [section.heading for section in outline(ticked.to_dict()).sections] == [
        "Key findings",
        "For and against",
        LIKE,
        DISLIKE,
        "Results by “Ward”",
        "Repeated text",
        "Method and accuracy",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_ticks_the_turnout_the_campaign_and_the_privacy(ticked, format):
    text = read(ticked, format)
    for sentence in (
        "More people are against than for.",
        "their own ticks give 10 (25%) for, 26 (65%) against and 4 (10%) with no clear side.",
        "“For” means “Yes”. “Against” means “No”.",
        "counted once, it is 10 (29%) for, 21 (60%) against and 4 (11%) with no clear side.",
        "there are 80 comments in all, or 75 with each repeated text counted once",
        "10 people answered. A further 30 replies (75% of all) were set aside",
        "the commonest was “None” (30 times).",
        "“Delays”: 22 people (55%)",
        "The column “Email” was left out",
        "en_test 1.2",
        "61 for telling claims from reasons",
    ):
        assert sentence in text
    assert "estimate from what they wrote" not in text
    assert "Resident" not in text and "example.org" not in text


@pytest.mark.parametrize("format", FORMATS)
def test_an_unmeasured_model_names_no_lead_and_says_what_would_settle_it(format):
    digest = digest_of(survey(proposal=PROPOSAL), side="none", group_by="Topic")
    text = read(digest, format)
    assert "too close to call" in text and "More people are" not in text
    assert f"about {digest.to_dict()['proposal']['checks_needed']} more people" in text
    assert "the model's estimate from what they wrote is 10 (25%) for" in text


def test_a_checked_sample_is_given_with_its_intervals_rounded_outwards():
    digest = digest_of(survey(proposal=PROPOSAL), side="none", group_by="Topic")
    data = copy.deepcopy(digest.to_dict())
    estimate = {"share": 0.255, "low": 0.119, "high": 0.401}
    data["sample"] = {"checked": 20, "of": 40, "verdict_accuracy": estimate, "theme_accuracy": None}
    data["sample"]["shares"] = dict.fromkeys(("for", "against", "neither"), estimate)
    text = to_markdown(outline(data))
    assert "sample of 20 people corrects this to 26% (11 to 41%) for" in text
    assert "The model got the side right for 26% (11 to 41%) of people." in text


def test_a_questions_table_and_chart_have_the_same_people(ticked):
    [table] = blocks(ticked, "question", Table, DISLIKE)
    assert table.rows == [
        ["Delays", "22 (55%)", "22", "22", "2 (9%)", "20 (91%)", "0 (0%)"],
        ["Signs", "12 (30%)", "12", "12", "8 (67%)", "0 (0%)", "4 (33%)"],
        ["Shops", "6 (15%)", "6", "1", "0 (0%)", "6 (100%)", "0 (0%)"],
    ]
    assert [series.values for series in table.chart.series] == [[2, 8, 0], [20, 0, 6], [0, 4, 0]]


def test_each_quote_is_in_the_comment_that_it_cites(ticked):
    texts = {record["number"]: record["text"] for record in ticked.to_records()}
    quotes = blocks(ticked, "question", Quote, DISLIKE) + blocks(ticked, "sides", Quote)
    assert len(quotes) >= 7
    for quote in quotes:
        assert quote.text.strip("“”") in texts[quote.post]
        assert quote.source.startswith(f"Comment {quote.post}")


def test_three_quotes_still_give_each_side_a_voice(ticked):
    data = copy.deepcopy(ticked.to_dict())
    [theme] = [own for own in data["themes"] if own["name"] == "Quiet"]
    sides = ["for", "for", "for", "against"]
    theme["typical"] = [theme["typical"][0] | {"verdict": side} for side in sides]
    cited = [quote.source.split(", ")[1] for quote in blocks(data, "question", Quote, LIKE)]
    assert cited == ["for", "for", "against"]


def test_reasons_for_and_against_stand_apart(ticked):
    text = read(ticked, "markdown").partition(f"\n{LIKE}\n10 people answered.")[2]
    in_favour, against = text.partition(f"\n{LIKE}\n")[0].split("Reasons against")
    assert "\nQuiet\n" in in_favour and "\nDelays\n" not in in_favour
    assert "Raised by 20 (77%) of those against, and by 20% of those in" in against


def test_small_groups_are_only_shown_together(ticked):
    sides, *_, dislikes = blocks(ticked, "by", Table)
    assert sides.rows[-1] == ["Small groups together", "6", "0 (0%)", "2 (33%)", "4 (67%)"]
    assert dislikes.header == ["Theme", "Everyone", "North", "South", "Small groups together"]
    assert dislikes.rows[1] == ["Delays", "22 (55%)", "12 (60%)", "10 (71%)", "0 (0%)"]
    assert not any(ward in read(ticked, "docx") for ward in ("East", "West"))


def test_many_groups_go_down_the_page():
    threads = survey()
    for thread in threads:
        for n, post in enumerate(thread.posts):
            post.meta["Zone"] = f"Zone {n // 5}"
    *_, table = blocks(digest_of(threads, side="none", group_by="Topic", by=["Zone"]), "by", Table)
    assert table.header == ["Group", "People", "Delays", "Signs", "Shops"]
    assert [row[0] for row in table.rows] == ["Everyone", *(f"Zone {n}" for n in range(8))]


def test_a_campaign_is_listed_with_its_senders(ticked):
    [quote] = blocks(ticked, "repeated", Quote)
    assert (quote.text, quote.source) == (f"“{LETTER}”", "Comment 71, sent 6 times by 6 people")


def test_two_people_with_the_same_words_are_no_campaign(ticked):
    data = copy.deepcopy(ticked.to_dict())
    data["totals"] |= {"posts": 1000, "distinct": 995}
    findings, method = to_markdown(outline(data)).split("## Method and accuracy")
    assert "counted once" not in findings
    assert "there are 1,000 comments in all, or 995 with each repeated text counted once" in method


def test_what_a_language_model_wrote_is_marked(ticked):
    data = copy.deepcopy(ticked.to_dict())
    data["themes"][0] |= {"generated": True, "summary": [{"text": "It is calm.", "posts": [1, 2]}]}
    text = to_markdown(outline(data))
    assert "**Summary generated by a language model:** It is calm. \\[1, 2\\]" in text
    assert text.count("Quiet") == text.count("(generated name)")


def test_a_discussion_lists_claims_with_their_replies_and_top_cuts_the_lists():
    posts = [make_post("a", ("Close Mill Road to cars.", "claim"), author="ann")]
    for n, text in enumerate(["The shops would lose trade.", "The school has moved."]):
        objection = (text, "claim", Link("a", 0, "attack", 0.9))
        posts.append(make_post(f"r{n}", objection, parent="a", author=f"r{n}"))
    digest = digest_of([Thread(posts, model=MODEL)])
    assert [block.text for block in blocks(digest, "claims", Paragraph | Quote, top=1)[1:]] == [
        "“Close Mill Road to cars.”",
        "People who replied: 0 (0%) with the same view, 2 (100%) with the opposite view, "
        "0 (0%) with no clear side.",
        "… and 2 more",
    ]


def test_single_comments_in_another_language_are_warned_of(ticked):
    others = [{"detected": "it", "status": "mismatch", "posts": 3}]
    warning, *_ = blocks(ticked.to_dict() | {"other_languages": others}, "findings", Paragraph)
    assert warning.text.startswith("Warning: 3 comments are in Italian")


def test_votes_are_given_with_percentages():
    post = make_post("a", ("Close the road.", "claim"), meta={"agrees": 30, "disagrees": 10})
    text = read(digest_of([Thread([post])]), "markdown")
    assert "Votes cast: 30 (75%) agree, 10 (25%) disagree." in text


@pytest.mark.filterwarnings("ignore:2 threads in Italian")
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_warns_before_any_count(format):
    threads = survey(language={"detected": "it", "status": "mismatch"})
    threads[0].posts[0].meta["attachments"] = 2
    before_counts = read(digest_of(threads, side=TICK, group_by="Topic"), format).split("ticks")[0]
    assert "Warning: 2 threads are in Italian" in before_counts
    assert "Warning: 1 comment has attachments, which were not read." in before_counts


@pytest.mark.parametrize("format", FORMATS)
def test_a_question_with_only_non_answers_still_has_a_report(format):
    posts = [make_post(text, (text, "none")) for text in ("n/a", "None")]
    digest = digest_of([Thread(posts, question=LIKE, model=MODEL)])
    assert "0 people answered. A further 2 replies" in read(digest, format)
