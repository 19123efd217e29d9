"""The converters, on tiny files in each corpus's format."""

import json
import tarfile
from dataclasses import replace

import pytest

from scripts.corpora import (
    cdcp,
    chain_labels,
    cmv_chains,
    cmv_modes,
    model_labelled,
    stance,
)
from scripts.corpora.overlap import HeldOut
from scripts.corpora.sources import checksum
from scripts.project import Project
from spacy_argthread import ArgthreadError, Link, Post, Thread
from spacy_argthread.thread.verdicts import verdict
from spacy_argthread.training.folds import assign_folds, split

from ..helpers import gold_thread, labels

MARKED = """<thread ID="t1"><title><claim type="x">Close the road & the park.</claim></title>
<OP author="a">
<premise id="0" rel="support" ref="title">It is unsafe</premise>.
<claim id="1" rel="agreement" ref="title">Cars are loud.</claim>

Hello.
</OP>
<reply id="r1" author="b">
&gt; It is unsafe.

<premise id="2" rel="support" ref="3_4">Nobody was hurt.</premise>
<claim id="3" rel="rebuttal" ref="0">That is wrong,</claim>
<claim id="4" rel="agreement" ref="1">sadly.</claim>
</reply></thread>"""
ORIGINAL = """<thread ID="t1"><title>Close the road &amp; the park.</title><OP author="a">
It is unsafe.  Cars are loud. Hello.

_____

&gt; *Hello, users of CMV! A footer.*</OP></thread>"""


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="cp1252")
    return folder


def test_cmv_modes(tmp_path):
    files = {"v2.0/negative/1.xml": MARKED, "original/negative/1.xml": ORIGINAL}
    folder = put(tmp_path / "c", files | {"v2.0/positive/2.xml": MARKED.replace("t1", "reserved")})
    subset = tmp_path / "subset.json"
    subset.write_text(json.dumps({"sha256": "", "folds": {"t1": 3}}))
    with pytest.raises(ArgthreadError, match="not the version") as wrong:
        cmv_modes.convert(folder, subset)
    subset.write_text(json.dumps({"sha256": str(wrong.value).split()[-1], "folds": {"t1": 3}}))
    with tarfile.open(tmp_path / "c.tar", "w:gz") as archive:
        archive.add(folder, "upstream-name")

    (thread,) = cmv_modes.convert(tmp_path / "c.tar", subset)
    assert [thread] == cmv_modes.convert(folder, subset)
    assert thread.meta == {"group": "t1", "fold": 3}
    assert [post.text for post in thread.posts] == [
        "Close the road & the park.\n\nIt is unsafe.  Cars are loud. Hello.",
        "> It is unsafe.\n\nNobody was hurt. That is wrong, sadly.",
    ]
    assert labels(thread.to_dict()) == [
        ("claim", None),
        ("premise", ("t1", 0, "support")),
        ("claim", None),
        ("none", None),
        ("none", None),
        ("premise", ("r1", 2, "support")),
        ("claim", ("t1", 1, "attack")),
    ]
    assert cmv_modes.opening_posts(folder) == {"t1", "reserved"}


def test_cdcp_links_run_from_the_second_unit_to_the_first(tmp_path):
    def record(text, kinds, links):
        output = {"component_types": kinds, "argument_relations_and_types": links}
        return {"input": text, "output": json.dumps(output)}

    whole = record(
        "<AC1>Ban it.</AC1><AC2> It hurts.</AC2><AC3> Hi.</AC3>", ["value"] * 3, [[1, 2, "reason"]]
    )
    broken = record("<AC1>Open <AC2>x</AC2>", ["value"] * 2, [])
    (thread,) = cdcp.convert(put(tmp_path, {"CDCP_joint_train.json": json.dumps([whole, broken])}))
    found = [(s.role, s.link and s.link.sentence, s.no_link) for s in thread.posts[0].sentences]
    assert found == [("claim", None, True), ("premise", 0, False), (None, None, True)]


def test_chains_under_a_labelled_opening_post_are_left_out(tmp_path):
    def chain(group):
        post = {"name": "t1_a", "link_id": f"t3_{group}", "body": "&gt; Hi", "author_name": "u"}
        return json.dumps(post)

    put(tmp_path, {"1_ah_t1_a.json": chain("labelled"), "2_delta_t1_a.json": chain("free")})
    (thread,) = cmv_chains.convert(tmp_path, excluded={"labelled"})
    assert (thread.meta["group"], thread.posts[0].text) == ("free", "> Hi")


