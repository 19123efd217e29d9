"""Posts as they come from a database or a data frame, and results as they go back."""

import json
import pickle
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_argthread import Post, Thread, analyze_post, read, to_dict, to_records
from spacy_argthread.doc import make_labelled_doc, record
from spacy_argthread.pipeline.live import excerpt
from spacy_argthread.thread import Verdict
from spacy_argthread.thread.subject import answers

from ..helpers import POSTS, gold_thread


@pytest.fixture
def doc():
    thread = gold_thread()
    thread.question, thread.proposal = "Why?", "Close the road"
    thread.posts[1].verdict = Verdict("against", 0.9, -0.85)
    return make_labelled_doc(spacy.blank("en"), thread)


def test_verdicts_and_the_subject_are_stored_with_the_doc(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [doc, doc.copy(), pickle.loads(pickle.dumps(doc))]
    copies += DocBin().from_bytes(stored).get_docs(doc.vocab)
    copies.append(Doc(doc.vocab).from_json(doc.to_json(underscore=["argthread"])))
    for thread in (copy._.thread for copy in copies):
        assert (thread.question, thread.proposal) == ("Why?", "Close the road")
        assert [p.verdict for p in thread.posts] == [None, Verdict("against", 0.9, -0.85), None]
    row = next(row for row in to_records(doc) if row["post"] == "road-b")
    assert (row["question"], row["verdict"], row["verdict_score"]) == ("Why?", "against", 0.9)


def test_incoming_is_the_reverse_of_link(doc):
    sentences = list(doc.sents)
    for sentence in sentences:
        sources = [s for s in sentences if s._.link and s._.link.target == sentence]
        assert sentence._.incoming == sources
    assert [s.text.strip() for s in sentences[1]._.incoming] == [
        "Two people fell.",
        "That is wrong.",
    ]
    assert doc[:]._.incoming is None
    stored = record.require(doc)
    stored.sentences[2].link = None
    record.save_sentences(doc, stored)
    assert len(sentences[1]._.incoming) == 1


@pytest.mark.parametrize("make_id", [int, np.int64, Decimal, lambda n: UUID(int=n)])
def test_ids_may_be_a_database_s(en_sm, make_id):
    first, second = make_id(0), make_id(2**62 + 1)
    posts = [
        {"id": first, "author": second, "text": "Close the road.", "forum": second},
        {"id": second, "parent": first, "text": "No.", "meta": {"user": first}},
    ]
    doc = en_sm({"id": first, "posts": posts})
    assert doc._.thread.post(second).parent == doc._.thread.post(first)
    assert [post["id"] for post in to_dict(doc)["posts"]] == [str(first), str(second)]
    assert Doc(doc.vocab).from_bytes(doc.to_bytes())._.thread.id == str(first)
    assert analyze_post(en_sm, posts, first).id == str(first)


def test_a_body_may_be_html(en_sm):
    body = "<blockquote>It is unsafe.</blockquote><p>No &amp; <b>never</b>.</p><script>x</script>"
    post = en_sm([POSTS[0], {"id": 2, "parent": 1, "html": body}])._.thread.post(2)
    assert post.text == "> It is unsafe.\n\nNo & never."
    assert [sentence._.is_quote for sentence in post.sentences] == [True, False]
    both = Thread.from_dict({"posts": [{"text": "a <b> c", "html": "<p>x</p>"}]}).posts[0]
    assert (both.text, both.extra) == ("a <b> c", {"html": "<p>x</p>"})


def test_records_keep_the_other_columns(en_sm):
    posts = [{"text": "Close it.", "role": "mayor", "ward": 3}, {"text": "No.", "meta": {"a": [1]}}]
    first, second = to_records(en_sm(posts))
    assert first.keys() == second.keys() and first["role"] in ("claim", "premise", "none")
    assert (first["meta.role"], first["ward"], first["a"], second["a"]) == ("mayor", 3, None, [1])


def test_records_join_back_to_a_data_frame(en_sm):
    frame = pd.DataFrame(
        {"id": [7, 8], "text": ["Close it. It is unsafe.", "No."], "batch": [10, 20]}
    )
    rows = pd.DataFrame(row for doc in en_sm.pipe(read(frame)) for row in to_records(doc))
    assert rows.merge(frame, on="batch")["id"].tolist() == [7, 7, 8]
    assert rows["post"].astype(int).tolist() == [7, 7, 8]


def test_to_dict_takes_one_analysed_post(en_sm):
    data = json.loads(json.dumps(to_dict(analyze_post(en_sm, POSTS, 1))))
    assert data.keys() == to_dict(en_sm(POSTS))["posts"][0].keys() and data["sentences"][0]["role"]


@pytest.mark.parametrize("parents", [(None, None, 1), (None, 1, 2), (None, 1, 1)])
def test_an_excerpt_keeps_who_answers_the_proposal(en_sm, parents):
    posts = [Post("No.", id=i, parent=parent) for i, parent in enumerate(parents, 1)]
    thread = Thread(posts, proposal="Close the road")
    for post in thread.posts:
        part = excerpt(en_sm, thread, [post.id])
        assert (post.id in answers(part)) == (post.id in answers(thread))
