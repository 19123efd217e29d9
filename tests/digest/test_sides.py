"""People's sides, from verdicts or from ticks, and when the larger side is named."""

from dataclasses import replace

import pytest

from spacy_argthread import ArgthreadError, Link, Thread, make_digest
from spacy_argthread.thread.post import Verdict

from .samples import MODEL, PROPOSAL, digest_from, guessed, make_post, noisy_crowd

SURVEY = """Name,Ward,{heading},Why do you say so?
Ida,North,{0},The children could walk to school at last.
Tom,North,{1},The shops depend on the passing trade here.
Una,South,{1},My deliveries could not get through any more.
Raj,South,{1},
Mei,South,{1},N/A
Ben,North,{2},I would like to see the plans before I decide.
Zoe,North,,The buses ought to be allowed through it.
"""


def counted(n_for, n_against, n_neither=0, **model):
    sides = ["for"] * n_for + ["against"] * n_against + ["neither"] * n_neither
    posts = [
        make_post(str(n), (f"Mind bus {n}.", "claim"), verdict=guessed(side))
        for n, side in enumerate(sides)
    ]
    return Thread(posts, proposal=PROPOSAL, model=MODEL | model)


def proposal_of(*threads, **options):
    return digest_from(*threads, **options).to_dict()["proposal"]


@pytest.mark.parametrize(
    ("counts", "model", "lead"),
    [
        ((100, 180, 20), {"share_error": 0.08}, "against"),
        ((100, 180, 20), {}, None),
        ((130, 150, 20), {"share_error": 0.08}, None),
        ((4, 1, 0), {"share_error": 0.08}, None),
        ((50, 90, 160), {"share_error": 0.08}, None),
    ],
)
def test_a_lead_must_exceed_the_models_error(counts, model, lead):
    found = proposal_of(counted(*counts, **model), n_themes=1)
    assert found["lead"] == lead
    assert found["shares"]["for"] == counts[0] / sum(counts)
    assert lead or 1 <= found["checks_needed"] <= sum(counts)


def test_a_model_that_is_guessing_counts_no_side():
    thread = counted(200, 20, share_error=0.05)
    for post in thread.posts[30:200]:
        post.verdict = Verdict("for", 0.6, 0.25)
    with pytest.warns(UserWarning, match="unsure of most sides"):
        found = proposal_of(thread, n_themes=1)
    assert found["verdicts"] == {"for": 0, "against": 0, "neither": 220}
    assert found["lead"] is None and found["checks_needed"]


def test_a_campaign_alone_makes_no_lead():
    thread = counted(10, 40, share_error=0.05)
    letter = ("We the undersigned demand that the tax be raised at once.", "claim")
    copies = [make_post(f"c{n}", letter, verdict=guessed("for")) for n in range(200)]
    found = digest_from(replace(thread, posts=thread.posts + copies)).to_dict()
    proposal = found["proposal"]
    assert (proposal["verdicts"]["for"], proposal["distinct_verdicts"]["for"]) == (210, 11)
    assert (proposal["posts"], proposal["distinct"], proposal["lead"]) == (250, 51, None)
    assert found["key_findings"][-1]["kind"] == "campaign"


def test_the_checks_that_are_asked_for_settle_it():
    digest = digest_from(counted(90, 30))
    steps = digest.queue(n=digest.to_dict()["proposal"]["checks_needed"])
    changes = digest.check_all(
        {"number": n, "verdict": "for" if n <= 90 else "against"} for [n] in steps
    )
    assert changes["lead"] == [None, "for"] and len(steps) < 40
    assert digest.to_dict()["proposal"]["lead_basis"] == "sample"


def test_a_sample_that_contradicts_the_model_takes_its_lead_away():
    digest = digest_from(counted(90, 30, share_error=0.05))
    sides = ["for"] * 9 + ["against"] * 11
    steps = zip(digest.queue(n=20), sides, strict=True)
    changes = digest.check_all({"number": n, "verdict": side} for [n], side in steps)
    assert changes["lead"] == ["for", None]


def test_answers_that_were_not_judged_stay_in_doubt():
    thread = counted(3, 27)
    for post in thread.posts[1:]:
        post.verdict = None
    digest = digest_from(thread)
    digest.check([1, 2, 3], verdict="for")
    found = digest.to_dict()
    assert (found["proposal"]["lead"], found["proposal"]["not_judged"]) == (None, 27)
    assert found["checking"]["of"] == 30


