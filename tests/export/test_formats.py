import csv
import json
import re

import networkx as nx
import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin

import spacy_argthread
from spacy_argthread import ArgthreadError, Post, Thread, ThreadWarning
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.doc import make_labelled_doc, to_thread
from spacy_argthread.export import to_networkx
from spacy_argthread.export.formats import FORMATS

from .samples import HOSTILE, MODEL, analysed, hostile, post, road

TEXT_FORMATS = [name for name, format in FORMATS.items() if format.kind == "text"]


def export(path, *threads):
    Outputs(path).write(threads)
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_json_and_jsonl_lose_nothing(tmp_path):
    threads = [road(), hostile()]
    lines = export(tmp_path / "a.jsonl", *threads).read_text("utf-8").splitlines()
    assert [Thread.from_dict(json.loads(line)) for line in lines] == threads
    listed = json.loads(export(tmp_path / "a.json", *threads).read_bytes())
    assert [Thread.from_dict(data) for data in listed] == threads


def test_docbin_holds_the_threads(tmp_path):
    path = export(tmp_path / "a.spacy", road(), hostile())
    docs = list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))
    assert [to_thread(doc) for doc in docs] == [road(), hostile()]
    assert next(docs[0].sents)._.role == "claim"


def test_sheet_has_a_row_for_each_sentence(tmp_path):
    rows = csv_rows(export(tmp_path / "a.csv", road()))
    assert [row["row"] for row in rows] == [str(n) for n in range(2, 11)]
    assert [row["kind"] for row in rows][4:8] == ["quote", "", "", "not analysed"]
    assert rows[0]["meta.district"] == "North"
    expected = {
        "text": "Keep it open, @resident_1.",
        "role": "claim",
        "links_to": "2",
        "stance": "attack",
        "target_text": "Close the road.",
        "role_score": "0.75",
        "link_score": "0.6",
        "parent": "007",
        "model": MODEL["name"],
        "model_version": "9.8.7",
    }
    assert {key: rows[5][key] for key in expected} == expected


def test_no_csv_cell_is_a_formula(tmp_path):
    rows = csv_rows(export(tmp_path / "a.csv", hostile()))
    assert [row["text"] for row in rows[:5]] == ["'" + text for text in HOSTILE[:5]]
    cells = [cell for row in rows for pair in row.items() for cell in pair]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@＝]", cell)]


def test_xlsx_stores_text_as_text(tmp_path):
    page = openpyxl.load_workbook(export(tmp_path / "a.xlsx", hostile())).active
    assert [cell.value for cell in page["D"]][1:8] == HOSTILE[:7]
    assert all(cell.quotePrefix for cell in page["D"][1:6])
    assert {cell.data_type for row in page.rows for cell in row} == {"s", "n"}
    lists = {str(rule.sqref): rule.formula1 for rule in page.data_validations.dataValidation}
    assert lists["E2:E14"] == '"claim,premise,none"'


def test_networkx_loads_graphml(tmp_path):
    graph = nx.read_graphml(export(tmp_path / "a.graphml", road(), hostile()))
    assert (len(graph), graph.size()) == (8 + len(HOSTILE), 4 + len(HOSTILE) - 1)
    assert graph.graph["model_version"] == "9.8.7"
    assert graph.nodes["0042/007/1"] == to_networkx(road()).nodes["0042/007/1"]
    edge = graph.edges["0042/1234567890123456789/1", "0042/007/0"]
    assert edge == {"label": "attack", "score": 0.6, "kind": "inter"}
    texts = [text for _, text in graph.nodes(data="text")]
    assert {HOSTILE[6], HOSTILE[10], "␛[31mred␛[0m \ufffd2J ␀␇"} <= set(texts)


def test_to_networkx_takes_every_form():
    doc = make_labelled_doc(spacy.blank("en"), road())
    expected = spacy_argthread.to_networkx(road())
    assert expected.nodes["0042/007/1"]["text"] == "It is unsafe."
    for given in (doc, road().to_dict(), [doc], iter([road()])):
        assert nx.utils.graphs_equal(to_networkx(given), expected)


def test_to_networkx_keeps_threads_with_one_id_apart():
    graph = to_networkx([road(), road()])
    assert len(graph) == 16
    assert ("0042~2/007/1", "0042~2/007/0") in graph.edges


@pytest.mark.parametrize("given", ["text", [{"text": "a post"}], 3])
def test_to_networkx_refuses_what_is_no_thread(given):
    with pytest.raises(ArgthreadError, match="takes a Doc"):
        to_networkx(given)


def test_brat_offsets_slice_the_text(tmp_path):
    folder = export(tmp_path / "a.brat", road(), hostile())
    n_spans = 0
    for path in folder.glob("*.ann"):
        text = path.with_suffix(".txt").read_text("utf-8")
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("T"):
                _, span, words = line.split("\t")
                _, start, end = span.split()
                assert text[int(start) : int(end)] == words
                n_spans += 1
    assert n_spans == 6 + len(HOSTILE)


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_stdout_has_the_model_and_no_control_code(name, capsys):
    Outputs(to=name).write([hostile()])
    out = capsys.readouterr().out
    assert MODEL["name"] in out and "9.8.7" in out
    assert not re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", out)


@pytest.mark.parametrize("name", ["aif", "argdown"])
def test_maps_warn_of_what_they_lack(name):
    unlabelled = analysed(post("a", None, None, ("A.", "claim"), ("B.", "premise", "a", 0)))
    with pytest.warns(ThreadWarning, match="neither support nor attack: 1"):
        Outputs(to=name).write([unlabelled])
    with pytest.warns(ThreadWarning, match="Were they analysed"):
        Outputs(to=name).write([Thread([Post("Raw.")])])


def test_argdown_keeps_a_cycle_in_given_labels(capsys):
    circle = [("A.", "premise", "a", 1, "support"), ("B.", "premise", "a", 0, "attack")]
    Outputs(to="argdown").write([analysed(post("a", None, None, *circle))])
    assert re.findall(r"(<[+-] )?\[(S\d)\]", capsys.readouterr().out) == [
        ("", "S1"),
        ("<- ", "S2"),
        ("<+ ", "S1"),
    ]
