from collections import Counter

import pytest

from spacy_argthread.readers.scales import place, side_column, silent_ticks
from spacy_argthread.thread.subject import answers, opening_post

from .test_column_kinds import TABLES, WHY
from .test_tables import delimited

pytestmark = pytest.mark.filterwarnings("error")


def authors(result):
    return [post.author for post in result.posts]


def test_repeat_submissions_are_one_person(load):
    result = load(TABLES / "repeat_submissions.csv")
    assert (len(result.posts), len(set(authors(result))), result.receipt.repeats) == (8, 4, 4)
    assert "4 repeat submissions" in result.receipt.summary()


@pytest.mark.parametrize("question", ["Comment", "Why?"])
@pytest.mark.parametrize(
    ("heading", "details", "people"),
    [
        ("Email", ["t@example.org", "w@example.org", "T@Example.org "], [0, 1, 0]),
        ("User ID", ["7", "8", "7"], [0, 1, 0]),
        ("Respondent ID", ["7", "8", "7"], [0, 1, 0]),
        ("Postcode", ["ZZ9 1ZX", "ZZ9 2ZX", "zz91zx"], [0, 1, 0]),
    ],
)
def test_namesakes_stay_apart(write, load, question, heading, details, people):
    rows = [["Timestamp", "Name", heading, question]]
    rows += [["2025-03-20", "Tom Wren", *cells] for cells in zip(details, WHY, strict=True)]
    found = authors(load(write("a.csv", delimited(rows))))
    assert found == [["Tom Wren", "Tom Wren (2)"][person] for person in people]


def test_a_household_shares_an_address(write, load):
    names = ["Tom Wren", "Ida Wren", "T. Wren"]
    rows = [["Name", "Email", "Comment"], *([n, "w@example.org", WHY[0]] for n in names)]
    assert authors(load(write("a.csv", delimited(rows)))) == ["Tom Wren", "Ida Wren", "Tom Wren"]


@pytest.mark.parametrize(
    "name", ["Anonymous", "Anónima", "Anònim", "Anonyme", "anonym", "匿名希望", "Local resident"]
)
def test_the_nameless_are_not_one_person(write, load, name):
    rows = [["Name", "Comment"], [name, WHY[0]], [name, WHY[1]], *[["Ida Vole", WHY[2]]] * 3]
    assert authors(load(write("a.csv", delimited(rows))))[:3] == [None, None, "Ida Vole"]


def test_an_address_is_never_the_author(load):
    found = set(authors(load(TABLES / "email_as_username.csv")))
    assert (len(found), "@" in "".join(found)) == (6, False)


def test_a_response_that_was_exported_twice(write, load):
    rows = [
        ["Response ID", "Why?", "What else?"],
        *([f"R_{i}", WHY[i], WHY[2 - i]] for i in range(3)),
    ]
    result = load(write("a.csv", delimited([*rows, rows[1]])))
    assert (result.errors, len(result.posts)) == ([], 6)


def test_a_category_has_one_spelling(load):
    wards = Counter(post.meta["Ward"] for post in load(TABLES / "ward_spellings.csv").posts)
    assert wards == {"North": 8, "South": 4}


def test_a_row_is_known_after_it_moves(load):
    first, *later = (
        {post.extra["row"]: post.author for post in load(TABLES / name / "comments.csv").posts}
        for name in ("rows_first", "rows_added", "rows_sorted")
    )
    assert len(first) == 10
    assert all(first.items() <= rows.items() for rows in later)


def test_a_row_is_known_after_a_spreadsheet_saved_it(write, load):
    def people(name, times, order):
        rows = [[time, WHY[0], WHY[i]] for i, time in enumerate(times)][::order]
        posts = load(write(name, delimited([["Timestamp", "Comments", "Why?"], *rows]))).posts
        return {(post.extra["row"], post.author, post.text) for post in posts}

    exported = people("a.csv", [f"2025-03-2{i} 09:00:17" for i in range(3)], 1)
    assert people("b.csv", [f"2{i}/03/2025 09:00" for i in range(3)], -1) == exported


