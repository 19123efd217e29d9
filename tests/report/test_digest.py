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


def points(side):
    return [point["text"] for point in side["points"]]


def test_a_claim_has_its_reasons_and_replies(digest_of, debate):
    digest = digest_of(debate)
    claim = digest["claims"][0]
    assert (claim["text"], claim["people"], claim["posts"]) == ("Close Mill Road to cars.", 2, 2)
    assert points(claim["reasons"]) == ["Children 😀 cross it every day."]
    assert points(claim["for"]) == ["Mill Road should be closed to cars!"]
    assert points(claim["against"]) == ["The shops would lose trade.", "The school has moved."]
    assert (claim["people_for"], claim["people_against"]) == (2, 2)
    assert texts(digest, "contested") == [claim["text"], "The shops would lose trade."]
    last_word, objection = digest["unanswered"]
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
    assert texts(digest, "contested") == [LETTER[0][0]]
    assert texts(digest, "held_by_few") == [turned[0]]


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
    assert texts(digest, "contested") == ["Tax boats.", "Pave the lake.", "Plant oaks."]
    assert texts(digest, "held_by_few") == ["Pave the lake."]


def test_votes_are_never_credited_to_a_part_of_a_comment(digest_of, post):
    said = [("This is cool!", "claim"), ("Double the fee.", "claim")]
    posts = [post("1", said[0]), post("2", *said, meta={"agrees": 5, "disagrees": 60})]
    assert [(c["text"], c["people_against"]) for c in digest_of(posts)["claims"]] == [
        ("This is cool! Double the fee.", 60),
        ("This is cool!", 0),
    ]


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
