"""What the JSON digest says of each question, and its cross-tables."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from spacy_argthread import Link, Thread
from spacy_argthread.digest.breakdowns import MIN_GROUP, _groups

from .samples import MODEL, digest_from, guessed, make_post


def test_a_break_down_compares_shares(coded):
    [table] = coded.to_dict("WARD")["breakdowns"]
    groups = {group["value"]: group for group in table["sides"]}
    assert (groups["north"]["people"], groups["north"]["shares"]["for"]) == (16, 1)
    south, north = table["questions"][0]["groups"]
    assert north["themes"]["t1"] == {"people": 2, "share": 2 / 16}
    assert south["themes"]["t1"] == {"people": 3, "share": 3 / 24}
    assert coded.columns == ["ward"]


@given(st.lists(st.sets(st.sampled_from("abcde"), max_size=2), max_size=60))
def test_no_small_group_can_be_had_by_subtraction(values):
    people = set(range(len(values)))
    rows = _groups(people, dict(enumerate(values)))
    assert all(len(group) >= MIN_GROUP for *_, group in rows)
    assert not rows or set().union(*(group for *_, group in rows)) == people


def test_reasons_for_and_against_stand_apart(judged, coded):
    def side(post):
        subject = post.id.partition("-")[0]
        return {"bus": "for", "rent": "against"}.get(subject, post.verdict.side)

    posts = [replace(p, author=None, verdict=guessed(side(p))) for p in judged.posts]
    found = digest_from(replace(judged, posts=posts), corrections=coded.edits).to_dict()
    ids = {row["post"]: row["themes"][0] for row in found["assignments"]}
    reasons = found["questions"][0]["reasons"]
    assert [own["theme"] for own in reasons["for"]] == [ids["bus-0"]]
    assert [own["theme"] for own in reasons["against"]] == [ids["rent-0"]]
    assert {quote["verdict"] for quote in reasons["for"][0]["typical"]} == {"for"}


def test_a_quote_has_only_the_reasons_that_are_linked_to_it(consultation):
    first = make_post(
        "a",
        ("We need the night bus.", "claim"),
        ("Shifts end late.", "premise", Link("a", 0, "support")),
        ("Mend the flood wall.", "claim"),
        ("It leaks.", "premise", Link("a", 2, "support")),
    )
    digest = digest_from(replace(consultation, posts=[first, *consultation.posts]))
    bus = digest.to_dict()["assignments"][1]["themes"][0]
    digest.choose_quotes(bus, [1])
    [quote] = next(t for t in digest.to_dict()["themes"] if t["id"] == bus)["typical"]
    assert [reason["text"] for reason in quote["reasons"]] == ["Shifts end late."]


def test_objections_that_could_not_be_answered_are_not_listed(digest_of):
    said = ((f"Mind the cost of bus {n}.", "claim", Link("top", 0, "attack")) for n in range(12))
    replies = [make_post(str(n), own, parent="top") for n, own in enumerate(said)]
    posts = [make_post("top", ("Close the road.", "claim")), *replies]
    assert digest_of(posts)["unanswered"] == []
    assert digest_of(posts[:4])["unanswered"]


def test_a_drawback_that_supporters_grant_is_no_reason_for(coded):
    def asked(question, *groups):
        said = [(side, n, text) for side, people, text in groups for n in range(people)]
        posts = [
            make_post(f"{s}{n}", (text, "claim"), author=f"{s}{n}", verdict=guessed(s))
            for s, n, text in said
        ]
        return Thread(posts, question=question, proposal="Close the road", model=MODEL)

    best = asked("The best?", ("for", 30, "Bus fare."), ("against", 4, "Bus fare."))
    worst = asked("The worst?", ("for", 15, "Flood wall."), ("against", 40, "Rent cap."))
    found = digest_from(best, worst, corrections=coded.edits).to_dict()
    names = {theme["id"]: theme["name"] for theme in found["themes"]}
    reasons = [own for own in found["key_findings"] if own["kind"] == "reason"]
    assert [(own["side"], names[own["theme"]]) for own in reasons] == [
        ("for", "bus"),
        ("against", "rent"),
    ]
