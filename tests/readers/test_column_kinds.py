import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError
from spacy_argthread.cli import app
from spacy_argthread.io.sheets import read_rows
from spacy_argthread.readers.preview import overrides, preview
from spacy_argthread.readers.tabular.headers import find_header

from .test_tables import delimited, workbook

pytestmark = pytest.mark.filterwarnings("error")

TABLES = Path(__file__).parent / "tables"
WHY = ["It is unsafe for children.", "The shops need their deliveries.", "Try it, then decide."]
LETTER = "Please keep the pool open, since our children learn to swim there."
LONG_LETTER = f"{LETTER} The next one is two buses away, and most of us would stop going."
CONSENT = "I have read the privacy notice and I agree to it."
OPTIONS = ["Keep the pool open and raise the tax.", "Close the pool and mend the roads."]


def form(heading, values):
    rows = [["Timestamp", heading, "Why?"]]
    for i, value in enumerate(values):
        rows.append([f"2025-03-20 09:{i:02}:00", value, f"{WHY[i % 3]} I have said so {i} times."])
    return delimited(rows)


KINDS = {
    "text": [
        ("Name one thing to change", ["More books", "Longer hours", "A cafe"]),
        ("How should we address this?", ["Fix the boiler", "Raise prices", "Share staff"]),
        ("What is the best thing in your town?", ["The old market hall", "Its parks are big.", ""]),
        ("How would it affect your business?", ["We would lose trade", "Not much at all", WHY[1]]),
        ("What is the biggest benefit?", ["None"] * 9 + ["Less traffic"] * 2 + WHY),
        ("Your response", [LETTER] * 9 + WHY),
        ("Comments", [LETTER] * 4),
        ("Why do you say so?", [LONG_LETTER] * 3 + [LONG_LETTER + " Thanks."] * 2),
        ("Q7", ["the buses are always late", "we need more bins here", "it is too dark at night"]),
        ("Anything else?", ["No", "N/A", "More benches please", "", "no"]),
        ("Parking", ["There is never a space.", "Too dear for an hour", "We need permits here"]),
        ("¿Qué mejorarías?", ["Más bancos", "Abrir los domingos", "Una cafetería"]),
        ("Què en penses?", ["Cal més llum al carrer", "No hi ha prou bancs", "Em sembla molt car"]),
        ("Vos remarques", ["Trop cher", "Plus de bancs", "Ouvrir le dimanche"]),
        ("Was fehlt Ihnen?", ["Mehr Bänke im Park", "Ein Radweg zur Schule", "Es fehlt an Licht"]),
        ("図書館に望むこと", ["駐車場を増やしてほしい", "日曜も開けてください", "本が古いです"]),
    ],
    "category": [
        ("What do you choose?", [*OPTIONS, OPTIONS[0]]),
        ("Consent", [CONSENT] * 3),
        ("Privacy", [f"{CONSENT} {CONSENT}"] * 3),
        ("Are you a resident?", ["Yes", "No", "Yes"]),
        ("Do you agree to be contacted?", ["Yes", "No", "Yes"]),
        ("Do you need support to travel?", ["Yes", "No", "Yes"]),
        ("May we write to you by email?", ["Yes", "No", "Yes"]),
        ("I feel safe at night", ["Agree", "Strongly disagree", "Agree"]),
        ("Your organisation", ["Friends of the Town Pool", "Mill Road Traders' Group", ""]),
        ("Which school do you attend?", ["St Mary's Primary School", "Long Lane High School", ""]),
        (
            "Are you responding as",
            ["A resident of the town", "A local business owner", "A visitor"],
        ),
        ("What is your age?", ["18 to 24", "65 or over", "Prefer not to say"]),
        ("Ethnic group", ["White - English, Welsh or Scottish", "Asian or Asian British", "Mixed"]),
        ("Postcode", ["ZZ9", "ZZ8", "ZZ9"]),
        ("Ward", ["Upper Ford and Mill", "St Anne's", "North"]),
        ("Why do you come?", ["To walk the dog", "To meet my friends"] * 4 + ["To fly a kite"]),
        ("¿Qué usas?", ["el autobús, la bici", "la bici, el coche", "el autobús, el coche"]),
        ("利用目的", ["本を借りる、勉強する", "勉強する、新聞を読む", "本を借りる、新聞を読む"]),
        ("Wie zufrieden sind Sie?", ["Sehr zufrieden", "Eher nicht zufrieden", "Teils/teils"]),
    ],
    "side": [
        ("Do you support the closure?", ["Yes", "No", "Don't know"]),
        ("Q1", ["Strongly support", "Oppose", "Neither support nor oppose"]),
        ("How far do you agree with the plan?", ["Tend to agree", "Disagree", "Agree"]),
        ("The barriers should be", ["Removed", "Kept as is", "Removed"]),
        ("¿Está de acuerdo con la propuesta?", ["Sí", "No", "NS/NC"]),
        ("Esteu a favor del tancament?", ["Sí", "No", "No ho sé"]),
        ("Votre avis", ["Favorable", "Défavorable", "Sans avis"]),
        ("Sind Sie für die Sperrung?", ["Ja", "Nein", "Weiß nicht"]),
        ("この案について", ["賛成", "どちらかといえば反対", "どちらともいえない"]),
    ],
    "time": [
        ("When could you come?", ["Monday 10 March 2025", "11th March 2025", "12 Mar 2025"]),
        ("¿Cuándo?", ["lunes, 10 de marzo de 2025", "11 de marzo de 2025", "1 de abril de 2025"]),
        ("Termin", ["10. März 2025", "11.03.2025", "Montag, 17. März 2025"]),
    ],
    "id": [
        ("Reference", ["4401", "4408", "4415"]),
        ("Session", ["a81f03bc9e", "77d0c1aa42", "0be4419cd7"]),
    ],
    "contact": [
        ("Q9", ["ida@example.org", "tom@example.org", ""]),
        ("How can we reach you?", ["01632 960001", "tom@example.org", "+44 1632 960003"]),
        ("Where do you live?", ["ZZ9 1ZX", "zz92zx", "Upper Ford"]),
        ("Where do you live?", ["1 Long Mill Road, Upper Ford", "22 Oak Lane", "3a High Street"]),
        ("Código postal", ["08001", "08014", "08001"]),
        ("Telèfon", ["600000001", "600000002", ""]),
        ("ご住所", ["川北市本町1-2-3", "川北市緑町4丁目", ""]),
        ("Date of birth", ["1980-03-01", "1975-11-23", ""]),
        ("Origin", ["192.0.2.1", "2001:db8::1", "192.0.2.3"]),
    ],
}