def test_a_lone_top_comment_opens_nothing(load):
    (thread,) = load(TABLES / "one_top_comment.csv").threads
    assert (opening_post(thread), answers(thread)) == (None, {"1"})


@pytest.mark.parametrize(
    ("text", "opens"),
    [
        ("id,parent,text\n1,,Shall we close the road?\n2,1,Yes.\n", True),
        ("id,parent,text\n1,,I oppose the closure.\n2,1,Yes.\n", False),
        ("id,parent,title,comment\n1,,Road,Close it.\n2,1,,Yes.\n", True),
        ("id,parent,Comentario\n1,,Es muy caro.\n2,1,Sí.\n", False),
        ("id,parent,thread,text\n1,,a,Too dear.\n2,1,a,Yes.\n3,,b,Good.\n4,,b,Bad.\n", False),
    ],
)
def test_which_lone_top_rows_open_a_thread(write, load, text, opens):
    assert bool(opening_post(load(write("a.csv", text)).threads[0])) == opens


def test_a_blank_row_that_has_replies_holds_their_place(write, load):
    result = load(write("a.csv", "id,parent,name,text\n1,,Ida,\n2,1,Tom,No.\n3,,Una,\n"))
    assert (result.tree, result.receipt.posts) == ([("1", None), ("2", "1")], 1)


def test_those_who_only_ticked_are_counted(write, load):
    side = "Do you support the plan?"
    rows = [["Are you a resident?", side, "Why?"], ["Yes", "no", ""], ["Yes", "", ""]]
    rows += [["No", tick, why] for tick, why in zip(["Yes", "No", "No"], WHY, strict=True)]
    path = write("a.csv", delimited(rows))
    threads = load(path).threads
    assert (side_column(threads), silent_ticks(threads, side)) == (side, ["No"])
    assert silent_ticks(load(path, exclude=[1]).threads, side) == []
    assert side_column(load(path, columns={"side": ""}).threads) is None


@pytest.mark.parametrize("rival", [True, False])
def test_no_side_column_is_chosen_in_doubt(write, load, rival):
    rows = [["Are you in favour of less traffic?", "The barriers should be", "Why?"]]
    rows += zip(["Yes", "No", "Yes"], ["Removed", "Kept as is", "Removed"], WHY, strict=True)
    path = write("a.csv", delimited([row[not rival :] for row in rows]))
    assert side_column(load(path).threads) is None


SCALES = {
    "for": "Support|5 - Strongly agree|Yes|I am in favour|Yes, I support the proposal|A favor|Sí"
    "|Muy de acuerdo|Totalment d’acord|Plutôt pour|Tout à fait d'accord|Stimme voll zu|Dafür|賛成"
    "|どちらかといえば賛成|そう思う|Somewhat supportive|Agree strongly|Support with changes",
    "against": "Object|Tend to disagree|No|Do not support|Strongly opposed|En contra|Gens d'acord"
    "|Nada de acuerdo|Pas du tout d'accord|Très défavorable|Stimme eher nicht zu|Nein|反対"
    "|賛成しない|あまりそう思わない|No, I disagree|Lehne ich ab",
    "neither": "Don’t know|Neither agree nor disagree|No opinion|Not sure / don't know|NS/NC|N/A"
    "|Ni de acuerdo ni en desacuerdo|No ho sé|Sans avis|Weiß nicht|どちらともいえない|わからない"
    "|Neutral|No objection",
    None: "Kept as is|Removed|3|Option A|No change|For the children|Yes and no|Very satisfied",
}


@pytest.mark.parametrize("side", SCALES)
def test_the_usual_scales(side):
    assert [value for value in SCALES[side].split("|") if place(value) != side] == []


@pytest.mark.parametrize(
    ("heading", "side"),
    [
        ("Do you object to the plan?", "against"),
        ("Are you opposed to the plan?", "against"),
        ("Do you support or oppose the plan?", "for"),
        ("この案に反対ですか", "against"),
    ],
)
def test_yes_depends_on_the_question(heading, side):
    assert place("Yes", heading) == side
