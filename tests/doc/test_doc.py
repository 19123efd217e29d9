import pickle
import subprocess
import sys
from copy import deepcopy

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

import spacy_argthread
from spacy_argthread import ArgthreadError, attach, make_doc, to_dict, to_thread
from spacy_argthread.doc import make_labelled_doc

from ..helpers import POSTS, assert_valid_graph, gold_thread, labels


def seen(doc):
    return [
        (s.text, s._.role, s._.role_score, s._.post.id, s._.link and s._.link.target.text)
        for s in doc.sents
    ]


def test_the_views_of_a_thread():
    doc = make_labelled_doc(spacy.blank("en"), gold_thread())
    first, second, third = doc._.thread.posts
    assert doc._.thread.roots == [first] and first.replies == [second]
    assert (third.parent, third.depth, third.span.text) == (second, 2, third.text)
    assert [s for post in doc._.thread.posts for s in post.sentences] == list(doc.sents)
    callout = second.sentences[1]
    assert (callout._.role, callout._.post, callout._.link.label) == ("claim", second, "attack")
    assert callout._.link.target == first.sentences[1]
    assert callout[1:2]._.role == "claim"
    assert doc[:]._.role is None and doc[:]._.post is None


def test_input_comes_back_unchanged(en_sm):
    given_posts = deepcopy(POSTS)
    data = to_dict(en_sm(given_posts))
    assert given_posts == POSTS
    for post, back in zip(POSTS, data["posts"], strict=True):
        assert back.items() >= post.items()
    assert data["model"]["name"] == "en_argthread_sm"


def via_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "trip",
    [
        via_docbin,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
    ],
)
def test_results_survive_storage(en_sm, trip):
    doc = en_sm([*POSTS, {"text": "Half an emoji \ud83d and a NUL \0 here."}])
    back = trip(doc)
    assert to_dict(back) == to_dict(doc) and seen(back) == seen(doc)
    assert "\ud83d" in back._.thread.posts[-1].text
    assert list(doc.user_data) == ["argthread"]


