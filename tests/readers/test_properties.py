import csv
import html
import io
import json
import warnings

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from spacy_argthread.io import json_stream
from spacy_argthread.io.sources import Source
from spacy_argthread.readers.markup import html_to_text, markdown_to_text

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)

TEXTS = st.text("ab ,;\t|\"\n'é賛<&\\", max_size=30).map(lambda text: f"A{text}z")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@st.composite
def trees(draw):
    texts = draw(st.lists(TEXTS, min_size=1, max_size=8))
    parents = [str(draw(st.integers(1, i))) if i else None for i in range(len(texts))]
    return [(str(i), *pair) for i, pair in enumerate(zip(parents, texts, strict=True), 1)]


@seeded
@given(trees(), st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16"]), st.randoms())
def test_any_table_reads_back(write, load, posts, separator, encoding, random):
    random.shuffle(posts)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "parent", "text"), *posts])
    result = load(write("a.csv", text.getvalue(), encoding))
    assert [(post.id, post.parent, post.text) for post in result.posts] == posts


@seeded
@given(st.lists(VALUES, max_size=5), st.sampled_from([None, 1]), st.integers(1, 9))
@example(values=[0.5], indent=None, chunk=3)
@example(values=[1e-30], indent=None, chunk=4)
def test_streamed_json_equals_loaded_json(write, monkeypatch, values, indent, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    source = Source(write("a.json", json.dumps(values, indent=indent)), "a.json", "utf-8")
    assert [record.value for record in json_stream.records(source, pytest.fail)] == values


@seeded
@given(st.lists(trees(), min_size=1, max_size=3), st.randoms())
def test_interleaved_comments_find_their_threads(write, load, threads, random):
    records = [
        {
            "id": f"c{id}",
            "link_id": f"t3_s{n}",
            "parent_id": f"t1_c{parent}" if parent else f"t3_s{n}",
            "body": text,
        }
        for n, posts in enumerate(threads)
        for id, parent, text in posts
    ]
    random.shuffle(records)
    result = load(write("a.jsonl", records))
    found = {(t.id, p.id, p.parent) for t in result.threads for p in t.posts if not p.is_skipped}
    assert found == {(r["link_id"][3:], r["id"], r["parent_id"][3:]) for r in records}


@seeded
@given(
    st.lists(
        st.text("ab<>&\"' é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
    )
)
def test_html_paragraphs_keep_their_words(paragraphs):
    page = "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)
    assert html_to_text(page) == "\n\n".join(paragraphs)


@seeded
@given(st.text(">-*_`#[]()<&\\ \n1.a", max_size=60))
def test_the_first_words_survive_any_markup(write, load, noise):
    for clean in (markdown_to_text, html_to_text):
        assert clean(f"Close it.\n\n{noise}").startswith("Close it.")
    mail = write("a.eml", f"From: a@b.example\nMessage-ID: <1@b>\n\nClose it.\n\n{noise}")
    assert load(mail).texts[0].startswith("Close it.")


DISCOURSE = {
    "id": 2,
    "post_number": 2,
    "cooked": "<p>a</p>",
    "reply_to_post_number": 1,
    "actions_summary": [],
}
RECORDS = [
    {
        "id": "a",
        "link_id": "t3_s",
        "parent_id": "t3_s",
        "body": "a",
        "author": "b",
        "created_utc": 1,
        "replies": "",
    },
    {"id": "s", "title": "a", "selftext": "a", "created_utc": 1, "num_comments": 1, "url": "a"},
    {
        "id": 1,
        "type": "story",
        "created_at_i": 1,
        "title": "a",
        "text": "a",
        "author": "b",
        "children": [],
    },
    {**DISCOURSE, "topic_id": 1, "username": "b", "post_type": 1},
    {
        "id": 1,
        "number": 1,
        "title": "a",
        "body": "a",
        "user": {"login": "b"},
        "comments": 1,
        "author_association": "",
    },
    {
        "id": "a",
        "root": "a",
        "user": "b",
        "reply-to": None,
        "text": "a",
        "timestamp": 1,
        "meta": {},
    },
    {
        "id": 1,
        "commentable_id": 1,
        "commentable_type": "a",
        "root_commentable_url": "a",
        "body": "a",
        "created_at": 1,
    },
    {"id": 1, "parentId": -1, "proposalId": 1, "userId": 1, "date": "a", "text": "a"},
    {"type": "message", "ts": "1.5", "user": "a", "text": "a", "thread_ts": "1.2", "files": []},
    {"id": 1, "channel_id": 1, "content": "a", "timestamp": 1, "author": {"username": "a"}}
    | {"type": 19, "message_reference": {}, "mentions": []},
    {"id": 1, "content": "a", "account": {"acct": "a"}, "in_reply_to_id": 2, "reblog": None},
    {"uri": "at://a", "record": {"text": "a"}, "author": {}, "replies": [], "parent": None},
    {"question_id": 1, "creation_date": 1, "owner": {}, "title": "a", "body": "a", "answers": []},
    {"id": "v", "title": "a", "extractor": "youtube", "description": "a", "comments": []},
    {"id": "a", "text": "a", "parent": "root", "author_is_uploader": False, "author": "a"},
    {"id": "a-1", "type": "comments", "attributes": {"docketId": "a", "comment": "a"}},
    {
        "comment_id": 1,
        "reply_to": None,
        "thread": 1,
        "user": "b",
        "date": 1,
        "title": "a",
        "body": "a",
    },
]


@pytest.mark.parametrize("record", RECORDS)
@seeded
@given(data=st.data())
def test_a_wrong_value_never_crashes_a_reader(write, load, record, data):
    changed = record | {data.draw(st.sampled_from(list(record))): data.draw(VALUES)}
    with warnings.catch_warnings(action="ignore"):
        result = load(write("a.jsonl", f"{json.dumps(record)}\n{json.dumps(changed)}"))
    assert result.receipt.posts or result.errors


FILES = {
    "a.csv": 'id,parent,date,text\n1,,2024-05-01,"Close it,\nnow."\n2,1,2024-05-02,賛成\n',
    "a.json": json.dumps(
        {"title": "a", "comments": [{"id": 1, "body": "a b", "replies": [{"body": "c"}]}]}
    ),
    "a.dat": "名無し<><>2024/05/01 09:00 ID:a<> 賛成 <>題\n"
    "名無し<><>2024/05/01 09:01<> &gt;&gt;1-2 <>\n",
    "a.mbox": "From a Wed May  1 09:00:00 2024\nFrom: =?utf-8?b?5L2P?= <a@b>\nDate: 1 May 2024\n"
    'Content-Type: multipart/mixed; boundary="x"\n\n--x\nContent-Type: text/plain; charset=utf-8\n'
    "Content-Transfer-Encoding: base64\n\nWWVz\n--x--\n",
}


@pytest.mark.parametrize("name", FILES)
@seeded
@given(start=st.integers(0, 200), size=st.integers(0, 200), noise=st.binary(max_size=3))
def test_a_damaged_file_is_accounted_for(write, load, name, start, size, noise):
    data = FILES[name].encode()
    with warnings.catch_warnings(action="ignore"):
        result = load(write(name, data[:start] + noise + data[start + size :]))
    assert result.receipt.files or result.errors
    assert result.receipt.posts == sum(not post.meta.get("placeholder") for post in result.posts)