@pytest.mark.parametrize(
    ("kind", "heading", "values"), [(kind, *case) for kind in KINDS for case in KINDS[kind]]
)
def test_the_kind_of_a_column(write, kind, heading, values):
    assert [c["kind"] for c in preview(write("a.csv", form(heading, values)))] == [
        "time",
        kind,
        "text",
    ]


@pytest.mark.parametrize(
    ("header", "row", "id"),
    [
        (
            "Response ID,Created Date,Submitted Date,Consultation State,Browser Identification",
            "ANON-{0},2025-01-01,2025-03-20 09:00,open,Mozilla/5.0 (X11; rv:{0}) like Gecko",
            "ANON-1",
        ),
        ("id,submitdate,lastpage,startlanguage,seed", "{0},2025-03-20 09:00,2,en,8817{0}", "1"),
        (
            "#,Start Date (UTC),Submit Date (UTC),Network ID",
            "x81k{0},2025-01-01 09:00,2025-03-20 09:00,9c0e77ab{0}",
            "x81k1",
        ),
        ("UserID,UserNo,Name,Started,Ended", "2200{0},{0},,01/01/2025,20/03/2025 09:00", "22001"),
        (
            "ID de la respuesta,Respondido el,Hash de IP,Estado del usuario",
            "e5184b7e{0},2025-03-20 09:00:00 UTC,1dc8731d{0},Registrado",
            "e5184b7e1",
        ),
    ],
    ids=["Citizen Space", "LimeSurvey", "Typeform", "SmartSurvey", "Decidim"],
)
def test_other_survey_tools(write, load, header, row, id):
    lines = [f"{header},Your priorities", *(f'{row.format(i + 1)},"{WHY[i]}"' for i in range(3))]
    result = load(write("a.csv", "\n".join(lines) + "\n"))
    assert (result.texts, result.threads[0].question) == (WHY, "Your priorities")
    assert (result.posts[0].id, result.posts[0].time) == (id, "2025-03-20T09:00:00Z")
    assert len({post.author for post in result.posts}) == 3


@pytest.mark.parametrize("beside", ["Officer response", "Response", "市の考え方", "Summary"])
def test_what_staff_wrote_is_not_the_publics(write, load, beside):
    replies = ["This is noted with thanks.", "We will look at it again.", "No change is needed."]
    path = write("a.csv", delimited([["Comment", beside], *zip(WHY, replies, strict=True)]))
    with pytest.warns(UserWarning, match="more text in"):
        assert load(path).texts == WHY


def test_a_summary_beside_the_councils_reply_is_the_text(write, load):
    rows = [["Summary", "Officer comments"], *([t, f"Noted, with thanks. {t}"] for t in WHY)]
    with pytest.warns(UserWarning, match="Officer comments"):
        assert load(write("a.csv", delimited(rows))).texts == WHY


