from collections import Counter

import pytest

from spacy_argthread import Link, Thread, ThreadWarning

LETTER = [
    ("I support the plan for a tram line along the river.", "claim"),
    ("The buses on that route are full every single morning and evening.", "premise"),
    ("A tram would carry three times as many passengers in the same space.", "premise"),
    ("Other towns of our size have had trams for a generation.", "premise"),
]


def claim_of(digest, text):
    [found] = [c for c in digest["claims"] if any(s["text"] == text for s in c["sources"])]
    return found


def texts(digest, name):
    return [digest["claims"][number - 1]["text"] for number in digest[name]]


def answers(claim):
    return claim["people_for"], claim["people_against"], claim["people_neither"]


def points(side):
    return [point["text"] for point in side["points"]]


def test_a_claim_has_its_reasons_and_replies(digest_of, debate):
    digest = digest_of(debate)
    claim = digest["claims"][0]
    assert (claim["text"], claim["people"], claim["posts"]) == ("Close Mill Road to cars.", 2, 2)
    assert points(claim["reasons"]) == ["Children 😀 cross it every day."]
    assert points(claim["for"]) == ["Mill Road should be closed to cars!"]
    assert points(claim["against"]) == ["The shops would lose trade.", "The school has moved."]
    assert answers(claim) == (1, 2, 0)
    assert texts(digest, "contested") == [claim["text"], "The shops would lose trade."]
    objection, last_word = digest["unanswered"]
    assert last_word["text"] == "Walkers spend more."
    assert objection["text"] == "The school has moved."
    assert objection["target"]["text"] == "Children 😀 cross it every day."


def test_every_line_is_verbatim_and_no_claim_is_lost(digest_of, crowd):
    digest = digest_of(*crowd)
    posts = {(thread.id, post.id): post for thread in crowd for post in thread.posts}
    sources = [s for claim in digest["claims"] for s in claim["sources"]]
    for source in sources:
        text = posts[source["thread"], source["post"]].text
        assert text[source["start"] : source["end"]] == source["text"]
    listed = {(s["thread"], s["post"]) for s in sources}
    assert listed >= {key for key, post in posts.items() if post.sentences[0].role == "claim"}


def test_confidence_drops_guesses_and_keeps_what_was_given(digest_of, debate):
    assert points(digest_of(debate, min_confidence=0.5)["claims"][0]["against"]) == [
        "The shops would lose trade."
    ]
    assert [c["text"] for c in digest_of(debate, min_confidence=1)["claims"]] == [
        "Walkers spend more."
    ]


def test_people_are_counted_apart_from_posts_across_threads(digest_of, post):
    said = ("We need more bike lanes.", "claim")
    first = [post("1", said, author="ann"), post("2", said, author="ann"), post("3", said)]
    [claim] = digest_of(first, [post("1", said, author="ann"), post("3", said)])["claims"]
    assert (claim["people"], claim["posts"]) == (3, 5)


def test_form_letters_are_folded_unless_the_stance_was_changed(digest_of, post):
    posts = [
        post(str(n), *LETTER, (f"Yours, resident {n}", "none"), author=f"r{n}") for n in range(5)
    ]
    turned = ("I oppose the plan for a tram line along the river.", "claim")
    digest = digest_of([*posts, post("x", turned, *LETTER[1:], author="x")])
    assert [(same["people"], same["posts"]) for same in digest["repeated"]] == [(5, 5)]
    assert [(c["people"], c["copies"], c["opposites"]) for c in digest["claims"]] == [
        (5, 5, [2]),
        (1, 0, [1]),
    ]
    assert texts(digest, "contested") == []
    assert texts(digest, "held_by_few") == []


def test_the_same_words_for_and_against_one_target_stay_apart(digest_of, post):
    def thread(label):
        reply = ("Think of the parking costs.", "claim", Link("a", 0, label))
        return [post("a", ("Build the stadium.", "claim")), post("b", reply, parent="a")]

    digest = digest_of(thread("support"), thread("attack"), thread("attack"))
    assert [c["posts"] for c in digest["claims"] if "parking" in c["text"]] == [2, 1]


def test_an_objection_does_not_join_the_claim_that_it_echoes(digest_of, post):
    echo = ("Sure, the stadium pays for itself.", "claim", Link("a", 0, "attack"))
    posts = [post("a", ("The stadium pays for itself.", "claim")), post("b", echo, parent="a")]
    assert len(digest_of(posts)["claims"]) == 2


