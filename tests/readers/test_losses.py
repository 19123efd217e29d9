"""What is wrong with one post costs that post, and a second run reads what the first one did."""

import json
import os

import pytest
from typer.testing import CliRunner

from spacy_argthread import ThreadWarning
from spacy_argthread.cli import app
from spacy_argthread.io import json_stream, sources

from .test_convert import POSTS, convert
from .test_forums import comment
from .test_tables import delimited

LONG = "word " * 40_001
ROWS = [("a", None, "Yes."), ("b", "a", LONG), ("c", "b", "No.")]
LINKED = {"start": 0, "end": 3, "role": "claim", "link": {"post": "b", "sentence": 0}}
FILES = {
    "a.csv": delimited([("id", "parent", "text"), *ROWS]),
    "reddit.jsonl": [comment(id, parent or "t3_s", text) for id, parent, text in ROWS],
    "threads.json": {
        "posts": [
            {"id": "a", "text": "Yes."},
            {"id": "b", "parent": "a", "text": LONG, "sentences": [{"start": 0, "end": 4}]},
            {"id": "c", "parent": "b", "text": "No.", "sentences": [LINKED]},
        ]
    },
    "tags.jsonl": [
        {"id": id, "type": "comment", "by": "x", "time": 1, "parent": parent, "text": text}
        for id, parent, text in [ROWS[0], ("b", "a", "<i>" * 50_001), ROWS[2]]
    ],
}


def texts(result):
    threads = map(json.loads, result.stdout.splitlines())
    return [post["text"] for thread in threads for post in thread["posts"] if post["text"]]


@pytest.mark.parametrize("name", FILES)
def test_a_post_past_a_limit_is_refused_alone_and_can_be_excluded(write, tmp_path, name):
    path, receipt = write(name, FILES[name]), tmp_path / "receipt.json"
    result = convert(path, "--receipt", receipt)
    assert (result.exit_code, texts(result)) == (1, ["Yes.", "No."])
    (refusal,) = json.loads(receipt.read_text())["refused"]
    assert (refusal["post"], refusal["posts"], "limit" in refusal["reason"]) == ("b", 1, True)
    result = convert(path, "--exclude", write("ids", "b"))
    assert (result.exit_code, texts(result)) == (0, ["Yes.", "No."])
    assert ("1 excluded" in result.stderr, "match no post" in result.stderr) == (True, False)