def test_results_survive_retokenization(en_sm):
    doc = en_sm(POSTS)
    before = to_dict(doc), seen(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert (to_dict(doc), seen(doc)) == before


@pytest.mark.slow
def test_extensions_exist_when_spacy_is_imported_after_the_package(en_sm):
    script = (
        "import sys, pickle, spacy_argthread; assert 'spacy' not in sys.modules;"
        "print(len(pickle.load(sys.stdin.buffer)._.thread.posts))"
    )
    data = pickle.dumps(en_sm(POSTS))
    assert subprocess.check_output([sys.executable, "-c", script], input=data).strip() == b"3"


def test_two_processes_and_a_pickled_pipeline_give_the_same(en_sm):
    threads = [POSTS, "One post.", {"id": "t", "posts": POSTS[:2]}, gold_thread(), []]
    expected = [labels(to_dict(en_sm(thread))) for thread in threads]
    copy = pickle.loads(pickle.dumps(en_sm))
    assert [labels(to_dict(d)) for d in copy.pipe(threads, n_process=2, batch_size=2)] == expected


def test_forking_after_torch_has_used_threads_does_not_hang(en_sm):
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        long = "The road is unsafe. " * 500
        expected = labels(to_dict(en_sm(long)))
        (doc,) = en_sm.pipe([long], n_process=2)
    finally:
        torch.set_num_threads(before)
    assert len(labels(to_dict(doc))) == len(expected)


def test_given_offsets_hold_inside_tokens_and_around_gaps(en_sm):
    given_bounds = [{"start": 0, "end": 4}, {"start": 4, "end": 9}, {"start": 15, "end": 20}]
    doc = en_sm([{"text": "Roadworks skip this.", "sentences": given_bounds}])
    assert [(s.start, s.end) for s in to_thread(doc).posts[0].sentences] == [
        (0, 4),
        (4, 9),
        (15, 20),
    ]
    assert [(s.text, s._.role is None) for s in doc.sents] == [
        ("Road", False),
        ("works", False),
        ("skip", True),
        ("this.", False),
    ]


def test_prediction_never_reads_gold(en_sm):
    gold = gold_thread()
    expected = to_dict(en_sm(gold.without_labels()))["posts"]
    assert to_dict(en_sm(gold))["posts"] == expected
    assert to_dict(en_sm(make_labelled_doc(en_sm, gold)))["posts"] == expected
    assert gold == gold_thread()


@pytest.mark.parametrize("thread", ["", " \n", [], [{"text": ""}] * 2, "Yes", "> Only a quote."])
def test_next_to_nothing(en_sm, thread):
    result = to_thread(en_sm(thread))
    assert [len(p.sentences) for p in result.posts] == [bool(p.text.strip()) for p in result.posts]


def test_a_chain_5000_deep(en_sm):
    posts = [{"id": i + 1, "parent": i or None, "text": "No."} for i in range(5000)]
    last = en_sm(posts[::-1])._.thread.posts[0]
    assert last.depth == 4999 and last.sentences[0]._.role


def test_deleted_posts_are_not_analysed(en_sm):
    doc = en_sm([{"text": "[deleted]", "meta": {"deleted": True}}, {"parent": 1, "text": "No."}])
    assert [len(post.sentences) for post in doc._.thread.posts] == [0, 1]


WORDS = [
    "The road is unsafe.",
    "I disagree",
    "because",
    "> ",
    "\n",
    "\n\n",
    " ",
    "```",
    "。",
    "a.B",
]
POST_PLANS = st.tuples(st.lists(st.sampled_from(WORDS), max_size=14), st.integers(0, 9))


@settings(max_examples=60)
@given(st.lists(POST_PLANS, max_size=6))
def test_any_thread_gives_a_valid_graph_whose_sentences_slice_back(en_sm, plans):
    posts = [
        {"id": i + 1, "parent": pick % (i + 1) or None, "text": " ".join(words)}
        for i, (words, pick) in enumerate(plans)
    ]
    doc = en_sm(posts)
    thread = to_thread(doc)
    assert_valid_graph(thread)
    slices = [(p.id, p.text[s.start : s.end]) for p in thread.posts for s in p.sentences]
    assert [(s._.post.id, s.text.strip()) for s in doc.sents if s.text.strip()] == slices


def test_likely_mistakes_are_explained(en_sm):
    with pytest.raises(ArgthreadError, match=r"Call nlp\(posts\)"):
        list(en_sm.pipe(POSTS))
    with pytest.raises(ArgthreadError, match=r"call nlp\(thread\)"):
        en_sm.pipe({"posts": POSTS})
    with pytest.raises(ArgthreadError, match="store_user_data"):
        to_dict(spacy.blank("en")("No thread."))
    with pytest.raises(ArgthreadError, match="cannot be stored as JSON"):
        en_sm([{"text": "Hi.", "meta": {"x": object()}}])
    with pytest.raises(ArgthreadError, match=r"no pipeline 'nope'.*en_sm"):
        spacy_argthread.load("nope")


def test_a_users_own_pipeline(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("thread_senter")
    assert [s._.role for s in nlp("> Quoted.\nMine.").sents] == ["none", None]
    assert len(nlp(make_doc(nlp, POSTS))._.thread.posts) == 3
    attach(nlp).to_disk(tmp_path)
    assert len(spacy.load(tmp_path)(POSTS)._.thread.posts) == 3


def test_the_senter_after_a_parser_says_what_to_do():
    nlp = spacy.blank("en")
    parsed = Doc(nlp.vocab, ["A", "!", "B"], heads=[0, 0, 0], deps=["ROOT", "dep", "dep"])
    with pytest.raises(ArgthreadError, match="before the parser"):
        nlp.add_pipe("thread_senter")(parsed)


def test_a_list_marker_given_as_a_sentence_is_none_and_its_item_is_read_with_it(en_sm):
    text = "1. Close the road. Two people were hurt there."

    def results(*bounds):
        given_bounds = [{"start": start, "end": end} for start, end in bounds]
        return [
            (s._.role, s._.role_score)
            for s in en_sm([{"text": text, "sentences": given_bounds}]).sents
        ]

    marker, item, reason = results((0, 2), (3, 18), (19, 46))
    assert marker == ("none", 1.0)
    assert [item, reason] == [
        (role, pytest.approx(p, abs=0.02)) for role, p in results((0, 18), (19, 46))
    ]


def test_a_blank_given_sentence_is_none(en_sm):
    doc = en_sm([{"text": "  ", "sentences": [{"start": 0, "end": 1}]}])
    assert labels(to_dict(doc)) == [("none", None)]


@given(
    st.lists(st.sampled_from([*"aZ5 .,'’-–/(:$°…😀\n", "km", "US", "n't", "'s", "://"])).map(
        "".join
    )
)
def test_the_shipped_tokenizer_gives_spacys_own_tokens(en_sm, stock_tokenizer, text):
    assert [t.text for t in en_sm.tokenizer(text)] == [t.text for t in stock_tokenizer(text)]


@pytest.fixture(scope="module")
def stock_tokenizer():
    return spacy.blank("en").tokenizer
