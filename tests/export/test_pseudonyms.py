import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread import Post, Sentence, Thread
from spacy_argthread.privacy.pseudonyms import could_stand_for, pseudonymize

from .samples import analysed, labels, post, road


def rewritten(text, *authors):
    [thread] = pseudonymize([Thread([*(Post("", author=a) for a in authors), Post(text)])])
    return thread.posts[-1].text


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        ("otter", "@otter, u/Otter and /u/OTTER", "@person_1, u/person_1 and /u/person_1"),
        ("otter", "Otter's otters, _otter_", "person_1's otters, _person_1_"),
        ("otter", "@otter2 and @Otter2.", "@person_2 and @person_2."),
        ("otter", "example.org/user/vole/posts", "example.org/user/person_2/posts"),
        ("otter", "Write to otter.v@example.org.", "Write to person_2."),
        ("otter", "Meet @ 5, or @10.30; see the menu/map", None),
        ("otter", "```\n@cache\n@otter\n```", "```\n@cache\n@person_1\n```"),
        ("Reed", "Reed cut the reed", "person_1 cut the reed"),
        ("12", "12 trees, @12", "12 trees, @person_1"),
        ("Reed Otter", "Hi Reed, @Reed Otter, Ms Otter", "Hi person_1, @person_1, Ms person_1"),
        ("Park Friends", "Park here, in the park", None),
        ("a.b (c)+", "As a.b (c)+ said", "As person_1 said"),
        ("川獺 葦子", "川獺葦子さんと葦子さん", "person_1さんとperson_1さん"),
        ("川獺葦子", "川獺さんの言う川獺は", "person_1さんの言う川獺は"),
        ("otter", "私はotterさんと＠鼬さんに賛成", "私はperson_1さんと＠person_2さんに賛成"),
        ("[deleted]", "[deleted]", None),
    ],
)
def test_mentions(author, text, expected):
    assert rewritten(text, author) == (expected or text)


def test_a_person_has_one_pseudonym_in_all_threads():
    first = Thread([Post("As vole_7 and @stoat said, a stoat.", author="otter")])
    second = Thread(
        [Post("a", author="vole_7"), Post("b", author="stoat"), Post("c", author="otter")]
    )
    first, second = pseudonymize([first, second])
    assert first.posts[0].text == "As person_2 and @person_3 said, a stoat."
    assert [p.author for p in second.posts] == ["person_2", "person_3", "person_1"]


def test_names_in_meta():
    meta = {
        "display_name": "Reed Vole",
        "E-mail": "x@example.org",
        "author_id": 77,
        "reply_to_user": {"name": "Hazel Newt", "avatar_url": "a.png"},
        "liked_by": ["otter_1", "tern"],
        "tally": {"otter_1": 2},
        "url": "https://example.org/otter_1/3",
        "user_group/name": "Vole Club",
        "district_name": "North",
        "author_association": "MEMBER",
        "votes": 3,
    }
    posts = [Post("Reed Vole here. Hazel Newt is right.", author="otter_1", meta=meta)]
    [thread] = pseudonymize([Thread(posts, meta={"name": "Streets", "title": "Ask otter_1"})])
    assert thread.posts[0].text == "person_1 here. person_2 is right."
    assert thread.meta == {"name": "Streets", "title": "Ask person_1"}
    assert thread.posts[0].meta == meta | {
        "display_name": "person_1",
        "E-mail": "[removed]",
        "author_id": "[removed]",
        "reply_to_user": {"name": "person_2", "avatar_url": "[removed]"},
        "liked_by": ["person_1", "person_3"],
        "tally": {"person_1": 2},
        "user_group/name": "person_4",
        "url": "https://example.org/person_1/3",
    }


def test_labels_stay_and_the_input_is_untouched():
    given = road()
    [thread] = pseudonymize([given])
    assert given == road()
    assert "resident" not in json.dumps(thread.to_dict())
    assert labels(thread)["Keep it open, @person_1."] == ("claim", "attack", "Close the road.")
    assert labels(thread).keys() - labels(given).keys() == {"Keep it open, @person_1."}


def test_a_name_that_a_sentence_ends_in():
    given = analysed(post("a", None, "R. Otter", ("I am R.", "none"), ("Otter", "claim")))
    [thread] = pseudonymize([given])
    assert labels(thread) == {"I am person_1": ("none",), "person_1": ("claim",)}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(["R. Otter", "@vole", "川獺", " ", "\n", "İß", "😀", "a@b.c"])),
    st.data(),
)
def test_each_sentence_still_stands_for_itself(pieces, data):
    text = "".join(pieces)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    sentences = [Sentence(*pair) for pair in zip(cuts[::2], cuts[1::2], strict=False)]
    posts = [Post(text, author="R. Otter", sentences=sentences), Post("", author="川獺")]
    [thread] = pseudonymize([Thread(posts)])
    new = thread.posts[0]
    assert "川獺" not in new.text
    for before, after in zip(sentences, new.sentences, strict=True):
        old, now = text[before.start : before.end], new.text[after.start : after.end]
        assert now == old or could_stand_for(now, old)