def test_qualtrics_without_its_own_columns(write, load):
    rows = [["Q1", "Q2"], ["Do you support it?", "Why?"], *(["Yes", why] for why in WHY)]
    result = load(write("a.csv", delimited(rows)))
    assert (result.texts, result.threads[0].question) == (WHY, "Why?")


def test_a_sheet_with_a_row_for_each_answer(write, load):
    rows = [["Respondent", "Question", "Answer"]]
    rows += [["r1", "Why?", WHY[0]], ["r1", "What else?", WHY[1]], ["r2", "Why?", WHY[2]]]
    threads = load(write("a.csv", delimited(rows))).threads
    assert [(t.question, [p.author for p in t.posts]) for t in threads] == [
        ("Why?", ["r1", "r2"]),
        ("What else?", ["r1"]),
    ]


@pytest.mark.parametrize("titles", [[], [["Pool survey"]], [["Pool"], ["Exported", "1 May 2025"]]])
@pytest.mark.parametrize(
    "header",
    [
        ["Ward", "Tell us what you think of the plan."],
        ["Area", "The pool and what it means to the people who live in the town"],
        ["Barrio", "Cuéntanos qué te parece el plan."],
        ["Barri", "Què us sembla el pla?"],
        ["Quartier", "Dites-nous ce que vous en pensez."],
        ["Stadtteil", "Bitte teilen Sie uns Ihre Meinung mit."],
        ["地区", "計画についてご自由にお書きください。"],
    ],
)
def test_a_header_with_no_id(titles, header):
    rows = [list(row) for row in zip(["North", "South", "North"], WHY, strict=True)]
    assert find_header([*titles, header, *rows]) == len(titles)


@pytest.mark.parametrize(
    "first", ["Why close it?", "Please keep the pool open.", "You should ask your residents."]
)
def test_a_first_comment_is_no_header(first):
    comments = [first, *WHY, "What do you want us to do?"]
    assert find_header([[text] for text in comments]) is None
    assert find_header([["North", text] for text in comments[:3]] + [["South", WHY[2]]]) is None


def test_a_title_row_as_wide_as_the_header():
    rows = [["Pool survey", "Spring round", "Draft"], ["Ward", "Age", "What matters to you"]]
    assert find_header([*rows, *(["North", "30", why] for why in WHY)]) == 1


def test_a_sheet_of_notes_beside_one_question(write, load):
    answers = [["What matters to you?"], *([why] for why in WHY)]
    content = workbook(Answers=answers, About=[["Exported from the town's web site"], ["in May"]])
    with pytest.warns(UserWarning, match="sheet 'About' is not read"):
        assert load(write("a.xlsx", content)).texts == WHY


def test_a_codebook_under_a_title():
    assert find_header(list(read_rows(TABLES / "codebook_title_row.csv")), ["name"]) == 1


def test_the_user_overrules_kinds(write, load):
    path = write("a.csv", form("What do you choose?", [*OPTIONS, OPTIONS[0]]))
    both = load(path, columns={"text": ["What do you choose?", "Why?"]})
    assert [thread.question for thread in both.threads] == ["What do you choose?", "Why?"]
    assert load(path, columns={"ignore": "2"}).posts[0].meta == {}
    (thread,) = load(path, columns={"contact": "2"}).threads
    assert thread.extra["columns"] == {"What do you choose?": "contact"}
    with pytest.raises(ArgthreadError, match="not 'colour'"):
        load(path, columns={"colour": "2"})


def test_an_edited_preview_is_what_is_read(load):
    path = TABLES / "contact_details.csv"
    entries = preview(path)
    assert load(path, columns=overrides(entries)).threads == load(path).threads
    assert entries[5]["counts"] == {"North": 6, "South": 6}
    entries[5]["kind"], entries[2]["kind"] = "side", "ignore"
    again = preview(path, columns=overrides(entries))
    assert [e["kind"] for e in again] == [e["kind"] for e in entries]
    assert overrides(again) == overrides(entries)


def test_the_receipt_shows_the_columns_and_no_contact(tmp_path):
    receipt = tmp_path / "receipt.json"
    arguments = ["convert", str(TABLES / "contact_details.csv"), "--receipt", str(receipt)]
    said = CliRunner().invoke(app, arguments).stderr
    assert "contact  'Email', 'IP Address', 'Postcode'" in said
    kinds = [column["kind"] for column in json.loads(receipt.read_text())["columns"]]
    assert kinds == ["id", "id", "contact", "contact", "contact", "category", "text"]
    assert not any(s in receipt.read_text() for s in ("@", "192.0", "ZZ9", "ANON", "TENANT"))


def test_the_receipt_says_what_was_assumed(write, load):
    receipt = load(write("a.csv", form("Choice", OPTIONS * 2))).receipt
    assert "taken for options, and not for comments; --column 'text=Choice'" in "".join(
        receipt.column_lines()
    )