def test_attacking_a_reservation_counts_for_the_claim(digest_of, post):
    opening = post(
        "a", ("Build the stadium.", "claim"), ("It is costly.", "premise", Link("a", 0, "attack"))
    )
    reply = post("b", ("A grant covers it.", "claim", Link("a", 1, "attack")), parent="a")
    claim = claim_of(digest_of([opening, reply]), "Build the stadium.")
    assert points(claim["reservations"]) == ["It is costly."]
    assert points(claim["for"]) == ["A grant covers it."]


@pytest.mark.parametrize(
    ("author", "label", "meta", "answered"),
    [
        ("cy", "attack", {}, True),
        ("cy", None, {}, True),
        ("ann", "support", {}, True),
        ("cy", "support", {}, False),
        ("bob", None, {}, False),
        ("cy", None, {"notice": True}, False),
    ],
)
def test_what_answers_an_objection(digest_of, post, author, label, meta, answered):
    objection = ("It floods there.", "claim", Link("a", 0, "attack"))
    reply = ("Look at the map.", "claim", label and Link("b", 0, label))
    posts = [
        post("a", ("Build the stadium.", "claim"), author="ann"),
        post("b", objection, parent="a", author="bob"),
        post("c", reply, parent="b", author=author, meta=meta),
    ]
    assert (objection[0] not in [o["text"] for o in digest_of(posts)["unanswered"]]) == answered


def test_flat_comments_with_no_claim_reach_the_digest(digest_of, post):
    posts = [
        post("1", ("Hello.", "none"), ("Please repair the footbridge.", "premise")),
        post("2", ("The footbridge should be fixed.", "none")),
        post("3", ("> Sell the park.", "none", None, {"quote": True})),
    ]
    [claim] = digest_of(posts)["claims"]
    assert (claim["text"], claim["people"]) == ("Please repair the footbridge.", 2)
    assert claim["stand_in"] is True


def test_votes_make_flat_comments_contested_or_held_by_few(digest_of, post):
    votes = {"Tax boats.": (40, 38), "Plant oaks.": (70, 2), "Pave the lake.": ("3", "60")}
    posts = [
        post(text, (text, "claim"), meta={"agrees": agrees, "disagrees": disagrees})
        for text, (agrees, disagrees) in votes.items()
    ]
    digest = digest_of(posts)
    assert texts(digest, "contested") == ["Tax boats."]
    assert texts(digest, "held_by_few") == ["Pave the lake."]


@pytest.mark.parametrize(("opening", "n_listed"), [("Pave it.", 1), ("What comes first?", 0)])
def test_a_question_is_not_held_by_few(digest_of, post, opening, n_listed):
    said = ("The park.", "claim", Link("a", 0, "attack"))
    posts = [post("a", (opening, "claim")), *(post(id, said, parent="a") for id in "bcd")]
    assert len(digest_of(posts)["held_by_few"]) == n_listed


@pytest.mark.parametrize(("remark", "n_people"), [("It is very unsafe.", 1), ("I agree.", 2)])
def test_a_remark_on_ones_own_subject_is_not_a_shared_claim(digest_of, post, remark, n_people):
    subjects = ("Mill Road has no pavement.", "The pool has no lifeguard.")
    posts = [post(text, (text, "claim"), (remark, "claim")) for text in subjects]
    assert digest_of(posts)["claims"][0]["people"] == n_people


def test_votes_are_never_credited_to_a_part_of_a_comment(digest_of, post):
    said = [("This is cool!", "claim"), ("Double the fee.", "claim")]
    posts = [post("1", said[0]), post("2", *said, meta={"agrees": 5, "disagrees": 60})]
    assert [(c["text"], c["votes"]) for c in digest_of(posts)["claims"]] == [
        ("This is cool! Double the fee.", {"agrees": 5, "disagrees": 60}),
        ("This is cool!", None),
    ]


def test_votes_are_not_hidden_grouped_or_added_to_guesses(digest_of, post):
    unsure = {"score": 0.1}
    posts = [
        post("1", ("Tax boats.", "claim", None, unsure), meta={"agrees": 9, "disagrees": 1}),
        post("2", ("Tax boats.", "none", None, unsure), meta={"agrees": 4, "disagrees": 2}),
    ]
    claims = digest_of(posts, min_confidence=1)["claims"]
    assert [(c["votes"]["agrees"], answers(c)) for c in claims] == [(9, (0, 0, 0)), (4, (0, 0, 0))]


