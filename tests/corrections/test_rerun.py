import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread import ArgthreadError, Thread
from spacy_argthread.cli.edits import Edits
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.sheet.corrections import Corrections

from ..export.samples import analysed, graphs, labels, post, road
from .sheets import edited, read_csv, write_csv

CLOSE, UNSAFE, HURT, THANKS = list(labels(road()))[:4]
KEEP, CAFE, ROAD = list(labels(road()))[5:]
CHANGES = {
    4: {"links_to": 2},
    5: {"role": "claim"},
    8: {"stance": "attack"},
    10: {"links_to": 3, "stance": "support"},
}
CHANGED = {
    HURT: ("premise", "support", CLOSE),
    THANKS: ("claim",),
    CAFE: ("premise", "attack", KEEP),
    ROAD: ("claim", "support", UNSAFE),
}


def rerun(path, *threads):
    messages = []
    corrected = list(Corrections(path, messages.append).apply(threads))
    return *corrected, [message.removeprefix(f"{path}, ") for message in messages]


def with_opening(*sentences):
    """The road thread as another model, or an edit to its first post, would have it."""
    data = road().to_dict()
    data["posts"][0] = post("007", None, "resident_1", *sentences)
    return Thread.from_dict(data)


@pytest.fixture
def sheet(tmp_path):
    return lambda changes, *threads: edited(tmp_path / "a.csv", threads or [road()], changes)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_edits_are_applied_and_marked(tmp_path, name):
    given = road()
    thread, messages = rerun(edited(tmp_path / name, [road()], CHANGES), given)
    assert (labels(thread), messages) == (labels(road()) | CHANGED, [])
    assert given == road()
    kept, _, relinked, recast = thread.posts[0].sentences
    assert (kept.score, kept.extra) == (0.75, {})
    assert (relinked.score, relinked.link.score, relinked.extra["corrected"]) == (None, None, True)
    assert (recast.score, recast.extra) == (None, {"corrected": True})


def as_excel_saves(rows):
    for row in rows:
        for column in ("post", "parent", "thread"):
            row[column] = {"007": "7", "0042": "42", "3-4": "04-Mar"}.get(row[column], "1,23E+18")
        row["row"] += ",0"
        row["links_to"] += ".0" if row["links_to"] else ""
        row["role"] = f" {row['role'].title()} "
    rows.sort(key=lambda row: row["text"])
    return [{"Notes": "x"} | {key.upper(): row[key] for key in reversed(row)} for row in rows]


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("cp1252", ";"), ("cp932", ","), ("utf-16", "\t")]
)
def test_the_sheet_survives_excel(sheet, encoding, delimiter):
    path = sheet(CHANGES)
    write_csv(path, as_excel_saves(read_csv(path)), encoding=encoding, delimiter=delimiter)
    thread, messages = rerun(path, road())
    assert (labels(thread), messages) == (labels(road()) | CHANGED, [])


def test_unchanged_rows_may_be_deleted(sheet):
    thread, messages = rerun(sheet(dict.fromkeys(range(2, 11)) | CHANGES), road())
    assert (labels(thread), messages) == (labels(road()) | CHANGED, [])


def test_replacing_a_word_all_over_the_sheet(sheet):
    path = sheet({})
    path.write_bytes(path.read_bytes().replace(b"attack", b"support"))
    thread, messages = rerun(path, road())
    assert (labels(thread)[KEEP], messages) == (("claim", "support", CLOSE), [])


def test_a_newer_model_decides_what_was_not_changed(sheet):
    newer = with_opening(
        (CLOSE, "claim"), (UNSAFE, "claim"), (HURT, "none"), (THANKS, "premise", "007", 1, "attack")
    )
    thread, _ = rerun(sheet({5: {"role": "premise"}}), newer)
    assert labels(thread) == labels(newer)
    assert thread.posts[0].sentences[3].link.score == 0.6


def test_a_confirmed_row_overrides_a_newer_model(sheet):
    newer = with_opening((CLOSE, "claim"), (UNSAFE, "none"), (HURT, "claim"), (THANKS, "claim"))
    thread, _ = rerun(sheet({4: {"corrected": "yes"}}), newer)
    expected = {HURT: ("premise", "support", UNSAFE), UNSAFE: ("premise",)}
    assert labels(thread) == labels(newer) | expected


