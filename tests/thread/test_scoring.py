from dataclasses import replace

import pytest

from spacy_argthread import Link, Post, Sentence, Thread, ThreadError
from spacy_argthread.thread.scoring import score_threads

from ..helpers import gold_thread


def test_scores_by_hand():
    guess = gold_thread()
    a, b, c = (post.sentences for post in guess.posts)
    a[2].link = Link("road-a", 0, "support")  # wrong target
    a[3].role = "claim"  # wrong role
    b[0].link = None  # missed link
    c[0].link = replace(c[0].link, label="attack")  # right target, wrong stance
    scores = score_threads([(gold_thread(), guess)])
    assert scores["role_macro_f"] == pytest.approx((6 / 7 + 1 + 0) / 3)
    assert (scores["intra_p"], scores["intra_r"]) == (2 / 3, 2 / 4)
    assert (scores["inter_f"], scores["inter_labelled_f"]) == (1, 0.5)
    assert scores["stance_macro_f"] == pytest.approx((0 + 2 / 3) / 2)


def test_a_repeated_post_counts_once_but_a_reused_id_counts_again():
    def thread(text, role):
        return Thread([Post(text, id="1", sentences=[Sentence(0, 1, role=role)])])

    right, wrong = (thread("a", "claim"),) * 2, (thread("b", "claim"), thread("b", "none"))
    scores = score_threads([right, right, right, wrong])
    assert (scores["claim_r"], scores["inter_f"]) == (0.5, None)


def test_other_sentences_cannot_be_scored():
    guess = gold_thread()
    guess.posts[0].sentences.pop()
    with pytest.raises(ThreadError, match="not the gold ones"):
        score_threads([(gold_thread(), guess)])