def test_rejected_statements_are_left_out(digest_of, post):
    posts = [
        post("1", ("Buy my pills.", "claim"), author="spam", meta={"moderated": -1, "agrees": 1}),
        post(
            "2", ("No thanks.", "claim", Link("1", 0, "attack")), parent="1", meta={"moderated": 0}
        ),
    ]
    digest = digest_of(posts)
    assert "pills" not in str(digest)
    assert [digest["totals"][key] for key in ("posts", "people", "rejected")] == [1, 1, 1]


def test_each_person_who_answers_counts_once_on_one_side(digest_of, post):
    def reply(id, author, *labels, parent="a"):
        said = [(f"Point {id}{i}.", "claim", Link("a", 0, x, 0.9)) for i, x in enumerate(labels)]
        return post(id, *said, parent=parent, author=author)

    posts = [
        post("a", ("Build the stadium.", "claim"), author="ann"),
        reply("b", "twice for", "support"),
        reply("c", "twice for", "support", None),
        reply("d", "mostly against", "attack", "attack", "support"),
        reply("e", "both", "support"),
        reply("f", "both", "attack"),
        reply("g", "tied", "support", "attack"),
        reply("h", "no side", None),
        reply("i", "answers someone else", "attack", parent="b"),
        reply("j", "ann", "attack"),
    ]
    digest = digest_of(posts)
    claim = claim_of(digest, "Build the stadium.")
    assert answers(claim) == (1, 1, 3)
    assert tuple(claim[side]["people"] for side in ("for", "against", "other_replies")) == (1, 1, 3)
    assert points(claim["against"]) == ["Point d0.", "Point d1."]


def test_unanswered_objections_are_few_and_the_weightiest_come_first(digest_of, post):
    def thread(n):
        replies = [
            post(f"r{i}", (text, "claim", Link("a", 0, "attack")), parent="a")
            for i, text in enumerate(
                ["Nonsense.", "It floods there.", "Nobody can park.", "Owls nest in it."]
            )
        ]
        if n == 7:
            reason = ("The survey says so.", "premise", Link("r3", 0, "support"))
            replies[3] = post(
                "r3", ("Bats roost in it.", "claim", Link("a", 0, "attack")), reason, parent="a"
            )
        return [post("a", (f"Build on plot {n}.", "claim")), *replies]

    listed = digest_of(*map(thread, range(20)))["unanswered"]
    assert len(listed) == 10
    assert listed[0]["text"] == "Bats roost in it."
    assert "Nonsense." not in [objection["text"] for objection in listed]
    assert max(Counter(objection["claim"] for objection in listed).values()) == 2


@pytest.mark.parametrize("form", ["{}. ", "{} ", "({}) ", "No. {}: ", "{}．", "{}、", "{} - "])
def test_copies_may_differ_by_a_leading_number(digest_of, post, form):
    letter = "Stop the quarry, because its lorries would pass our school."
    posts = [post(str(n), (form.format(n) + letter, "claim")) for n in (1, 2, 30)]
    digest = digest_of(posts)
    assert [same["posts"] for same in digest["repeated"]] == [3]
    assert [claim["people"] for claim in digest["claims"]] == [3]


def test_a_leading_amount_still_parts_two_claims(digest_of, post):
    posts = [post(str(n), (f"{n} dollars is a fair wage.", "claim")) for n in (15, 25)]
    assert len(digest_of(posts)["claims"]) == 2


def test_a_circle_of_links_is_cut_with_a_warning(digest_of, post):
    first = ("Tax boats.", "claim", Link("a", 1, "support"))
    circle = post("a", first, ("They pollute.", "premise", Link("a", 0, "support")))
    with pytest.warns(ThreadWarning, match="post 'a'.*circle"):
        [claim] = digest_of([circle])["claims"]
    assert points(claim["reasons"]) == ["They pollute."]


def test_a_deep_chain_needs_no_recursion(digest_of, post):
    posts = [post("0", ("No.", "claim"))] + [
        post(str(n), ("No.", "claim", Link(str(n - 1), 0, "attack")), parent=str(n - 1))
        for n in range(1, 2000)
    ]
    assert len(digest_of(posts)["contested"]) == 1999


def test_nothing_to_digest(digest_of):
    assert digest_of()["claims"] == digest_of(Thread([]))["claims"] == []