def test_a_new_export_carries_the_corrections(sheet, tmp_path):
    thread, _ = rerun(sheet(CHANGES), road())
    outputs = Outputs(tmp_path / "next.csv")
    outputs.write([thread])
    marks = {row["row"]: row["corrected"] for row in read_csv(outputs.output) if row["corrected"]}
    assert marks == {"4": "yes", "5": "role", "8": "yes", "10": "yes"}
    assert rerun(outputs.output, road()) == (thread, [])
    outputs.check()  # nobody has edited it, so the next rerun may replace it


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({3: {"role": "claim"}}, {UNSAFE: ("claim",)}),
        ({3: {"role": "none"}}, {UNSAFE: ("none",), HURT: ("premise",)}),
        ({7: {"role": "根拠"}}, {KEEP: ("premise",)}),
        ({3: {"links_to": ""}}, {UNSAFE: ("premise",)}),
        ({3: {"links_to": "４"}}, {UNSAFE: ("premise", "support", HURT), HURT: ("premise",)}),
    ],
)
def test_other_links_give_way(sheet, changes, expected):
    thread, messages = rerun(sheet(changes), road())
    assert (labels(thread), messages) == (labels(road()) | expected, [])


@pytest.mark.parametrize(
    ("row", "cells", "message"),
    [
        (3, {"role": "clam"}, "role must be claim, premise or none, not 'clam'"),
        (3, {"role": ""}, "role must be claim, premise or none, not empty"),
        (3, {"stance": "maybe"}, "stance must be support or attack"),
        (3, {"links_to": "2, 4"}, "links_to must be one row number"),
        (3, {"links_to": 99}, "not in the same thread"),
        (3, {"links_to": 3}, "cannot link to itself"),
        (3, {"links_to": 5}, "must point to a claim or a premise"),
        (2, {"links_to": 3}, "only a premise can link within"),
        (2, {"stance": "attack"}, "no row in links_to"),
        (8, {"links_to": 2}, "only a claim can link to another post"),
        (8, {"links_to": 6}, "links to quoted text"),
        (10, {"links_to": 7}, "only to the post that it replies to"),
        (10, {"links_to": 9}, "that post was not analysed"),
        (6, {"role": "claim"}, "quoted text and code"),
        (9, {"role": "claim"}, "was not analysed"),
        (3, {"argthread_record_v1": "{}"}, "missing or changed"),
    ],
)
def test_an_edit_that_cannot_hold_is_named(sheet, row, cells, message):
    thread, [said] = rerun(sheet({row: cells}), road())
    assert thread == road()
    assert said.startswith(f"row {row}: ") and message in said


def test_a_role_holds_though_its_link_cannot(sheet):
    thread, [said] = rerun(sheet({5: {"role": "premise", "links_to": 7}}), road())
    assert labels(thread)[THANKS] == ("premise",)
    assert said.endswith("Only its role was applied")


def test_a_circle_of_edits_is_named(sheet):
    thread, [said] = rerun(sheet({3: {"links_to": 4}, 4: {"stance": "attack"}}), road())
    assert said.startswith("row 4: its link would close a circle")
    assert (labels(thread)[UNSAFE], labels(thread)[HURT]) == (
        ("premise", "support", HURT),
        ("premise",),
    )


def test_sorting_only_some_columns_is_caught(sheet):
    path = sheet({})
    rows = read_csv(path)
    name = "argthread_record_v1"
    rows[0][name], rows[1][name] = rows[1][name], rows[0][name]
    thread, messages = rerun(write_csv(path, rows), road())
    assert thread == road()
    assert [m[:35] for m in messages] == [
        "row 2: it has the record of row 3. ",
        "row 3: it has the record of row 2. ",
    ]


def test_a_copied_row_must_agree_with_itself(sheet):
    path = sheet({5: {"role": "claim"}})
    rows = read_csv(path)
    assert rerun(write_csv(path, rows + rows), road())[1] == []
    thread, [said] = rerun(write_csv(path, [*rows, rows[3] | {"role": "premise"}]), road())
    assert thread == road() and "twice" in said


def test_rows_follow_their_text_and_are_named_when_it_is_gone(sheet):
    changed = with_opening(("Shut it.", "claim"), (UNSAFE, "none"), ("PS.", "none"), (HURT, "none"))
    thread, messages = rerun(
        sheet(CHANGES | {4: {"role": "claim"}, 3: {"stance": "attack"}}), changed
    )
    assert labels(thread)[HURT] == ("claim",)
    assert messages == [
        "row 3: it links to row 2, but 'Close the road.' is no longer a sentence of post '007'",
        "row 5: 'Thanks for reading.' is no longer a sentence of post '007'",
    ]


