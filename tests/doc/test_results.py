"""Where results are found, on labelled Docs: spans, plain data, rows, and every way of storing."""

import json
import pickle
from copy import deepcopy
from datetime import date

import pandas as pd
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

from spacy_argthread import ArgthreadError, Post, Thread, ThreadError, to_dict, to_records
from spacy_argthread.doc import make_doc, make_labelled_doc, record

from ..helpers import POSTS, gold_thread

ARGUMENTS = [
    ("Close the road.", "claim"),
    ("It is unsafe.", "premise"),
    ("Two people fell.", "premise"),
    ("Nobody was hurt.", "premise"),
    ("That is wrong.", "claim"),
    ("I agree.", "claim"),
    ("Though some worry.", "premise"),
]


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def doc(nlp):
    return make_labelled_doc(nlp, gold_thread())


def arguments(doc):
    return [(span.text, span.label_) for span in doc.spans["arguments"]]


def via_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


def via_json(doc):
    return Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["argthread"]))))


def via_user_data(doc):
    other = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data"]))
    other.user_data.update(doc.user_data)
    return other


TRIPS = [
    via_docbin,
    via_json,
    via_user_data,
    lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    lambda doc: pickle.loads(pickle.dumps(doc)),
    Doc.copy,
]


def test_claims_and_premises_are_spans(doc):
    assert arguments(doc) == ARGUMENTS
    assert doc.spans["arguments"][4]._.link.target.text == "It is unsafe."


def test_the_spans_follow_the_roles(doc):
    stored = record.require(doc)
    stored.sentences[0].role, stored.sentences[3].role = "none", "claim"
    record.save_sentences(doc, stored)
    assert arguments(doc) == [*ARGUMENTS[1:3], ("Hello all.", "claim"), *ARGUMENTS[3:]]


def test_a_pipeline_leaves_a_span_for_each_argument(en_sm):
    doc = en_sm(POSTS)
    assert arguments(doc) == [
        (s.text.strip(), s._.role) for s in doc.sents if s._.role in ("claim", "premise")
    ]
    assert arguments(en_sm("")) == []


@pytest.mark.parametrize("trip", TRIPS)
def test_a_copy_has_the_results_but_not_the_scratch_and_is_its_own(doc, trip):
    stored = record.require(doc)
    stored.scratch["states"] = lambda: "what nothing could serialise"
    stored.sentences[0].score = 0.5
    back = trip(doc)
    assert to_dict(back) == to_dict(doc) and arguments(back) == ARGUMENTS
    assert [s.text for s in back.sents] == [s.text for s in doc.sents]
    assert "states" not in record.require(back).scratch
    record.require(back).sentences[0].score = 0.25
    assert next(doc.sents)._.role_score == 0.5


@pytest.mark.parametrize("trip", TRIPS)
def test_a_retokenized_doc_can_be_stored(doc, trip):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
        retokenizer.merge(doc[4:7])
    back = trip(doc)
    assert to_dict(back) == to_dict(doc)
    assert arguments(back) == arguments(doc) == ARGUMENTS


@pytest.mark.parametrize("trip", TRIPS)
def test_the_spans_of_a_loaded_doc_follow_its_new_tokens_once_its_thread_is_read(doc, trip):
    back = trip(doc)
    with back.retokenize() as retokenizer:
        retokenizer.merge(back[0:3])
    assert back._.thread and arguments(via_docbin(back)) == ARGUMENTS


def test_scratch_lasts_while_the_sentences_do(nlp):
    senter = nlp.create_pipe("thread_senter")
    doc = senter(make_doc(nlp, POSTS))
    record.require(doc).scratch["mine"] = 1
    record.save_sentences(doc, record.require(doc))
    assert record.require(doc).scratch["mine"] == 1
    assert "mine" not in record.require(senter(doc)).scratch


