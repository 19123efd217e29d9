from pathlib import Path

import pytest
from hypothesis import given, settings

from spacy_argthread import Post, Thread, ThreadError, ThreadWarning, read
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.gold.brat import is_brat, read_brat
from spacy_argthread.sheet.loading import is_sheet_header
from spacy_argthread.sheet.threads import read_sheet

from ..export.samples import TEXTS, analysed, as_gold, chain, graphs, hostile, labels, post, road
from .sheets import edited, read_csv, write_csv
from .test_rerun import CHANGED, CHANGES, CLOSE, HURT, KEEP, THANKS, UNSAFE, as_excel_saves

FIXTURES = Path(__file__).parent / "fixtures"
READERS = {"csv": read_sheet, "xlsx": read_sheet, "brat": read_brat}

pytestmark = pytest.mark.filterwarnings("error::spacy_argthread.ThreadWarning")


def prefilled(thread):
    gold = as_gold(thread)
    gold.extra["prefilled"] = True
    return gold


@pytest.mark.parametrize("name", READERS)
def test_whole_threads_come_back(tmp_path, name):
    long = analysed(post("a", None, None, ("word  😀_x" * 12_000, "claim")))
    replies_first = analysed(*reversed(road().to_dict()["posts"]), id=None)
    threads = [road(), road(), hostile(), long, replies_first, chain(1100)]
    Outputs(tmp_path / "out", name).write(threads)
    assert list(READERS[name](tmp_path / "out")) == list(map(prefilled, threads))


@pytest.mark.parametrize("name", ["csv", "brat"])
@settings(derandomize=True, deadline=None, max_examples=25)
@given(graphs(texts=TEXTS.filter(lambda text: not text.startswith(">"))))
def test_any_text_comes_back(tmp_path_factory, name, thread):
    path = tmp_path_factory.getbasetemp() / f"any.{name}"
    Outputs(path).write([thread])
    assert list(READERS[name](path)) == [prefilled(thread)]


@pytest.mark.parametrize("name", ["sheet_v1.csv", "sheet_v1.xlsx", "brat_v1"])
def test_version_1_keeps_opening(name):
    [thread] = read(FIXTURES / name)
    assert labels(thread) == labels(road()) | CHANGED
    assert [(p.id, p.parent, p.author, p.text, p.meta) for p in thread.posts] == [
        (p.id, p.parent, p.author, p.text, p.meta) for p in road().posts
    ]


def test_the_header_is_recognised():
    assert is_sheet_header(read_csv(FIXTURES / "sheet_v1.csv")[0])
    assert not is_sheet_header(["row", "text", "role", None])


def test_text_that_an_encoding_lost_comes_back(tmp_path):
    path = edited(tmp_path / "a.csv", [road()], CHANGES)
    write_csv(path, as_excel_saves(read_csv(path)), encoding="cp1252", delimiter=";")
    [thread] = read_sheet(path)
    assert (thread.id, labels(thread)) == ("0042", labels(road()) | CHANGED)


def test_deleted_rows_are_left_out(tmp_path):
    with pytest.warns(ThreadWarning, match="only 8 of its 9 rows"):
        [thread] = read_sheet(edited(tmp_path / "a.csv", [road()], {3: None}))
    assert thread.posts[0].text == f"{CLOSE} {HURT} {THANKS}"
    hurt = thread.posts[0].sentences[1]
    assert (hurt.role, hurt.link, hurt.no_link) == ("premise", None, False)


def test_a_rejected_label_is_not_gold(tmp_path):
    path = edited(tmp_path / "a.csv", [road()], {4: {"role": "clam"}, 7: {"links_to": 10}})
    with pytest.warns(ThreadWarning) as caught:
        [thread] = read_sheet(path)
    assert [str(w.message).split(", ")[1][:5] for w in caught] == ["row 4", "row 7"]
    assert labels(thread) == labels(road()) | {HURT: (None,), KEEP: ("claim",)}
    assert not thread.posts[1].sentences[1].no_link


def test_raw_threads_can_be_labelled_from_scratch(tmp_path):
    raw = Thread([Post(f"{CLOSE} {UNSAFE} {THANKS}")])
    changes = {2: {"role": "claim"}, 3: {"role": "premise", "links_to": 2, "stance": "support"}}
    [thread] = read_sheet(edited(tmp_path / "a.csv", [raw], changes))
    assert list(labels(thread).values()) == [("claim",), ("premise", "support", CLOSE), (None,)]


@pytest.fixture
def ann(tmp_path):
    Outputs(tmp_path / "out", "brat").write([road()])
    return tmp_path / "out" / "00001-0042.ann"


def span(ann, id, kind, words):
    start = ann.with_suffix(".txt").read_text("utf-8").index(words)
    return f"{id}\t{kind} {start} {start + len(words)}\t{words}\n"


def test_brat_spans_are_moved_to_sentences(ann):
    lines = [
        "R1\tAttacks Arg1:T2 Arg2:T1\n",
        span(ann, "T1", "Claim", "the road. I"),
        span(ann, "T2", "Premise", "ren were hurt. Thanks for reading"),
        "#1\tAnnotatorNotes T1\tfine\n",
    ]
    ann.write_text("".join(lines), "utf-8", newline="\r\n")
    [thread] = read_brat(ann)
    assert {text: found for text, found in labels(thread).items() if found != ("none",)} == {
        CLOSE: ("claim",),
        HURT: ("premise",),
        THANKS: ("premise", "attack", CLOSE),
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nonsense", "is not a brat annotation"),
        ("T9\tClaim 0 5\t[argt", "marks no sentence"),
        ("R9\tsupports Arg1:T1 Arg2:T99", "missing or unusable"),
        ("R9\trebuts Arg1:T1 Arg2:T2", "must be supports or attacks"),
        ("R9\tsupports Arg1:T1 Arg2:T2", "only a premise can link within"),
        ("R9\tsupports Arg1:T2 Arg2:T1", "a sentence has one link"),
    ],
)
def test_an_unusable_brat_line_is_named(ann, line, message):
    ann.write_text(ann.read_text("utf-8") + line, "utf-8")
    with pytest.warns(ThreadWarning, match=f"ann:11: .*{message}"):
        [thread] = read_brat(ann.parent)
    assert labels(thread) == labels(road())


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".txt", b"[argthread] other", "was changed after the export"),
        (".txt", None, "txt is missing"),
        (".argthread", None, "which holds its posts, is missing"),
        (".argthread", b"[", "is damaged"),
        (".argthread", b'{"version": 2}', "version 2"),
        (".ann", b"\xff", "not UTF-8"),
    ],
)
def test_an_unusable_brat_document_is_refused(ann, suffix, content, message):
    file = ann.with_suffix(suffix)
    file.write_bytes(content) if content else file.unlink()
    with pytest.raises(ThreadError, match=message):
        list(read_brat(ann.parent))
    refused = []
    assert list(read_brat(ann.parent, on_error=refused.append)) == []
    assert [error.source for error in refused] == [str(ann)]


def test_brat_files_from_elsewhere_are_single_posts(tmp_path):
    ann = tmp_path / "essay.ann"
    ann.with_suffix(".txt").write_text(f"{CLOSE} {UNSAFE}")
    assert not is_brat(tmp_path)
    spans = span(ann, "T1", "MajorClaim", "Close the road") + span(ann, "T2", "Premise", "unsafe")
    ann.write_text(spans + "R1\tsupports Arg1:T2 Arg2:T1\t\n")
    [thread] = read_brat(tmp_path)
    assert (thread.id, list(labels(thread).values())) == (
        "essay",
        [("claim",), ("premise", "support", CLOSE)],
    )
