import json
import re

import networkx as nx
import pytest

from spacy_argthread import ThreadWarning, read
from spacy_argthread.cli import tree
from spacy_argthread.cli.outputs import Outputs

from ..export.samples import analysed, post
from .sheets import edited, read_csv
from .test_rerun import rerun

UNKNOWN, NEUTRAL, ATTACK = (None, False), (None, True), ("attack", False)


def market():
    """Rows 3 to 5 are replies: with no known side, with neither side, and against."""
    posts = [
        post("a", None, "resident_1", ("Hold a market.", "claim")),
        post("b", "a", "resident_2", ("On which day?", "claim", "a", 0, None)),
        post("c", "a", None, ("There was one in 1990.", "claim", "a", 0, None)),
        post("d", "a", "resident_2", ("No.", "claim", "a", 0, "attack")),
    ]
    posts[2]["sentences"][0]["link"]["neutral"] = True
    return analysed(*posts)


def sides(thread):
    links = [post.sentences[0].link for post in thread.posts[1:]]
    assert {(link.post, link.sentence) for link in links} == {("a", 0)}
    return [(link.label, link.neutral) for link in links]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx", "brat", "convokit", "spacy"])
def test_unknown_and_neutral_come_back_apart(tmp_path, ending):
    Outputs(path := tmp_path / f"out.{ending}").write([market()])
    assert list(map(sides, read(path))) == [[UNKNOWN, NEUTRAL, ATTACK]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_corrector_says_neither(tmp_path, name):
    changes = {3: {"stance": "Neither"}, 4: {"stance": "support"}, 5: {"stance": "中立"}}
    path = edited(tmp_path / name, [market()], changes)
    thread, messages = rerun(path, market())
    [gold] = read(path)
    assert sides(thread) == sides(gold) == [NEUTRAL, ("support", False), NEUTRAL]
    assert messages == []
    Outputs(tmp_path / "next.csv").write([thread])
    stances = [row["stance"] for row in read_csv(tmp_path / "next.csv")]
    assert stances == ["", "neither", "support", "neither"]
    assert rerun(tmp_path / "next.csv", market()) == (thread, [])


def test_an_empty_stance_stays_unknown(tmp_path):
    path = edited(tmp_path / "a.csv", [market()], {3: {"corrected": "yes"}, 5: {"stance": ""}})
    assert list(map(sides, read(path))) == [[UNKNOWN, NEUTRAL, UNKNOWN]]


def test_neither_in_brat(tmp_path):
    Outputs(tmp_path / "a.brat").write([market()])
    ann = tmp_path / "a.brat/00001-t.ann"
    ann.write_text(ann.read_text().replace("attacks", "neither"))
    assert list(map(sides, read(ann.parent))) == [[UNKNOWN, NEUTRAL, NEUTRAL]]
    assert "\nneither\t" in (ann.parent / "annotation.conf").read_text()


def test_graphml(tmp_path):
    Outputs(tmp_path / "a.graphml").write([market()])
    edges = nx.read_graphml(tmp_path / "a.graphml").edges(data=True)
    found = [(data.get("label"), data.get("neutral", False)) for *_, data in edges]
    assert found == [UNKNOWN, NEUTRAL, ATTACK]


def test_aif(capsys):
    with pytest.warns(ThreadWarning, match="neither support nor attack: 2"):
        Outputs(to="aif").write([market()])
    graph = json.loads(capsys.readouterr().out)
    assert [node["type"] for node in graph["nodes"]] == ["I", "I", "I", "I", "CA"]
    assert graph["schemefulfillments"] == [{"nodeID": "5", "schemeID": "71"}]
    about = [node["argthread"] for node in graph["nodes"][:4]]
    assert about[2]["answers"] == {"nodeID": "1", "score": 0.6, "neutral": True}
    names = {each["participantID"]: each["firstname"] for each in graph["participants"]}
    authors = [post.author for post in market().posts]
    assert [names.get(data["participantID"]) for data in about] == authors


def test_argdown(capsys):
    with pytest.warns(ThreadWarning, match="neither support nor attack: 2"):
        Outputs(to="argdown").write([market()])
    out = capsys.readouterr().out
    assert re.findall(r"<[+-] \[S\d\]", out) == ["<- [S4]"]
    assert re.findall(r'^\[(S\d)\].*"answers": "S1"', out, re.MULTILINE) == ["S2", "S3"]


def test_the_tree(capsys):
    tree.show([market()])
    notes = re.findall("→ .*", capsys.readouterr().out)
    assert notes == ["→ answers 1 (60%), no side"] * 2 + ["→ attacks 1 (60%)"]
