import pytest

from scripts.experiments.pointer.figure import draw_depths
from scripts.experiments.pointer.measures import Result, compare, depth_bins, depth_trend
from spacy_argthread import Post, Thread

from . import tiny


def without_replies(threads, chosen):
    """The same threads, with no links between posts in the chosen ones."""
    copies = [Thread.from_dict(thread.to_dict()) for thread in threads]
    for post in (post for i in chosen for post in copies[i].posts[1:]):
        post.sentences[0].link = None
    return copies


def chain(depth):
    return Thread(
        [Post("x", id=f"p{i}", parent=f"p{i - 1}" if i else None) for i in range(depth + 1)]
    )


def test_wilcoxon_pairs_the_opening_posts():
    gold = [tiny.thread(topic) for topic in tiny.TOPICS]
    best, worse = Result("", gold, [gold]), Result("", gold, [without_replies(gold, range(6))])
    # Six wins and three ties: of 2**6 ways to give signs, two are as extreme.
    assert compare(best, worse, "inter_f") == pytest.approx((0.5, 6, 0, 2 / 64))
    assert compare(worse, best, "inter_f") == pytest.approx((-0.5, 0, 6, 2 / 64))
    assert compare(best, worse, "intra_f") == (0, 0, 0, 1)


def test_threads_of_one_opening_post_are_one_pair():
    gold = [tiny.thread(topic, group=i // 3) for i, topic in enumerate(tiny.TOPICS)]
    best, worse = Result("", gold, [gold]), Result("", gold, [without_replies(gold, range(9))])
    assert compare(best, worse, "inter_f")[1:] == pytest.approx((3, 0, 2 / 8))


def test_a_corpus_with_no_reply_links_has_no_inter_score():
    predicted = tiny.corpus()
    result = Result("", without_replies(predicted, range(9)), [predicted])
    assert result.overall["inter_f"] is None
    assert compare(result, result, "inter_f") is None


def test_scores_are_averaged_over_seeds():
    gold = tiny.corpus()
    assert Result("", gold, [gold, without_replies(gold, range(9))]).overall["inter_r"] == 0.5


def test_rare_depths_are_joined_and_lone_posts_left_out():
    depths = [0] * 3 + [1] * 20 + [2] * 10 + [3] * 6 + [4] * 5 + [9]
    bins = depth_bins([chain(depth) for depth in depths])
    assert {name: len(members) for name, members in bins.items()} == {"1": 20, "2": 10, "3–9": 12}


def test_the_figure_and_the_trend_show_a_fall_with_depth():
    gold = tiny.corpus()
    result = Result("Ours", gold, [without_replies(gold, range(5, 9))])
    intra, inter = draw_depths({"ours": result}).axes
    assert list(intra.lines[0].get_ydata()) == [100, 100]
    assert list(inter.lines[0].get_ydata()) == [100, 0]
    assert depth_trend(result, "inter_f")[0] == pytest.approx(-1)
    assert depth_trend(result, "intra_f") is None


def test_no_figure_without_replies():
    assert draw_depths({"ours": Result("Ours", [chain(0)], [[chain(0)]])}) is None