@pytest.mark.parametrize(
    "name", ["a.csv", "quoted.csv", "a.jsonl", "list.json", "deep.json", "deeper.json"]
)
def test_reading_goes_on_after_a_record_past_a_limit(write, load, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_RECORD_CHARS", 300 if "deep" not in name else 10**6)
    monkeypatch.setattr(json_stream, "_CHUNK", 7)
    long = 'a \\"], ' * 200 + "\nmore" * (name == "quoted.csv")
    records = [{"body": text} for text in ("Yes.", long, "No.")]
    if name.endswith(".csv"):
        content = delimited([("id", "text"), *enumerate(["Yes.", long, "No."])])
    elif "deep" in name:
        depth = 850 if name == "deep.json" else 5000
        content = f'[\n{{"body": "Yes."}},\n{"[" * depth}{"]" * depth},\n{{"body": "No."}}]'
    else:
        content = records
    result = load(write(name, content))
    assert (result.texts, ["limit" in error for error in result.errors]) == (
        ["Yes.", "No."],
        [True],
    )


@pytest.mark.parametrize("good", ["The café is shut.", "道路を閉鎖すべきです。"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json"])
def test_a_stray_byte_in_utf8_garbles_nothing(write, load, name, good):
    rows = [{"id": i, "body": text} for i, text in enumerate([good, "A caf~.", good])]
    content = delimited([("id", "body"), *map(dict.values, rows)]) if name == "a.csv" else rows
    path = write(name, write(name, content).read_bytes().replace(b"~", b"\xe9"))
    result = load(path)
    assert result.texts in ([], [good, good])
    assert [
        error.startswith(f"{path}:") and error[len(str(path)) + 1].isdigit()
        for error in result.errors
    ] == [True]
    result = load(path, encoding="utf-8")
    assert (result.texts, len(result.errors)) == ([good, good], 1)


def test_a_few_stray_bytes_in_a_short_file(write, load):
    path = write("a.csv", b"id,text\n1,caf\xc3\xa9\n2,it\x92s\n3,don\x92t\n4,na\xefve\n")
    assert load(path).errors[0].startswith(f"{path}:3: ")


@pytest.mark.parametrize("header", [b"", b"Content-Type: text/plain; charset=us-ascii\n"])
def test_a_stray_byte_in_mail_costs_one_character(write, load, header):
    body = b"\ncaf\xc3\xa9 \x92 r\xc3\xa9sum\xc3\xa9\n"
    path = write("a.eml", b"From: a@example.org\nMessage-ID: <1>\n" + header + body)
    assert load(path).texts == ["café \ufffd résumé"]


def test_short_replies_in_an_unknown_nest_get_a_warning(write, load):
    nest = {"edges": [{"node": {"id": 2, "body": "No way."}}]}
    with pytest.warns(ThreadWarning, match="--column 'replies=feedback'"):
        load(write("a.json", {"id": 1, "body": "Close it.", "feedback": nest}))


def test_a_list_of_references_gets_a_warning_whose_option_works(write, load):
    reply = {"id": "2", "text": "No way.", "referenced": [{"type": "replied_to", "id": "1"}]}
    path = write("a.json", {"data": [{"id": "1", "text": "Close it."}, reply]})
    with pytest.warns(ThreadWarning, match="--column 'parent=referenced.replied_to'"):
        load(path)
    assert load(path, columns={"parent": "referenced.replied_to"}).tree == [("1", None), ("2", "1")]


def test_a_text_in_styled_pieces_is_one_post(write, load):
    pieces = ["No, ", {"type": "bold", "text": "shops"}, " need it."]
    messages = [{"id": 1, "text": "Close it."}, {"id": 2, "reply_to_message_id": 1, "text": pieces}]
    result = load(write("a.json", {"name": "Town", "messages": messages}))
    assert (result.texts[1], result.tree) == ("No, shops need it.", [("1", None), ("2", "1")])


@pytest.mark.parametrize("key", ["responses", "answers", "comments"])
def test_replies_nested_in_a_list_of_posts(write, load, key):
    posts = [{"id": 1, "text": "Close it.", key: [{"id": 2, "text": "No way."}]}]
    first, reply = load(write("a.json", {"posts": posts})).posts
    assert (reply.text, reply.parent) == ("No way.", first.id)


OUTPUTS = [
    *("comments.jsonl", "comments.json", "all.csv", "comments.xlsx", "a.spacy", "a.graphml"),
    *("a.aif.json", "a.argdown", "a.brat", "a.convokit"),
]


@pytest.mark.slow
def test_a_second_run_on_a_folder_reads_the_same(write, tmp_path):
    rows = [("id", "author", "text"), (1, "Ida Vole", "Ida Vole objects."), (2, "Jon", "Not Jon.")]
    folder = write("comments.csv", delimited(rows)).parent
    first = convert(folder).stdout
    for name in OUTPUTS:
        assert convert(folder, "-o", folder / name, "--receipt", folder / "r.json").exit_code == 0
    assert convert(folder, "-o", folder / "anon.jsonl", "--pseudonymize").exit_code == 0
    write("empty.jsonl", "")
    second = convert(folder)
    assert (second.exit_code, second.stdout) == (0, first)
    write("comments.csv", delimited([*rows, (3, "Zed", "Maybe.")]))
    assert len(texts(convert(folder))) == 3
    (folder / ".argthread-outputs").unlink()  # as when the files were copied in
    assert len(texts(convert(folder))) == 3


def test_the_output_of_a_run_on_other_rows_is_not_read(write):
    folder = write("a.csv", "text\nYes.\n").parent
    for text in ("No.", "Maybe."):
        assert convert(folder, "-o", folder / "out.jsonl").exit_code == 0
        write("a.csv", f"text\n{text}\n")
        assert texts(convert(folder)) == [text]


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_digests_and_reports_in_the_folder_are_not_read(write, load, tmp_path, lang):
    path = write("a.jsonl", [{"id": "t", "posts": POSTS}])
    for command, name in [("digest", "d.txt"), ("digest", "d.json"), ("report", "r.html")]:
        arguments = [
            command,
            str(path),
            "-o",
            str(tmp_path / name),
            "--lang",
            lang,
            "--model",
            "sm",
        ]
        assert CliRunner().invoke(app, arguments).exit_code == 0
    result = load(tmp_path)
    assert (result.receipt.posts, result.errors) == (3, [])
    assert ["argthread wrote" in entry["reason"] for entry in result.receipt.skipped] == [True] * 3


def test_a_digest_sheet_is_not_read(write, load, tmp_path):
    write("themes.csv", "id,name,description,people,posts,subthemes\n1,Roads,On the road.,2,2,\n")
    write("a.txt", "Yes.")
    assert load(tmp_path).texts == ["Yes."]


def test_a_folder_of_thread_files_is_read_and_the_original_is_the_oldest(write, load, tmp_path):
    def thread(id, text, **more):
        return [{"version": 1, "id": id, "posts": [{"text": text}], **more}]

    write("b.jsonl", thread("t", "Yes."))
    write("c.jsonl", thread("u", "No."))
    write("d.csv", "text\nMaybe.\n")
    assert load(tmp_path).texts == ["Yes.", "No.", "Maybe."]
    os.utime(tmp_path / "b.jsonl", (1, 1))
    write("a.jsonl", thread("t", "Yes."))
    write("ids.txt", "# none yet")
    result = load(tmp_path, exclude=tmp_path / "ids.txt")
    assert result.texts == ["Yes.", "No.", "Maybe."]
    assert sorted(os.path.basename(s["path"]) for s in result.receipt.skipped) == [
        "a.jsonl",
        "ids.txt",
    ]
