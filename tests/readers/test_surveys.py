import pytest

from spacy_argthread import ThreadWarning

from .test_tables import delimited, workbook

pytestmark = pytest.mark.filterwarnings("error")

WHY = ["It is unsafe for children.", "The shops need their deliveries.", "Try it, then decide."]
ELSE = "Thank you for asking us."
TIMES = [f"2025-03-{day} 09:00:00" for day in (20, 21, 22)]
SCALE = ["Neither agree nor disagree", "Strongly agree", "Tend to disagree"]


def answers(result):
    assert (result.errors, result.formats) == ([], {"survey"})
    return {t.question: [post.text for post in t.posts] for t in result.threads}


WANTED = {"Why?": WHY, "Anything else?": [ELSE]}
QUALTRICS = [
    ["StartDate", "Status", "Finished", "RecordedDate", "ResponseId", "Q1", "Q2", "Q3", "Q4", "Q5"],
    [
        *["Start Date", "Response Type", "Finished", "Recorded Date", "Response ID"],
        *["Close it?", "Why?", "Anything else?", "What is your name?", "Your postcode"],
    ],
    [f'{{"ImportId":"{id}"}}' for id in [*"abcde", "QID1", *(f"QID{n}_TEXT" for n in range(2, 6))]],
    [TIMES[0], "0", "1", TIMES[0], "R_a", SCALE[0], WHY[0], "-99", "Ida Vole", "AB1 2CD"],
    [TIMES[1], "0", "1", TIMES[1], "R_b", SCALE[1], WHY[1], ELSE, "", "AB1 3CD"],
    [TIMES[2], "1", "1", TIMES[2], "R_c", SCALE[2], WHY[2], "", "Ida Vole", ""],
]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_qualtrics(write, load, kind):
    content = {
        "csv": delimited(QUALTRICS),
        "tsv": delimited(QUALTRICS, "\t").encode("utf-16"),
        "xlsx": workbook(Sheet0=QUALTRICS[:2] + QUALTRICS[3:]),
    }[kind]
    result = load(write(f"a.{kind}", content))
    assert answers(result) == WANTED
    assert [t.id for t in result.threads] == ["a:Q2", "a:Q3"]
    assert [post.author for post in result.posts] == ["Ida Vole", "R_b", "Ida Vole (2)", "R_b"]
    first = result.posts[0]
    assert (first.id, first.time, first.meta["Close it?"]) == (
        "R_a",
        "2025-03-20T09:00:00Z",
        SCALE[0],
    )
    assert [post.id for post in result.posts if post.is_skipped] == ["R_c"]  # a preview


@pytest.mark.parametrize("name", ["Q2", "Why?"])
def test_a_chosen_column_is_read_without_the_header_rows(write, load, name):
    assert load(write("a.csv", delimited(QUALTRICS)), columns={"text": name}).texts == WHY


@pytest.mark.parametrize("kept", [[0], [1], [0, 2]])
def test_qualtrics_with_header_rows_deleted(write, load, kept):
    rows = [QUALTRICS[i] for i in kept] + QUALTRICS[3:]
    assert list(answers(load(write("a.csv", delimited(rows)))).values()) == [WHY, [ELSE]]


def test_surveymonkey(write, load):
    rows = [
        "Respondent ID,Collector ID,End Date,First Name,Last Name,How do you come?,,"
        "Why?,Anything else?",
        ",,,,,By bus,On foot,Open-Ended Response,Open-Ended Response",
        f"1.14E+11,4,03/20/2025 09:00:00 AM,Ida,Vole,By bus,,{WHY[0]},",
        f"1.14E+11,4,03/21/2025 09:00:00 AM,,,By bus,On foot,{WHY[1]},{ELSE}",
        f'1.14E+11,4,03/22/2025 09:00:00 AM,,,,,"{WHY[2]}",',
    ]
    result = load(write("a.csv", "\n".join(rows) + "\n"))
    assert answers(result) == WANTED
    authors = [post.author for post in result.posts]
    assert (authors[0], len(set(authors)), authors[1]) == ("Ida Vole", 3, authors[3])
    assert result.posts[1].meta["How do you come? - On foot"] == "On foot"


@pytest.mark.parametrize(
    "start", ["ID,Start time,Completion time,Email,Name", "ID,開始時刻,完了時刻,メール,名前"]
)
def test_microsoft_forms(write, load, start):
    rows = [[*start.split(","), "Close it?", "Why?", "Anything else?"]]
    rows += [
        [i + 1, TIMES[i], TIMES[i], "anonymous", "", SCALE[i], WHY[i], ELSE * (i == 1)]
        for i in range(3)
    ]
    path = write("a.xlsx", workbook(Form1=rows, Totals=[["Agree", 1], ["Disagree", 2]]))
    with pytest.warns(ThreadWarning, match="sheet 'Totals' is not read"):
        result = load(path)
    assert answers(result) == WANTED
    authors = [post.author for post in result.posts]
    assert (len(set(authors)), authors[1]) == (3, authors[3])
    assert result.posts[0].time == "2025-03-20T09:00:00Z"


