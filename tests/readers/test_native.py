import json

import pytest

from spacy_argthread import ArgthreadError, ThreadError, ThreadWarning, read

THREAD = {
    "version": 1,
    "id": "t",
    "meta": {"ward": 4},
    "batch": [1, 2],
    "posts": [
        {
            **{"id": "b", "parent": "a", "author": None, "time": "last week", "meta": {}},
            **{"likes": 10**25, "text": "  &gt; **No**\r\nno \ud83d ", "sentences": []},
        },
        {
            **{"id": "a", "parent": None, "author": "resident_1", "time": 5, "meta": {"x": None}},
            **{"text": "[deleted] é", "sentences": [{"start": 0, "end": 3, "role": "claim"}]},
        },
    ],
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps(THREAD)),
        ("a.json", json.dumps(THREAD, indent=2)),
        ("a.json", json.dumps([THREAD])),
        ("a.jsonl", json.dumps(THREAD, indent=2)),
        ("a.txt", "\ufeff" + json.dumps(THREAD) + "\r\n\r\n"),
    ],
)
def test_a_thread_comes_through_exactly(write, name, content):
    assert [thread.to_dict() for thread in read(write(name, content))] == [THREAD]


def test_threads_with_no_id_are_named_by_file_and_line(write, load):
    lines = write("a.jsonl", '{"posts": []}\n\n{"posts": [{"text": ""}]}\n')
    one_line = write("b.json", '[{"posts": []}, {"posts": []}]')
    assert [t.id for t in load(lines, one_line).threads] == ["a:1", "a:3", "b:1", "b:1.2"]


def test_files_of_one_name_give_different_ids(write, load):
    threads = load(write("x/a.txt", "One."), write("y/a.txt", "Two.")).threads
    assert len({thread.id for thread in threads}) == 2


def test_each_list_of_posts_is_a_thread(write, load):
    posts = [{"id": 1, "text": " a "}, {"id": 2, "parent": 1, "text": "b"}]
    assert load(write("a.json", posts)).texts == [" a ", "b"]
    assert len(load(write("b.jsonl", posts)).threads) == 1
    assert len(load(write("c.jsonl", [posts, posts])).threads) == 2
    assert len(load(write("d.json", [posts, posts])).threads) == 2


@pytest.mark.parametrize(
    ("posts", "message"),
    [
        ([{"id": "p", "text": ""}] * 2, "post 'p': duplicate id"),
        ([{"id": "p", "parent": "p", "text": ""}], "post 'p': its parents form a cycle"),
        ([{"id": "p", "text": 3}], "post 'p': text must be a string"),
    ],
)
def test_a_bad_thread_is_refused_alone(write, load, posts, message):
    path = write("a.jsonl", [{"id": "bad", "posts": posts}, {"id": "good", "posts": []}])
    result = load(path)
    assert [thread.id for thread in result.threads] == ["good"]
    (error,) = result.errors
    assert error.startswith(f"{path}:1, thread 'bad', {message}")
    with pytest.raises(ThreadError, match=message):
        list(read(path))


@pytest.mark.parametrize("bad", [b'{"posts": [', b"oops", b'{"posts": [{"text": "a', b"7", b"\x81"])
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_malformed_line_is_refused_alone(write, load, bad, line):
    lines = ['{"posts": [{"text": "賛成です。"}]}'.encode()] * 2
    lines.insert(line - 1, bad)
    result = load(path := write("a.jsonl", b"\n".join(lines)))
    assert result.texts == ["賛成です。"] * 2
    (error,) = result.errors
    assert error.startswith(f"{path}:{line}")


def test_a_truncated_list_gives_its_whole_threads(write, load):
    result = load(write("a.json", json.dumps([{"posts": [{"text": "a b"}]}] * 3, indent=1)[:-20]))
    assert len(result.threads) == 2
    assert "truncated" in result.errors[0]


def test_an_error_raised_by_on_error_ends_the_run(write):
    seen = []

    def stop(error):
        seen.append(error)
        raise error

    with pytest.raises(ThreadError):
        list(read(write("a.jsonl", '{"posts": 1}\n{"posts": 2}'), on_error=stop))
    assert len(seen) == 1


def test_an_orphan_is_kept_and_counted(write, load):
    with pytest.warns(ThreadWarning, match="missing"):
        result = load(write("a.json", [{"id": "a", "parent": "gone", "text": "x"}]))
    assert (result.tree, result.receipt.orphaned) == ([("a", None)], 1)


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", ""), ("a.csv", "\n"), ("a.json", "[]")])
def test_an_empty_file_has_no_threads(write, load, name, content):
    result = load(write(name, content))
    assert (result.threads, result.errors) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "Close the road.\r\n\r\nIt is unsafe, and loud.\n",
        "[Edit] Close it.",
        "From 9:00 the road is shut.\nNote: buses may pass.",
        "Yes, close it.\nNo, keep it.\nWell, maybe.\n" * 3,
        "Name, date and comment are needed.\nSo, send them.\n",
    ],
)
def test_plain_text_is_one_post(write, load, text):
    assert load(write("note.txt", text)).texts == [text]


def test_settings_are_checked_before_reading(write, tmp_path):
    path = write("a.txt", "x")
    for options in (
        {"format": "x"},
        {"encoding": "x"},
        {"columns": {"x": "y"}},
        {"date_order": "x"},
    ):
        with pytest.raises(ArgthreadError, match="'x'"):
            read(path, **options)
    with pytest.raises(ArgthreadError, match="no such file"):
        read(tmp_path / "absent")


def test_excluded_posts_leave_only_the_places_that_replies_need(write, load):
    link = {"start": 0, "end": 1, "role": "claim", "link": {"post": "b", "sentence": 0}}
    posts = [
        {"id": "a", "text": "A"},
        {
            "id": "b",
            "parent": "a",
            "author": "x",
            "text": "B",
            "sentences": [{"start": 0, "end": 1}],
        },
        {"id": "c", "parent": "b", "text": "C", "sentences": [link]},
        {"id": "d", "parent": "a", "text": "D"},
        {"id": "e", "parent": "d", "text": "E"},
    ]
    path = write("a.jsonl", [{"id": "t", "posts": posts}, {"id": "u", "posts": posts[:1]}])
    with pytest.warns(ThreadWarning, match="match no post.*'z'"):
        result = load(path, exclude=write("ids.txt", "# moderated\r\nb\r\nd\nt/e\nu/a\nz\n"))
    assert result.tree == [("a", None), ("b", "a"), ("c", "b")]
    stand_in = result.by_id["b"]
    assert (stand_in.text, stand_in.author, stand_in.is_skipped) == ("", None, True)
    assert result.by_id["c"].sentences[0].link is None
    assert (result.receipt.posts, result.receipt.excluded, result.receipt.orphaned) == (2, 4, 0)
