import pickle
from datetime import datetime

import pytest

from spacy_argthread import Link, Post, Sentence, Thread, ThreadError, ThreadWarning
from spacy_argthread.thread import as_thread, tree


def read(*posts, **fields):
    return Thread.from_dict({"id": "t", "posts": list(posts), **fields}, source="in.jsonl:3")


def test_every_field_comes_back():
    link = {"post": "a", "sentence": 0, "label": "attack", "score": 0.5, "by": "x"}
    relation = {"label": "contingency", "sense": "contingency.cause", "score": 0.7}
    sentences = [
        {"start": 0, "end": 2, "role": "claim", "score": 0.9, "link": None},
        {"start": 3, "end": 5, "role": "premise", "link": link, "relation": relation},
        {"start": 6, "end": 8, "quote": True, "note": 1},
    ]
    post = {"id": "a", "parent": None, "author": "u", "time": 17, "meta": {"k": [1]}, "votes": 3}
    post |= {"text": "A. B. C.", "sentences": sentences}
    data = {"version": 1, "id": "t", "meta": {"m": None}, "title": "T", "posts": [post]}
    assert Thread.from_dict(data).to_dict() == data


def test_numbers_become_ids_and_missing_ids_avoid_the_given_ones():
    thread = read({"text": ""}, {"id": 1.0, "text": ""}, {"id": 0, "parent": 1, "text": ""})
    assert [(p.id, p.parent) for p in thread.posts] == [("1_", None), ("1", None), ("0", "1")]


def sentences(*given):
    return [{"id": "p", "text": "One. Two.", "sentences": list(given)}]


@pytest.mark.parametrize(
    ("posts", "reason"),
    [
        ([{"id": "p", "text": "a"}, {"id": "p", "text": "b"}], "duplicate id"),
        ([{"id": "p", "parent": "p", "text": ""}], "cycle: 'p' -> 'p'"),
        (
            [{"id": i, "parent": j, "text": ""} for i, j in ("rp", "pq", "qp")],
            "cycle: 'p' -> 'q' -> 'p'",
        ),
        ([{"id": "p", "text": 5}], "text must be a string, not 5"),
        ([{"id": "p", "text": None}], "text must be a string, not null"),
        ([{"id": "p", "body": "x"}], 'has no "text"'),
        ([{"id": "p", "text": "x" * 200_001}], "the limit is 200,000"),
        ([{"id": "p", "text": "", "meta": []}], "meta must be an object"),
        ([{"id": "p", "text": "", "parent": ["a"]}], "parent must be a string or a number"),
        (sentences({"start": 0, "end": 99}), "runs from 0 to 99"),
        (sentences({"start": 0}), "whole numbers"),
        (sentences({"start": 0, "end": 4}, {"start": 3, "end": 9}), "starts before"),
        (sentences({"start": 0, "end": 4, "role": "Claim"}), "role must be one of"),
        (sentences({"start": 0, "end": 4, "link": {"post": "p", "sentence": 3}}), "which has 1"),
        (sentences({"start": 0, "end": 4, "link": {"post": "p", "sentence": 0}}), "itself"),
    ],
)
def test_a_refusal_names_file_thread_post_and_cause(posts, reason):
    with pytest.raises(ThreadError) as caught:
        read(*posts)
    message = str(pickle.loads(pickle.dumps(caught.value)))
    assert message.startswith("in.jsonl:3, thread 't', post 'p': ") and reason in message


def test_thread_limits_and_versions_are_named():
    with pytest.raises(ThreadError, match="50,001 posts; the limit is 50,000"):
        read(*[{"text": ""}] * 50_001)
    with pytest.raises(ThreadError, match="the limit is 10,000,000"):
        read(*[{"text": "x" * 200_000}] * 51)
    with pytest.raises(ThreadError, match="format version 2"):
        read(version=2)


def test_an_orphan_is_kept_at_the_top_and_remembers_its_parent():
    given = Post("x", id="p", parent="gone")
    with pytest.warns(ThreadWarning, match="post 'p': its parent 'gone' is missing"):
        (post,) = Thread([given]).to_dict()["posts"]
    assert (post["parent"], post["missing_parent"], given.parent) == (None, "gone", "gone")


def test_level_order_is_by_depth_then_time():
    thread = Thread(
        [
            Post("", id="deep", parent="late", time=0),
            Post("", id="untimed", parent="root"),
            Post("", id="late", parent="root", time="2024-05-01T09:00:00-02:00"),
            Post("", id="early", parent="root", time=datetime(2024, 5, 1, 10)),
            Post("", id="root"),
        ]
    )
    order = [thread.posts[i].id for i in tree.level_order(thread)]
    assert order == ["root", "early", "late", "untimed", "deep"]


def test_what_counts_as_a_thread():
    forms = ["Hi.", [{"text": "Hi."}], [Post("Hi.")], {"posts": [{"text": "Hi."}]}]
    assert [as_thread(form) for form in forms] == [Thread([Post("Hi.")])] * 4
    with pytest.raises(ThreadError, match="not int"):
        as_thread(3)


def linked(**link):
    sentences = [{"start": 0, "end": 1}, {"start": 2, "end": 3, "link": link}]
    link |= {"post": "1", "sentence": 0}
    return Thread.from_dict({"posts": [{"text": "a b", "sentences": sentences}]})


@pytest.mark.parametrize(
    ("given", "neutral", "written"),
    [
        ({"neutral": True}, True, {"label": None, "neutral": True}),
        ({}, False, {"label": None}),
        ({"label": "attack", "neutral": False}, False, {"label": "attack"}),
        ({"label": "attack", "neutral": 0.2}, False, {"label": "attack", "neutral": 0.2}),
    ],
)
def test_a_link_that_takes_no_side(given, neutral, written):
    thread = linked(**given)
    assert thread.posts[0].sentences[1].link.neutral is neutral
    link = thread.to_dict()["posts"][0]["sentences"][1]["link"]
    assert link == {"post": "1", "sentence": 0, **written}


def test_a_neutral_link_has_no_label():
    with pytest.raises(ThreadError, match="takes no side, but its label is support"):
        linked(label="support", neutral=True)
    with pytest.raises(ThreadError, match="neutral must be true or false"):
        Post("a", sentences=[Sentence(0, 1, link=Link("1", 0, neutral="no"))])


@pytest.mark.parametrize("key", ["parent_id", "reply_to", "parentId", "In-Reply-To", "Parent"])
@pytest.mark.filterwarnings("error")
def test_a_parent_under_another_name_is_not_ignored_in_silence(key):
    posts = [{"id": 0, "text": "a", key: None}, {"id": 1, "text": "b", key: 0}]
    with pytest.warns(ThreadWarning, match=f"post '1': has '{key}' but no \"parent\"") as caught:
        thread = Thread.from_dict({"posts": posts})
    assert len(caught) == 1 and thread.posts[1].extra == {key: 0}
    assert Thread.from_dict(thread.to_dict()) == thread  # no second warning


@pytest.mark.filterwarnings("error")
def test_other_keys_are_no_parents():
    posts = [
        {"text": "a", "parent_id": float("nan"), "parental_leave": 1, "reply_count": 2},
        {"text": "b", "parent": 1, "reply_to": "ann"},
    ]
    assert Thread.from_dict({"posts": posts}).parents() == [-1, 0]
