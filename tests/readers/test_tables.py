import csv
import io
from datetime import datetime

import openpyxl
import pytest

from spacy_argthread import ThreadWarning
from spacy_argthread.readers import parts

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [
    ["id", "parent_id", "author", "created_at", "text", "ward"],
    ["12", "", "resident_1", "2024-05-13 09:00", 'Close it; it’s unsafe,\n"truly".', "North"],
    ["13", "12", "resident_2", "2024-06-02 15:30", "Café owners disagree.", ""],
]
POSTS = [
    ("12", None, "resident_1", "2024-05-13T09:00:00Z", ROWS[1][4], {"ward": "North"}),
    ("13", "12", "resident_2", "2024-06-02T15:30:00Z", ROWS[2][4], {}),
]


def delimited(rows, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().replace("\n", end)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def fields(result):
    assert result.errors == []
    return [(p.id, p.parent, p.author, p.time, p.text, p.meta) for p in result.posts]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_separators_encodings_and_line_ends(write, load, separator, encoding, end):
    assert fields(load(write("a.csv", delimited(ROWS, separator, end), encoding))) == POSTS


@pytest.mark.parametrize(
    "rows",
    [
        [["Comments"], ["Exported", "2024-07-01"], [], *ROWS],
        [["Comments", "", "", "", "", ""], ROWS[0], [""] * 6, ROWS[1], [], ROWS[2], [""] * 6],
        [["ID", "Parent ID", " AUTHOR", "Created At (UTC)", "Comment", "ward"], *ROWS[1:]],
        [ROWS[0], ["12.0", "0", *ROWS[1][2:]], ["13.0", "12.0", *ROWS[2][2:]]],
        [ROWS[0], ["12", "NULL", *ROWS[1][2:]], ["13", "#12", *ROWS[2][2:]]],
        [["", *row, ""] for row in ROWS],
    ],
)
def test_layouts(write, load, rows):
    assert fields(load(write("a.csv", delimited(rows)))) == POSTS
    assert fields(load(write("a.xlsx", workbook(Sheet=rows)))) == POSTS


@pytest.mark.parametrize("paths", [("0.12", "0.12.30", "0.41"), ("/12/", "/12/30/", "/41/")])
def test_a_path_of_ids_gives_the_parent(write, load, paths):
    rows = [(id, "Close the road.", path) for id, path in zip((12, 30, 41), paths, strict=True)]
    nested = [{"comment": dict(zip(("id", "content", "path"), row, strict=True))} for row in rows]
    views = [{**each, "creator": {"name": "ida"}, "saved": False} for each in nested]
    table = write("a.csv", delimited([("id", "content", "path"), *rows]))
    for file in (table, write("a.json", nested), write("b.json", {"comments": views})):
        assert load(file).tree == [("12", None), ("30", "12"), ("41", None)]


def test_other_names_for_the_file(write, load):
    assert fields(load(write("unicode.txt", delimited(ROWS, "\t"), "utf-16"))) == POSTS
    assert fields(load(write("export", "sep=;\n" + delimited(ROWS, ";")))) == POSTS


def test_typed_cells(write, load):
    rows = [
        ROWS[0],
        [12, None, "resident_1", datetime(2024, 5, 13, 9), ROWS[1][4], "North"],
        [13.0, 12.0, "resident_2", datetime(2024, 6, 2, 15, 30), ROWS[2][4]],
    ]
    assert fields(load(write("a.xlsx", workbook(Sheet=rows)))) == POSTS


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-8-sig"])
def test_japanese_columns(write, load, encoding):
    text = (
        "意見募集の結果\n番号,返信先,投稿者,投稿日時,ご意見,年代\n"
        "１,,住民1,令和6年5月1日(水) 午後3時05分,道路を閉鎖すべきです。,30代\n"
        "2,>>1,住民2,2024年5月2日,反対です。,\n"
    )
    assert fields(load(write("a.csv", text, encoding))) == [
        ("1", None, "住民1", "2024-05-01T15:05:00Z", "道路を閉鎖すべきです。", {"年代": "30代"}),
        ("2", "1", "住民2", "2024-05-02T00:00:00Z", "反対です。", {}),
    ]


LONG = ["Close the road, as it is unsafe.", "Keep it open for the shops.", "Try it, then decide."]


@pytest.mark.parametrize(
    "text",
    [
        "comment\n" + "\n".join(LONG),
        "\n".join(LONG),
        delimited([["Views"], *([t] for t in LONG)]),
        delimited([[i, t] for i, t in enumerate(LONG)]),
        delimited([["Timestamp", "What would you change?"], *(["2024-05-01", t] for t in LONG)]),
        delimited([["Response", "Why"], *(["Yes", t] for t in LONG)]),
        delimited(
            [["Submission ID", "Topic", "Reasons"], *([i, f"t{i}", t] for i, t in enumerate(LONG))]
        ),
        "ward, reasons\n" + "\n".join(f'North, "{t}"' for t in LONG),
        delimited([["comments", "body"], *([3, t] for t in LONG)]),
        "id, comment\n" + "\n".join(f'{i}, "{t}"' for i, t in enumerate(LONG)),
    ],
)
def test_one_obvious_text_column_is_enough(write, load, text):
    result = load(write("a.csv", text))
    assert (len(result.threads), result.texts) == (1, LONG)


def test_a_second_column_of_text_is_named(write, load):
    path = write("a.csv", delimited([["summary", "Feedback"], *([t.upper(), t] for t in LONG)]))
    with pytest.warns(ThreadWarning, match="--column 'text=summary'"):
        assert load(path).texts == LONG
    assert load(path, columns={"text": "Feedback"}).texts == LONG
    assert [len(thread.posts) for thread in load(path, format="survey").threads] == [3, 3]


@pytest.mark.parametrize(("column", "first"), [("answers_to", "1"), ("under", "c-1")])
def test_a_column_that_looks_like_parents_is_named(write, load, column, first):
    rows = [["id", column, "votes", "text"], [first, "", 2, LONG[0]], ["2", first, 1, LONG[1]]]
    path = write("a.csv", delimited(rows))
    with pytest.warns(ThreadWarning, match=f"--column 'parent={column}'"):
        load(path)
    assert load(path, columns={"parent": column}).tree == [(first, None), ("2", first)]


def test_replies_under_an_unknown_key_are_named(write, load):
    path = write("a.json", [{"id": 1, "body": LONG[0], "kids": [{"id": 2, "body": LONG[1]}]}])
    with pytest.warns(ThreadWarning, match="--column 'replies=kids'"):
        load(path)
    assert load(path, columns={"replies": "kids"}).tree == [("1", None), ("2", "1")]


def test_an_ambiguous_table_lists_its_columns(write, load):
    rows = [["Likes", "Dislikes", "Age", "Thread"], *([t, t[::-1], 3, "a"] for t in LONG)]
    path = write("a.csv", delimited(rows))
    (error,) = load(path).errors
    assert all(word in error for word in ("'Likes'", "'Dislikes'", "'Age'", "--column"))
    assert load(path, columns={"text": "likes"}).texts == LONG
    assert load(path, columns={"text": "1"}).texts == LONG
    assert "no column 'Nope'" in load(path, columns={"text": "Nope"}).errors[0]


def test_threads_are_grouped_and_titled(write, load):
    text = (
        "post_id,comment_id,reply_to,title,body\n"
        "p,1,,Road,Close it.\nq,1,,Park,Plant it.\np,2,1,Re: Road,No.\n,3,2,,Why?\n"
    )
    result = load(write("a.csv", text))
    assert [[p.text for p in t.posts] for t in result.threads] == [
        ["Road\n\nClose it.", "No.", "Why?"],
        ["Park\n\nPlant it."],
    ]


def test_duplicates(write, load):
    path = write("a.csv", "id,text\n1,Yes.\n1,Yes.\n2,No.\n")
    assert (load(path).texts, load(path).receipt.duplicates) == (["Yes.", "No."], 1)
    path = write("b.csv", "id,text\n1,Yes.\n1,No.\n")
    assert "post '1': duplicate id" in load(path).errors[0]
    assert load(path, columns={"id": ""}).texts == ["Yes.", "No."]


def test_quotation_marks_in_unquoted_tsv(write, load):
    path = write("a.tsv", 'id\ttext\n1\t"Safe" it is not.\n2\t"Open\n3\tFine.\n')
    assert load(path).texts == ['"Safe" it is not.', '"Open', "Fine."]


@pytest.mark.parametrize("tail", ['3,a,"Cut in the mid', "3,a"])
def test_a_truncated_table_keeps_its_rows_and_says_so(write, load, tail):
    result = load(write("a.csv", "id,author,text\n1,a,Yes.\n2,b,No.\n" + tail))
    assert result.texts == ["Yes.", "No."]
    (error,) = result.errors
    assert "a.csv:4" in error
    assert "truncated" in error


def test_totals_and_empty_texts_are_no_posts(write, load):
    with pytest.warns(ThreadWarning, match="a.csv:4"):
        result = load(write("a.csv", "id,text,votes\n1,Yes.,2\n2,,3\nTotal,,5\n"))
    assert (result.texts, result.receipt.blank_rows) == (["Yes."], 1)


def test_each_sheet_of_comments_is_a_thread(write, load):
    content = workbook(About=[["Notes"], ["Gathered in May by the town office."]], A=ROWS, B=ROWS)
    with pytest.warns(ThreadWarning, match="sheet 'About' is not read"):
        assert [t.id for t in load(write("a.xlsx", content)).threads] == ["a:A", "a:B"]


def test_flat_comments_past_the_limit_are_split(write, load, monkeypatch):
    monkeypatch.setattr(parts, "MAX_THREAD_POSTS", 2)
    with pytest.warns(ThreadWarning, match="split into 2 threads"):
        result = load(write("a.csv", "text\nYes.\nNo.\nMaybe.\n"))
    assert [(t.id, len(t.posts)) for t in result.threads] == [("a", 2), ("a#2", 1)]


def test_the_order_of_day_and_month_comes_from_the_column(write, load):
    def times(*dates, **options):
        text = "date,text\n" + "".join(f"{date},Yes.\n" for date in dates)
        return [post.time[:10] for post in load(write("a.csv", text), **options).posts]

    assert times("01/02/2024", "13/02/2024") == ["2024-02-01", "2024-02-13"]
    assert times("1/2/24", "2/13/24") == ["2024-01-02", "2024-02-13"]
    assert times("24/05/01", "24/05/02") == ["2024-05-01", "2024-05-02"]
    assert times("01/02/2024", date_order="mdy") == ["2024-01-02"]
    with pytest.warns(ThreadWarning, match="--date-order"):
        assert times("01/02/2024") == ["01/02/2024"]
    with pytest.warns(ThreadWarning, match="not understood"):
        assert times("yesterday") == ["yesterday"]


A, B = {"id": 1, "body": "Close it."}, {"id": 2, "body": "No."}
LINKED = [A, {**B, "parentId": 1}]


@pytest.mark.parametrize(
    "value",
    [
        LINKED,
        {"count": 2, "data": {"items": LINKED}},
        {"title": "Road", "comments": LINKED},
        {"posts": LINKED},
        [{**A, "replies": [{**B, "replies": []}]}],
        {**A, "children": {"data": [{"id": 2, "text": "No."}]}},
        {"1": {"body": "Close it."}, "2": {"body": "No.", "parent": 1}},
        {
            "id": {"0": 1, "1": 2},
            "parent": {"0": None, "1": 1.0},
            "text": {"0": "Close it.", "1": "No."},
        },
        {"columns": ["id", "parent", "text"], "data": [[1, None, "Close it."], [2, 1, "No."]]},
        [["id", "parent", "text"], [1, None, "Close it."], [2, 1, "No."]],
        [{"ID": 1, "Text": "<p>Close it.</p>"}, {"ID": 2, "Parent": 1, "Text": "No."}],
    ],
)
def test_shapes_of_json(write, load, value):
    result = load(write("a.json", value))
    assert (result.errors, len(result.threads)) == ([], 1)
    assert (result.tree, result.texts) == ([("1", None), ("2", "1")], ["Close it.", "No."])


def test_json_articles_with_comments_are_threads(write, load):
    comment = {"id": 1, "text": "No.", "user": {"name": "resident_1", "ward": 4}, "at": None}
    articles = [
        {"id": i, "title": "Road", "body": "Close it.", "comments": [comment]} for i in (1, 2)
    ]
    first, second = load(write("a.jsonl", articles)).threads
    assert (first.id, second.id) == ("1", "2")
    assert [(p.id, p.parent, p.author, p.text, p.meta) for p in first.posts] == [
        ("post-1", None, None, "Road\n\nClose it.", {}),
        ("1", "post-1", "resident_1", "No.", {"user.ward": 4}),
    ]


def test_pages_of_json_comments_are_one_thread(write, load):
    pages = [{"comments": [A]}, {"comments": [LINKED[1]]}]
    assert load(write("a.jsonl", pages)).tree == [("1", None), ("2", "1")]


def test_a_json_list_of_strings_is_flat_comments(write, load):
    assert load(write("a.json", LONG)).texts == LONG
    assert load(write("b.json", {"comments": LONG})).texts == LONG


def test_json_text_that_is_no_string_is_refused(write, load):
    result = load(write("a.jsonl", [A, {"id": 2, "body": ["x"]}]))
    assert result.texts == ["Close it."]
    assert "a.jsonl:2, post '2': text must be a string" in result.errors[0]


@pytest.mark.parametrize(
    "header",
    [
        "id,Autor,Fecha,Comentario,Respuesta a",
        "id,Usuari,Data de creació,Comentari,Resposta a",
        "id,Auteur,Date,Contribution,En réponse à",
        "id,Verfasser,Datum,Kommentar,Antwort auf",
    ],
)
def test_headings_in_the_other_languages(write, load, header):
    result = load(write("a.csv", f"{header}\n1,Ida Vole,2024-05-13,Oui,\n2,Jon,2024-05-14,No,1\n"))
    assert [(p.author, p.time[:10], p.text, p.parent) for p in result.posts] == [
        ("Ida Vole", "2024-05-13", "Oui", None),
        ("Jon", "2024-05-14", "No", "1"),
    ]


def test_a_question_with_short_answers_is_not_left_in_silence(write, load):
    text = "Comment,What next?\nClose it.,Trees\nKeep it.,Plant more trees.\nNo.,Nothing\n"
    with pytest.warns(ThreadWarning, match="more text in 'What next.'"):
        load(write("a.csv", text))