@pytest.mark.parametrize("first", ["Timestamp", "Marca temporal", "タイムスタンプ"])
def test_google_forms_keep_closed_answers_and_addresses_in_meta(write, load, first):
    ways = ["By bus on most days;On foot with my children", "On foot with my children"]
    rows = [[first, "Why?", "How do you come?", "Your address", "Anything else?"]]
    rows += [
        [
            f"2025/03/2{i} 9:00:00 AM GMT+1",
            WHY[i],
            ways[i % 2],
            f"{i} Long Mill Road, Upper Ford",
            ELSE * (i == 1),
        ]
        for i in range(3)
    ]
    result = load(write("a.csv", delimited(rows)))
    assert answers(result) == WANTED
    assert list(result.posts[0].meta) == ["How do you come?", "Your address"]
    assert result.posts[0].time == "2025-03-20T08:00:00Z"


def test_not_answered_is_a_blank(write, load):
    blank = "Not Answered"
    rows = [["Response ID", "What is your name?", "Why?", "Anything else?"]]
    rows += [[f"ANON-{i}", blank, WHY[i], ELSE if i == 1 else blank] for i in range(3)]
    result = load(write("a.csv", delimited(rows)))
    assert answers(result) == WANTED
    assert result.posts[0].author == "ANON-0"


def test_a_question_that_only_the_last_respondent_answered(write, load):
    rows = [["Timestamp", "Why?", "Anything else?"]]
    rows += [[TIMES[0], f"Close it for {i} days.", ELSE * (i == 249)] for i in range(250)]
    assert [len(t.posts) for t in load(write("a.csv", delimited(rows))).threads] == [250, 1]


@pytest.mark.parametrize(
    ("heading", "given", "is_open"),
    [
        ("What should change?", ["More books", "Longer hours", "A cafe"], True),
        ("Which of the plans is best, and why?", WHY, True),
        ("Any comments?", [text.replace(" ", "\xa0") for text in WHY], True),
        ("Any comments?", ["No", "No", ELSE], True),
        ("What do you think of it?", ["Very good", "Quite poor", "No opinion"], False),
        (
            "How often do you come?",
            ["A few times a week", "Less than once a month", "Never"],
            False,
        ),
        ("What would you like?", ["More books;A cafe;", "Longer hours;", "A cafe;"], False),
    ],
)
def test_which_questions_are_open(write, load, heading, given, is_open):
    rows = [["Timestamp", "Why?", heading], *zip(TIMES, WHY, given, strict=True)]
    assert (heading in answers(load(write("a.csv", delimited(rows))))) == is_open


def test_a_chat_log_is_no_survey(write, load):
    rows = [["timestamp", "user", "message"], *([TIMES[0], "ida", text] for text in WHY)]
    assert load(write("a.csv", delimited(rows))).formats == {"table"}


def test_a_form_with_one_open_question_has_no_post_for_a_blank(write, load):
    rows = [["Timestamp", "Close it?", "Your comments"], [TIMES[0], "No", ""]]
    rows += [[time, "Yes", why] for time, why in zip(TIMES, WHY, strict=True)]
    assert answers(load(write("a.csv", delimited(rows)))) == {"Your comments": WHY}


def test_a_german_form_with_short_answers(write, load):
    wishes = ["Sonntags öffnen.", "Mehr Bücher", "Bessere Heizung im Lesesaal"]
    rows = [["Zeitstempel", "Nachname", "Vorname", "Was soll sich ändern?", "Anmerkungen"]]
    rows += [[TIMES[i], "Vole", "Ida", wishes[i], "Danke für die Umfrage." * i] for i in range(3)]
    result = load(write("a.csv", delimited(rows)))
    assert [len(thread.posts) for thread in result.threads] == [3, 2]
    assert (result.texts[:3], result.posts[0].author) == (wishes, "Ida Vole")


def test_a_word_in_the_box_beside_other_is_a_closed_answer(write, load):
    other = ["Q6_4_TEXT", "Transport - Other - Text", '{"ImportId":"QID6_4_TEXT"}', "tram", "", ""]
    rows = [[*row, cell] for row, cell in zip(QUALTRICS, other, strict=True)]
    result = load(write("a.csv", delimited(rows)))
    assert answers(result) == WANTED
    assert result.posts[0].meta["Transport - Other - Text"] == "tram"


@pytest.mark.parametrize("start", [["Timestamp"], ["Start time", "Completion time", "ID"]])
@pytest.mark.parametrize(
    "move", [lambda row: row[::-1], lambda row: ["", "", *row]], ids=["reversed", "indented"]
)
def test_a_form_whose_columns_were_moved(write, load, start, move):
    rows = [[*start, "Why?", "Other comments"]]
    rows += [[*[TIMES[i], TIMES[i], i][: len(start)], WHY[i], ELSE * (i == 1)] for i in range(3)]
    result = load(write("a.xlsx", workbook(Sheet=list(map(move, rows)))))
    assert answers(result) == {"Why?": WHY, "Other comments": [ELSE]}