def test_a_hidden_quote_becomes_a_link():
    first = Post("Close it. The road is very unsafe.", id="a")
    reply = Post("Hello.\n> road is very unsafe\n\nIt is not. Look.", id="b", parent="a")
    (thread,) = cmv_chains.hide_quotes([Thread([first, reply]), Thread([first])])
    post = thread.posts[-1]
    found = [(post.text[s.start : s.end], s.link and s.link.sentence) for s in post.sentences]
    assert found == [("Hello.", None), ("It is not.", 1), ("Look.", None)] and ">" not in post.text


def test_stance_pairs_teach_the_verdict_of_the_whole_reply(tmp_path):
    rows = "quote_text,response_text,relation\nHi. Ban it.,I don’t. B.,0\nC.,Nope.,0\nD.,Hm.,1\n"
    nodes = [("1", "I", "Keep it."), ("2", "I", "Yes."), ("3", "RA", "")]
    graph = {
        "nodes": [dict(zip(("nodeID", "type", "text"), node, strict=True)) for node in nodes],
        "edges": [{"fromID": "2", "toID": "3"}, {"fromID": "3", "toID": "1"}],
    }
    put(
        tmp_path,
        {"SubReddit-A.csv": rows, "iac/format=aif,lang=en/nodeset1.json": json.dumps(graph)},
    )
    pairs = [*stance.subreddit_agreement(tmp_path), *stance.arguebase(tmp_path)]
    threads = stance.as_verdicts(pairs, "x")
    assert [(t.posts[0].text, t.posts[1].text, verdict(t.posts[1])) for t in threads] == [
        ("C.", "Nope.", "against"),
        ("D.", "Hm.", "neither"),
        ("Hi. Ban it.", "I don’t. B.", "against"),
        ("Keep it.", "Yes.", "for"),
    ]
    assert threads[0].meta["supervises"] == ["verdict"]
    proposals = stance.as_proposals(pairs, "x")
    assert [t.posts[1].sentences[0].role for t in proposals] == ["claim"] * 3


def test_threads_with_one_opening_post_share_a_fold():
    folds = assign_folds([gold_thread(topic) for topic in "aabcde"])
    assert folds[0] == folds[1] and sorted(folds[1:]) == [0, 1, 2, 3, 4]
    with pytest.raises(ArgthreadError, match="at least two"):
        split([gold_thread(), gold_thread()], 0)


def test_committed_labels_join_their_text_and_refuse_another(tmp_path):
    thread = gold_thread()
    thread.meta["group"] = "g"
    thread.posts[2].sentences[0].link = Link("road-b", 1, neutral=True)
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(chain_labels.strip_text([thread])))
    bare = Thread([replace(post, sentences=None) for post in thread.posts])
    assert "unsafe" not in path.read_text()
    assert chain_labels.join(path, [bare])[0].posts == thread.posts
    bare.posts[1].text += "!"
    with pytest.raises(ArgthreadError, match="lacks post road-b, or has another text"):
        chain_labels.join(path, [bare])


def test_a_null_label_in_the_model_labelled_files_means_no_side(tmp_path):
    data = gold_thread().to_dict()
    data["posts"][2]["sentences"][0]["link"]["label"] = None
    put(tmp_path, {"en.jsonl": json.dumps(data), "unlabelled/en-x.jsonl": '{"posts": []}'})
    (thread,) = model_labelled.convert(tmp_path, "en")
    assert [s.link.neutral for s in thread.posts[2].sentences] == [True, False]
    assert len(model_labelled.unlabelled(tmp_path, "en")) == 1


def test_a_post_that_is_scored_is_dropped_with_its_replies():
    words = "one two three four five six seven eight nine ten"
    posts = [Post("Top.", id="a"), Post(f"So: {words.upper()}!", id="b", parent="a")]
    posts += [Post("Yes.", id="c", parent="b"), Post(words[4:], id="d", parent="a")]
    held_out = HeldOut([Thread([Post(words)])])
    (kept,) = held_out.remove_from([Thread(posts), Thread([Post(words)])])
    assert [post.id for post in kept.posts] == ["a", "d"]


def test_a_corpus_that_differs_from_its_checksum_is_named(tmp_path):
    source = put(tmp_path / "assets/mine", {"a.csv": "1", "unused.txt": "x"})
    listed = {"mine": {"files": r"\w\.csv", "sha256": checksum(source, r"\w\.csv")}}
    put(tmp_path, {"corpus/checksums.json": json.dumps({"corpora": listed})})
    said = []
    for change in ({"unused.txt": "y"}, {"a.csv": "2"}):
        put(source, change)
        assert Project(tmp_path, [tmp_path / "assets"], said.append).find("mine") == source
    assert len(said) == 1 and "mine does not have the checksum" in said[0]
