import json

import pytest

from scripts.corpora import kwdlc, treebanks
from scripts.experiments.coherence.runs import Budget, run_experiments
from scripts.experiments.coherence.tables import tables
from scripts.project import Project
from scripts.recipes.connectives import find_marked
from scripts.recipes.pretraining_data import PretrainingData
from spacy_argthread import Relation, ThreadError, read
from spacy_argthread.readers.treebanks.relation_pairs import detokenize
from spacy_argthread.training.discourse.coherence import Pretraining

from ..helpers import ROOT
from .samples import pairs, raw_text

HEADER = "doc\tunit1_txt\tunit2_txt\tdir\trel_type\torig_label\tlabel\n"


def units(thread):
    (post,) = thread.posts
    return [post.text[s.start : s.end] for s in post.sentences], post.sentences[1].relation


def pipe_row(n_columns, **cells):
    return "|".join(cells.get(f"c{i}", "") for i in range(n_columns)) + "\n"


def test_rels_are_detokenized_and_keep_two_levels(tmp_path):
    rows = [
        "d\tIt is n't <*> cheap ,\tso wait .\t1<2\texplicit\tcontingency.cause.result\tx",
        "d\tA .\tB .\t1<2\timplicit\tcmparison.contrast\tx",
        "d\tWhy ?\tNo reason .\t1<2\thypophora\thypophora\tx",
        "d\tA .\tB .\t1<2\timplicit\telaboration\tx",
        "d\t__ _\t___\t1<2\timplicit\texpansion\tx",
        "d\ttoo few",
    ]
    (tmp_path / "a.rels").write_text(HEADER + "\n".join(rows))
    errors = []
    assert list(map(units, read(tmp_path / "a.rels", on_error=errors.append))) == [
        (["It isn't cheap,", "so wait."], Relation("contingency", "contingency.cause")),
        (["A.", "B."], Relation("comparison", "comparison.contrast")),
        (["Why?", "No reason."], None),
    ]
    wanted = ["a.rels:5: unknown relation label 'elaboration'", "masked", "has 2 columns"]
    assert all(part in str(error) for part, error in zip(wanted, errors, strict=True))


def test_detokenizing():
    text = 'She said " we \'re gon na self\xa0- refer " ( at $ 5 , or 3 % ) .'
    assert detokenize(text) == 'She said "we\'re gonna self-refer" (at $5, or 3%).'


def test_pdtb_2_gives_the_papers_split(tmp_path):
    for section in (0, 2, 20, 22, 23):
        row = {"c0": "Implicit", "c1": f"{section:02}", "c2": "07", "c22": "20..30", "c32": "0..9"}
        texts = {"c11": "Contingency.Pragmatic cause.Justification", "c24": "Later", "c34": "First"}
        (tmp_path / f"wsj_{section:02}07.pipe").write_text(pipe_row(48, **row, **texts))
    splits = treebanks.implicit(treebanks.pdtb(tmp_path))
    documents = {part: [pair.meta["group"] for pair in own] for part, own in splits.items()}
    assert documents == {
        "train": ["wsj_0207", "wsj_2007"],
        "dev": ["wsj_0007"],
        "test": ["wsj_2207"],
    }
    relation = Relation("contingency", "contingency.pragmatic-cause")
    assert units(splits["dev"][0]) == (["First", "Later"], relation)


def test_standoff_pipes_take_their_text_and_connective_from_the_raw_file(tmp_path):
    for folder in ("gold", "raw"):
        (tmp_path / folder / "00").mkdir(parents=True)
    row = {"c0": "Explicit", "c1": "13..16", "c8": "Comparison", "c14": "0..12", "c20": "17..28"}
    (tmp_path / "gold/00/a").write_text(pipe_row(34, **row))
    with pytest.raises(ThreadError, match="holds only offsets"):
        list(read(tmp_path / "gold/00/a"))
    (tmp_path / "raw/00/a").write_text("It is cheap. But it is slow.")
    (thread,) = read(tmp_path / "gold/00/a")
    assert units(thread) == (["It is cheap.", "But it is slow."], Relation("comparison"))


def test_kwdlc_keeps_its_senses_and_never_trains_on_an_experts_document(tmp_path):
    (tmp_path / "disc").mkdir()
    clauses = "1 雨が降ったので、\n2 道を閉じた。\n3 明日は晴れる。\n"
    votes = "1-2 原因・理由(順方向)  条件(順方向):少数意見\n1-3 逆接・譲歩(順方向)\n"
    expert = f"# A-ID:a\n{clauses}{votes}"
    (tmp_path / "disc/disc_expert.txt").write_text(expert)
    crowd = f"# A-ID:a\n{clauses}\n# A-ID:b\n{clauses}2-3 談話関係なし:6  対比:4\n"
    (tmp_path / "disc/disc_crowdsourcing.txt").write_text(crowd)
    (scored,) = kwdlc.experts(tmp_path)
    relations = [s.relation for s in scored.to_thread().posts[0].sentences]
    assert relations == [None, Relation("contingency", "原因・理由"), None]
    assert scored.relation(0, 2) == Relation("comparison", "逆接")
    (other,) = (document for part in kwdlc.crowd(tmp_path).values() for document in part)
    assert other.id == "b" and other.relation(1, 2) is None


def test_only_true_connectives_mark_a_pair():
    first = "The plan is very cheap."
    seconds = [
        "However it takes ten whole years.",
        "So many of us drive there.",
        "Still water runs deep here.",
    ]
    (found,) = find_marked([first, second] for second in seconds)
    assert found.hidden() == (first, "It takes ten whole years.", "comparison.concession")


@pytest.mark.slow
def test_the_experiments_fill_every_cell_and_go_on_where_they_stopped(tmp_path, monkeypatch):
    data = PretrainingData(Project(ROOT, [], print))
    data.folder = tmp_path
    passages = [document.splitlines() for document in raw_text(30).split("\n\n")]
    monkeypatch.setattr(data, "passages", lambda name: iter(passages))
    splits = dict.fromkeys(("train", "dev", "test"), pairs()[:10])
    run_experiments(data, splits, Budget(1, 1, 2, 1, 1), tmp_path / "out")
    results = [json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()]
    assert len(results) == 5 * 2 + 2 * 4 and all(0 <= r["macro_f"] <= 1 for r in results)
    _, first, third = tables(tmp_path / "out").split("## ")
    assert first.count("| - ") == 1 and "(45.0)" in first and "| - " not in third
    monkeypatch.setattr(Pretraining, "run", None)
    run_experiments(data, dict.fromkeys(splits, ()), Budget(1, 1, 2, 1, 1), tmp_path / "out")