def test_a_pipeline_serialises_nothing_until_the_doc_is_stored(en_sm, monkeypatch):
    calls, to_record = [], record.Stored.to_record
    monkeypatch.setattr(record.Stored, "to_record", lambda s: calls.append(s) or to_record(s))
    doc = en_sm(POSTS)
    assert doc.user_data["argthread"]["version"] == 1 and not calls
    doc.to_bytes()
    assert len(calls) == 1


def test_the_stored_record_is_that_of_version_1(doc):
    stored = srsly.msgpack_loads(srsly.msgpack_dumps(doc.user_data))["argthread"]
    posts = to_dict(doc)["posts"]
    assert stored["version"] == 1
    assert json.loads(stored["sentences"]) == [post.pop("sentences") for post in posts]
    assert json.loads(stored["thread"])["posts"] == posts


def test_changing_the_input_afterwards_does_not_reach_the_doc(nlp):
    posts = deepcopy(POSTS)
    posts[0]["meta"] = {"day": date(2024, 5, 1)}
    posts[2]["meta"] = {"votes": 1}
    doc = make_doc(nlp, posts)
    before = to_dict(doc)
    posts[1]["meta"]["votes"].append(3)
    posts[2]["meta"]["votes"] = 2
    assert to_dict(doc) == before and before["posts"][0]["meta"] == {"day": "2024-05-01"}


def test_a_thread_changed_since_it_was_built_is_checked_again(nlp):
    thread = Thread([Post("One.")])
    thread.posts.append(Post("Two.", parent="1"))
    assert [post.id for post in make_doc(nlp, thread)._.thread.posts] == ["1", "2"]
    thread.posts[0].text = None
    with pytest.raises(ThreadError, match="text must be a string"):
        make_doc(nlp, thread)


def test_the_whole_result_can_be_edited_and_assigned(nlp, doc):
    data = doc._.argthread
    assert data == gold_thread().to_dict()
    data["posts"][0]["sentences"][3]["role"] = "claim"
    data["posts"][1]["sentences"][1]["link"] |= {"label": None, "neutral": True}
    assert arguments(doc) == ARGUMENTS
    doc._.argthread = data
    assert ("Hello all.", "claim") in arguments(doc)
    link = doc._.thread.posts[1].sentences[1]._.link
    assert (link.label, link.neutral) == (None, True)
    with pytest.raises(ArgthreadError, match="text is not the Doc's"):
        doc._.argthread = gold_thread("park").to_dict()
    doc._.argthread = None
    assert doc._.thread is None and not doc.spans
    assert via_json(nlp("No thread."))._.argthread is None


def test_awkward_values_survive_json(nlp):
    doc = make_labelled_doc(nlp, [*POSTS, {"text": "Half an emoji \ud83d here."}])
    back = via_json(doc)._.argthread
    assert back == doc._.argthread and back["posts"][:3] == to_dict(doc)["posts"][:3]
    assert back["posts"][3]["text"] == "Half an emoji \ufffd here."


@pytest.mark.parametrize("name", ["role", "role_score", "link", "post", "relation", "is_quote"])
def test_writing_to_a_read_only_extension_raises(doc, name):
    with pytest.raises(ArgthreadError, match=f"'{name}' is read-only"):
        next(doc.sents)._.set(name, None)
    with pytest.raises(AttributeError, match="'thread' is read-only"):
        doc._.thread = None
    assert list(doc.user_data) == ["argthread"]


def test_rows_make_a_data_frame(doc):
    frame = pd.DataFrame(to_records(doc))
    assert list(frame.text) == [s.text.strip() for s in doc.sents]
    assert frame.role.value_counts().to_dict() == {"premise": 4, "claim": 3, "none": 1}
    reply = frame[frame.link_post.notna() & (frame.link_post != frame.post)].iloc[0]
    found = reply[["thread", "post", "parent", "depth", "sentence", "link_label", "link_text"]]
    assert list(found) == ["road", "road-b", "road-a", 1, 1, "attack", "It is unsafe."]
