import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_argthread import Post, Sentence
from spacy_argthread.lang.segment import sentences_of, split_sentences


def pieces(text):
    return [text[s.start : s.end] for s in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Close it. |It is unsafe! |Why wait? |no reason.",
        "A title\n|no full stop here\r\n|- first\n|- second",
        "Reasons:\n|1) It is slow. |It is loud.\n|2. It costs $3.50 a day.\n|(a) See above.",
        "Two reasons: 1. It is slow. |2. It is loud.",
        "Dr. Smith met Mr. J. Jones, e.g. at No. 5 on Jan. 3. |They left.",
        "I live in the U.S. and like it. |So does the U.K. |But not France.",
        "Cars, buses, etc. are loud. |Vans etc. |They are too.",
        "The answer is no. |Not now.",
        "See https://example.org/a.b?c=d.e for more. |Or [this](http://example.org/x).",
        "I love it! 😀👍🏽 |Do it now :) |But soon. 🎉",
        'She said "Stop." |Then she asked "why?" and left.',
        "Well... maybe not. |Hmm . . . no... |Fine.",
        "**Stop it.** |Call `a. B` first.",
        "The council should close the road to all traffic on Saturdays\nbecause it is unsafe.",
        "道を閉じるべきだ。|彼は「危ない。本当だ。」と言った！|なぜ？",
    ],
)
def test_bounds(marked):
    assert pieces(marked.replace("|", "")) == [piece.strip() for piece in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("> One. Two.\nMine.", "qq."),
        ("      > Indented.\n\t>> Nested.\n&gt; Escaped.\n＞全角", "qqqq"),
        (">>12 no\n>50% agree\n>_< ouch", "..."),
        ("Try:\n```py\nx = 1. Y\n\n> no quote\n```\nDone.", ".c."),
        ("```\nnever closed. At all", "c"),
        ("~~~~~~\nOnly decoration.", ".."),
        ("Try:\n\n    x = f(1)\n    print x\n\nDone.", ".c."),
        ("    An indented paragraph (as in a letter). It is prose.", ".."),
    ],
)
def test_quotes_and_code(text, kinds):
    assert (
        "".join("q" if s.quote else "c" if s.code else "." for s in split_sentences(text)) == kinds
    )


def test_given_sentences_are_kept_and_their_quotes_found():
    post = Post("> One. Two.\nMine.", sentences=[Sentence(0, 6), Sentence(7, 11), Sentence(12, 15)])
    assert [(s.start, s.quote) for s in sentences_of(post)] == [(0, True), (7, True), (12, False)]


@given(
    st.lists(st.sampled_from([*".!?>`~ \n\r\t。「」)1aA😀\u2028\x1f", "```", "Dr", ":)", "    "]))
)
def test_sentences_cover_all_but_white_space(parts):
    text = "".join(parts)
    found = pieces(text)
    assert all(piece and piece == piece.strip() for piece in found)
    assert "".join("".join(found).split()) == "".join(text.split())
