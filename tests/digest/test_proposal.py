import json
from dataclasses import replace

import pytest

from spacy_argthread import Link, Post, Sentence, Thread
from spacy_argthread.digest import proposal
from spacy_argthread.digest.claims import gather_claims
from spacy_argthread.digest.corpus import Corpus
from spacy_argthread.digest.findings import Findings
from spacy_argthread.digest.plain import digest_to_dict

PROPOSAL = "Close Mill Road to cars."


def hear(*threads, **options):
    """Also returns the texts that were analysed. A reply's first word gives its side."""
    read = []

    def analyse(threads):
        for thread in threads:
            read.extend(post.text for post in thread.posts if post.text != PROPOSAL)
            posts = []
            for post in thread.posts:
                label = {"Yes": "support", "No": "attack"}.get(post.text.split(",")[0])
                link = post.parent and Link(post.parent, 0, label, 0.6)
                said = Sentence(0, len(post.text), role="claim", link=link)
                posts.append(replace(post, sentences=[said]))
            yield replace(thread, posts=posts, model={"name": "first word"})

    hearing = proposal.Hearing(PROPOSAL)
    staged = (t if t.model else next(analyse([t])) for t in hearing.stage(threads))
    corpus = Corpus.of(hearing.collect(staged))
    findings = Findings(gather_claims(corpus), proposal=PROPOSAL)
    findings.verdicts = hearing.verdicts(corpus, analyse)
    return digest_to_dict(findings, **options), read


def verdicts(digest):
    return {row["post"]: row["judged"] and row["verdict"] for row in digest["assignments"]}


@pytest.fixture
def flat():
    posts = [
        Post("Yes, at last.", id="a", author="ann"),
        Post("No, you are wrong.", id="b", parent="a", author="bob"),
        Post("No, never.", id="c", author="cy"),
        Post("Yes, on Sundays.", id="d", author="cy"),
        Post("No, think of the shops.", id="e", author="eve"),
        Post("Who pays?", id="f", author="eve"),
    ]
    return Thread(posts, id="flat")


@pytest.mark.parametrize("piece", [2, 500])
def test_flat_comments_are_analysed_once_and_a_person_counts_once(flat, monkeypatch, piece):
    monkeypatch.setattr(proposal, "_PIECE_POSTS", piece)
    digest, read = hear(flat, Thread([Post("Yes, please.", id="z")]))
    assert sorted(read) == sorted(["Yes, please.", *(post.text for post in flat.posts)])
    assert verdicts(digest) == {
        **dict.fromkeys("adz", "for"),
        **dict.fromkeys("ce", "against"),
        "b": False,
        "f": "neither",
    }
    assert digest["proposal"]["verdicts"] == {"for": 2, "against": 1, "neither": 2}
    assert (digest["proposal"]["not_judged"], digest["totals"]["threads"]) == (1, 2)
    assert digest["claims"][0]["against"]["points"][0]["text"] == "No, you are wrong."
    assert PROPOSAL not in json.dumps(digest["claims"])


def test_an_unsure_verdict_becomes_no_clear_side(flat):
    digest, _ = hear(flat, min_confidence=0.7)
    assert digest["proposal"]["verdicts"] == {"for": 0, "against": 0, "neither": 4}


@pytest.mark.parametrize(("opening", "n_read"), [(PROPOSAL, 1), ("What about Mill Road?", 2)])
def test_under_an_opening_post_its_direct_replies_are_judged(opening, n_read):
    posts = [Post(opening, id="top"), Post("No, never.", id="a", parent="top")]
    digest, read = hear(Thread([*posts, Post("Yes, quite.", id="b", parent="a")]))
    assert verdicts(digest) == {"top": False, "a": "against", "b": False}
    assert read.count("No, never.") == n_read


def test_a_reply_to_an_absent_comment_is_not_judged():
    with pytest.warns(UserWarning, match="gone"):
        thread = Thread([Post("Yes, do.", id="a"), Post("No, silly.", id="b", parent="gone")])
    assert verdicts(hear(thread)[0]) == {"a": "for", "b": False}


def test_labelled_comments_keep_their_labels(post):
    given = post(
        "a", ("No, never.", "claim"), ("It is the only way in.", "premise", Link("a", 0, "support"))
    )
    digest, _ = hear(Thread([given], model={"name": "earlier"}))
    assert verdicts(digest) == {"a": "against"}
    assert digest["claims"][0]["reasons"]["posts"] == 1


@pytest.mark.slow
def test_the_command_judges_with_a_real_pipeline(run, flat):
    result = run("digest", flat, "--proposal", PROPOSAL, "--pseudonymize", "--to", "json")
    digest = json.loads(result.stdout)
    assert [row["judged"] for row in digest["assignments"]] == [True, False, True, True, True, True]
    assert sum(digest["proposal"]["verdicts"].values()) == digest["totals"]["people"] == 4
    assert "no clear side (the model's estimate)" in run("digest", flat, "--proposal", "X").stdout