def test_checks_improve_the_others_and_never_move():
    thread, truth = noisy_crowd(300, bias=0.8)
    digest = digest_from(thread)
    checked = [n for [n] in digest.queue(n=40)]

    def right():
        rows = [row for row in digest.to_dict()["assignments"] if row["number"] not in checked]
        return sum(row["verdict"] == truth[row["number"] - 1] for row in rows) / len(rows)

    rows, before = digest.to_dict()["assignments"], right()
    assert [row["verdict"] for row in rows] == [post.verdict.side for post in thread.posts]
    assert digest.check(checked[0], verdict="neither")["verdicts"] == []
    digest.check_all({"number": n, "verdict": truth[n - 1]} for n in checked)
    assert right() > before + 0.15
    assert all(digest.to_dict()["assignments"][n - 1]["verdict"] == truth[n - 1] for n in checked)


@pytest.mark.parametrize(
    ("leans", "side"),
    [((0.9, -0.3), "for"), ((0.8, -0.7), "neither"), ((-0.6, 0), "against"), ((0, 0), "neither")],
)
def test_a_persons_side_comes_from_all_their_answers(leans, side):
    def answer(question, lean):
        own = "for" if lean > 0 else "against" if lean else "neither"
        post = make_post("1", ("Mind the buses.", "claim"), author="ida")
        post.verdict = Verdict(own, 0.9, lean)
        return Thread([post], question=question, proposal=PROPOSAL, model=MODEL)

    found = digest_from(*map(answer, ("The best?", "The worst?"), leans)).to_dict()
    assert found["proposal"]["verdicts"][side] == found["proposal"]["people"] == 1
    assert [question["verdicts"][side] for question in found["questions"]] == [1, 1]


def test_an_unsure_verdict_becomes_no_clear_side():
    assert proposal_of(counted(2, 1), min_confidence=0.95)["verdicts"]["neither"] == 3


def test_given_links_to_the_proposal_are_verdicts_and_replies_to_comments_are_not():
    posts = [
        make_post("top", (PROPOSAL, "claim")),
        make_post("a", ("It is too high.", "claim", Link("top", 0, "attack")), parent="top"),
        make_post("b", ("Quite right.", "claim", Link("a", 0, "support")), parent="a"),
    ]
    found = digest_from(posts, proposal=PROPOSAL.lower()).to_dict()
    assert [r["judged"] and r["verdict"] for r in found["assignments"]] == [False, "against", False]
    assert (found["proposal"]["lead"], found["proposal"]["not_judged"]) == ("against", 2)


def survey(folder, heading, *values):
    (folder / "in.csv").write_text(SURVEY.format(*values, heading=heading))
    return lambda **more: make_digest(folder / "in.csv", model="sm", theme_encoder="words", **more)


def test_the_one_column_of_sides_gives_its_own_totals(tmp_path):
    digest = survey(tmp_path, "Do you support the closure?", "Yes", "No", "Don't know")
    found = digest(pseudonymize=True)
    proposal = found.to_dict()["proposal"]
    assert proposal["verdicts"] == {"for": 1, "against": 4, "neither": 2}
    assert (proposal["lead"], proposal["without_comment"]) == ("against", 2)
    assert proposal["text"] in found.messages[0]
    assert digest(side="none").to_dict()["proposal"] is None


def test_other_values_are_mapped_or_refused_by_name(tmp_path):
    digest = survey(tmp_path, "6: The barriers should be", "Kept as is", "Removed", "Made pink")
    with pytest.raises(ArgthreadError, match="'Made pink'"):
        digest(side="6: The barriers")
    values = {"kept as is": "against", "Removed": "for", "Made pink": "neither"}
    proposal = digest(side="6: The barriers", side_values=values).to_dict()["proposal"]
    assert proposal["verdicts"] == {"for": 4, "against": 1, "neither": 2}
    with pytest.raises(ArgthreadError, match="not 'maybe'"):
        digest(side="6: The barriers", side_values=values | {"Removed": "maybe"})


def test_a_model_that_seldom_gives_a_side_does_not_ask_for_every_check():
    assert proposal_of(counted(2, 6, 292), n_themes=1)["checks_needed"] < 60
