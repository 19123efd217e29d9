import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread import Post, Sentence, Thread
from spacy_argthread.privacy.pseudonyms import pseudonymize
from spacy_argthread.privacy.rewriting import could_stand_for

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
        ("Mara Otter", "mara.otter@example.org is Mara", "person_2 is person_1"),
        ("Mara Otter", "a.example/mara-otter, by Otter", "a.example/person_1, by person_1"),
        ("mara.otter@example.org", "Mara and Ms Otter", "person_1 and Ms person_1"),
        ("Ida Wren-Vole", "Wren, Vole, Wren‑Vole", "person_1, person_1, person_1"),
        ("Sean O'Finch", "Mr O’Finch", "Mr person_1"),
        ("Sean O’Finch", "Mr O'Finch, or Finch", "Mr person_1, or person_1"),
        ("José Núñez", "Jose, Nu\u0301n\u0303ez and NÚÑEZ", "person_1, person_1 and person_1"),
        ("Al Reed", "Ask Al. Reed is in the reed", "Ask person_1. person_1 is in the reed"),
        ("x", "josé@example.org, bob@müller.example", "person_2, person_3"),
        ("x", "o'finch@example.org or 山田＠例え.jp", "person_2 or person_3"),
        ("x", "To 用户@例子.广告 now", "To person_2 now"),
        ("Jo Müller", "Mueller, and Müllers Idee", "person_1, and person_1 Idee"),
        ("van der Berg, Piet", "Ask Mr van der Berg", "Ask Mr person_1"),
        (
            "Ida Vole, Director, Clean Water Association",
            "Vole cites the Clean Water Act",
            "person_1 cites the Clean Water Act",
        ),
        ("Ana D’Souza", "Ask DSouza", "Ask person_1"),
        ("Ida Mark", "Marks on the wall, and marks below", None),
        ("x", "Thanks\n020 7946 0958", "Thanks\n[phone]"),
        ("x", "Yours\n7 Pine St, Apt 2\nReno\n775-555-0142", "Yours\n[address]\nReno\n[phone]"),
        ("x", "No.\n3 Mill Lane is too tall.", None),
        ("x", "連絡はa@example.jpまで", "連絡はperson_2まで"),
        (
            "x",
            "<bo at example.org>, but look at example.org",
            "<person_2>, but look at example.org",
        ),
        (
            "x",
            "On 07700 900123, +44 20 7946 0958 or (202) 555-0123.",
            "On [phone], [phone] or [phone].",
        ),
        ("x", "07700900123 / 020 7946 0958", "[phone] / [phone]"),
        ("x", "０３－５５５５－０１２３まで、090-5555-0123へ", "[phone]まで、[phone]へ"),
        ("x", "Call 555-0123, 01 99 00 12 34 or 612 345 678", "Call [phone], [phone] or [phone]"),
        ("x", "From 2019-2024 it cost 600 000 000, or £1,234,567.89; 0.123456789", None),
        ("x", "See ABC-2025-0001-0002, 42 U.S.C. 7411, a.example/0770090012", None),
        ("x", "On 01.02.2024 10:30, 2024-05-01 09:00 and 09.00-17.00; 10 20 30 40", None),
        ("x", "From 72.210.75.53, batting .236(415-96)29", "From [ip], batting .236(415-96)29"),
        ("x", "I live at 1 Invented St, by 3 Mill Lane", "I live at [address], by 3 Mill Lane"),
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
        "votes": 3,
    }
    posts = [Post("Reed Vole here. Hazel Newt is right.", author="otter_1", meta=meta)]
    [thread] = pseudonymize([Thread(posts, meta={"name": "Streets", "title": "Ask otter_1"})])
    assert thread.posts[0].text == "person_1 here. person_2 is right."
    assert thread.meta == {"title": "Ask person_1"}
    assert thread.posts[0].meta == {
        "display_name": "person_1",
        "reply_to_user": {"name": "person_2"},
        "liked_by": ["person_1", "person_3"],
        "tally": {"person_1": 2},
        "user_group/name": "person_4",
        "votes": 3,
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