def test_absent_posts_and_threads_are_named(sheet):
    path = sheet({10: {"role": "none"}})
    shorter = Thread(road().posts[:2], id="0042")
    assert rerun(path, shorter)[1] == ["row 10: its post '1e5' is no longer in the thread"]
    other = analysed(post("007", None, None, ("Plant trees.", "claim")), id="other")
    assert rerun(path, other)[1] == ["row 10: its thread '0042' is not in the input"]


def test_threads_are_told_by_content_where_ids_fail(sheet):
    first, second = (
        analysed(post("1", None, None, ("I agree.", "claim"), (text, "none"))) for text in "AB"
    )
    path = sheet({4: {"role": "none"}}, first, second)
    *threads, messages = rerun(path, first, second)
    assert ([labels(t)["I agree."] for t in threads], messages) == ([("claim",), ("none",)], [])
    second.id = "renamed"
    assert labels(rerun(path, second)[0])["I agree."] == ("none",)


@pytest.mark.parametrize("in_sheet", [False, True])
@pytest.mark.parametrize("in_rerun", [False, True])
def test_with_pseudonyms(sheet, capsys, in_sheet, in_rerun):
    path = sheet({7: {"stance": "support"}}, *Edits(pseudonymize=in_sheet).apply([road()]))
    newcomer = analysed(post("1", None, "resident_9", ("Hello.", "none")))
    _, thread = Edits([path], in_rerun).apply([newcomer, road()])
    text = "Keep it open, @person_2." if in_rerun else KEEP
    assert labels(thread)[text] == ("claim", "support", CLOSE)
    assert [
        line for line in capsys.readouterr().err.splitlines() if "pseudonyms: " not in line
    ] == ["corrections: 1 of 1 applied"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("argthread_record_v1", "notes", "is not a sheet that argthread exported"),
        ("argthread_record_v1", "argthread_record_v2", "has sheet version 2"),
        ("links_to", "link", "has lost its column links_to"),
        ("relation", "Role", "two columns named role"),
    ],
)
def test_an_unusable_sheet_is_refused_before_any_thread_is_read(sheet, old, new, message):
    path = sheet({})
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    with pytest.raises(ArgthreadError, match=f"a.csv: .*{message}"):
        Edits([path]).apply(iter(pytest.fail, None))


@pytest.mark.parametrize(
    ("name", "message"), [("absent.csv", "does not exist"), (".", "not a file")]
)
def test_the_sheet_must_be_a_file(tmp_path, name, message):
    with pytest.raises(ArgthreadError, match=message):
        Edits([tmp_path / name]).apply([])


CELLS = st.fixed_dictionaries(
    {},
    optional={
        "role": st.sampled_from(["claim", "premise", "none"]),
        "links_to": st.integers(2, 13) | st.just(""),
        "stance": st.just("attack"),
        "corrected": st.just("yes"),
    },
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(graphs(), graphs(), st.dictionaries(st.integers(2, 13), CELLS))
def test_the_graph_stays_valid(tmp_path_factory, exported, newer, changes):
    path = edited(tmp_path_factory.getbasetemp() / "valid.csv", [exported], changes)
    thread, _ = rerun(path, newer)
    posts = {p.id: p for p in thread.posts}
    ancestors = {"0": "", "1": "0", "2": "01", "3": "0"}
    for p in thread.posts:
        for sentence in p.sentences:
            for _ in range(len(p.sentences)):
                if not sentence.link or sentence.link.post != p.id:
                    break
                assert sentence.role == "premise"
                sentence = p.sentences[sentence.link.sentence]
                assert sentence.role != "none"
            else:
                pytest.fail("a cycle")
            if sentence.link:
                assert sentence.role == "claim"
                assert posts[sentence.link.post].id in ancestors[p.id]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(graphs(), graphs())
def test_any_valid_graph_can_be_typed_in(tmp_path_factory, exported, wanted):
    path = tmp_path_factory.getbasetemp() / "typed.csv"
    rows = read_csv(edited(path, [wanted], {}))
    changes = {int(r["row"]): {c: r[c] for c in ("role", "links_to", "stance")} for r in rows}
    thread, messages = rerun(edited(path, [exported], changes), exported)
    assert (labels(thread), messages) == (labels(wanted), [])
