import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread import Post, Thread, read
from spacy_argthread.cli import app
from spacy_argthread.cli.edits import Edits
from spacy_argthread.export.view import segmented
from spacy_argthread.privacy.pseudonyms import pseudonymize

from ..corrections.sheets import edited
from ..helpers import ROOT
from .samples import analysed, labels, post


def column(name, values, authors="abcdefgh"):
    posts = [Post("Yes.", author=a, meta={name: v}) for a, v in zip(authors, values, strict=False)]
    [thread] = pseudonymize([Thread(posts)])
    return [post.meta.get(name) for post in thread.posts]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Ward", ["North", "South", "North", "Old Town", "South"]),
        ("Age", ["18-24", "65 or over", "18-24", "65 or over"]),
        ("Age", ["34", 71, "n/a"]),
        ("Budget", [12000, "1,250,000", 0.87654, "15%"]),
        ("Received", ["2024-05-01T09:00:00Z", "01/05/2024 9:00 AM", "1 May 2024", "2024年5月1日"]),
        ("created_utc", [1714554000]),
        ("Would you use a mobile library if it came to your street?", ["Yes", "Yes", "No"]),
        ("Type of respondent", ["Resident", "Resident", "Business"]),
        ("Q1", ["Strongly Agree", "Strongly Disagree"] * 2),
        ("Q2", ["North Ward", "South Ward"] * 2),
        ("Modes", [["bus", "foot"], ["bus"], ["foot"]]),
    ],
)
def test_categories_numbers_and_dates_stay(name, values):
    assert column(name, values) == values


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Best way to reach you", ["07700 900123", "07700 900123"]),
        ("Q7", [7700900123, 2025550123]),
        ("Q8", ["90210", "10001"]),
        ("Q9", ["AB1 2CD", "AB1 2CD"]),
        ("Where do you live?", ["1 Invented St", "1 Invented St"]),
        ("Address line 2", ["Rose Cottage", "Rose Cottage"]),
        ("Who is filling this in?", ["Tom Hedge", "Una Lark"] * 2),
        ("y", [51.50735, 51.50741]),
        ("Date of birth", ["1970-01-02"]),
        ("Job", ["Vicar", "Head teacher", "Mayor", "Vicar"]),
    ],
)
def test_the_rest_is_dropped(name, values):
    assert column(name, values) == [None] * len(values)


def test_one_person_makes_no_category():
    assert column("Home", ["Rose Cottage"] * 4, authors="aaaa") == [None] * 4


def test_a_written_answer_among_choices_is_dropped():
    values = ["Bus", "Bus", "Bus", "I drive the only taxi in town"]
    assert column("Mode", values) == [*values[:3], None]


def test_the_products_own_keys_stay():
    own = {"deleted": True, "agrees": 12345, "disagrees": "0", "moderated": -1, "group": "B"}
    about = {"docket": "EPA-HQ-OAR-2021-0317"}
    about |= {"title": "Roads", "group": "t3_abc", "fold": 2, "supervises": ["role", "label"]}
    [thread] = pseudonymize([Thread([Post("", meta=own)], meta=about)])
    assert (thread.posts[0].meta, thread.meta) == (own, about)


@pytest.mark.parametrize(
    "meta",
    [
        {"title": "Comment from Newt, Olga"},
        {"Title": "Comment submitted by Olga Newt"},
        {"What is your full name? (optional)": "Olga Newt"},
        {"First Name": "Olga", "Last Name": "Newt"},
    ],
)
def test_what_meta_says_of_a_person_is_found_in_text(meta):
    meta |= {"Q3": "1 Invented St, Exampleton"}
    [thread] = pseudonymize([Thread([Post("Ask Olga, of 1 Invented St. Ms Newt", meta=meta)])])
    assert thread.posts[0].text == "Ask person_1, of [address]. Ms person_1"
    assert "Newt" not in json.dumps(thread.to_dict())


def test_a_surname_with_a_title_is_found_in_other_threads():
    threads = [Thread([Post("Cllr Newt is wrong.")]), Thread([Post("No.", author="Olga Newt")])]
    assert next(pseudonymize(threads)).posts[0].text == "Cllr person_1 is wrong."


def test_before_an_analysis_is_as_after_and_twice_is_as_once():
    posts = [
        Post("I am Yes! Campaign. Call 07700 900123. Or a@example.org.", author="Yes! Campaign"),
        Post("Thanks, @stoat and Ida.", author="Ida Vole", meta={"Job": "Vicar", "votes": 2}),
    ]
    [before] = pseudonymize([Thread(posts)])
    [after] = pseudonymize([segmented(Thread(posts))])
    assert before.posts[0].sentences is None
    assert [(p.text, p.author, p.meta) for p in before.posts] == [
        (p.text, p.author, p.meta) for p in after.posts
    ]
    assert list(pseudonymize([after])) == [after]


@pytest.mark.parametrize("in_sheet", [False, True])
def test_ids_that_are_addresses_are_hashed_and_corrections_still_find_them(tmp_path, in_sheet):
    first = post("1.ida@example.org", None, "Ida", ("Call 07700 900123.", "claim"))
    reply = post("Bo Tarn", first["id"], "Bo Tarn", ("No.", "claim", first["id"], 0, "attack"))
    given = analysed(first, reply, id=first["id"])
    [hidden] = pseudonymize([given])
    assert not any(word in json.dumps(hidden.to_dict()) for word in ("ida@", "Tarn"))
    exported, rerun = (hidden, given) if in_sheet else (given, hidden)
    changes = {2: {"role": "none"}, 3: {"stance": "support"}}
    [thread] = Edits([edited(tmp_path / "a.csv", [exported], changes)]).apply([rerun])
    assert [found[:2] for found in labels(thread).values()] == [("none",), ("claim", "support")]


def test_an_id_that_links_to_an_account_is_hashed():
    [thread] = pseudonymize([Thread([Post("No.", id="at://did:plc:u3/app.bsky.feed.post/p3")])])
    assert "did:" not in thread.posts[0].id


def convert(path, content, *options):
    Path(path).write_text(content, "utf-8")
    command = ["convert", str(path), "--pseudonymize", *options]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def test_the_command_says_what_it_dropped_and_keeps_by_name(tmp_path):
    table = "id,author,text,Mobile,Job\n1,Olga Newt,Close it.,07700 900123,Newt's vicar\n"
    result = convert(tmp_path / "a.csv", table, "--keep-meta", "job", "--keep-meta", "Wrad")
    assert json.loads(result.stdout)["posts"][0]["meta"] == {"Job": "person_1's vicar"}
    for words in ("left out: 'Mobile' (", "not authors remain", "no field is named 'Wrad'"):
        assert words in result.stderr


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("contact_details", ["ANON-7QX", "TENANT-", "@example.org", "192.0.2.", "ZZ9"]),
        ("qualtrics_references", ["R_3example", '"4401"', "External Data Reference"]),
    ],
)
def test_nothing_leads_back_to_a_surveys_row(tmp_path, name, secrets):
    source = ROOT / "tests" / "digest" / "cases" / f"{name}.csv"
    written = convert(tmp_path / "a.csv", source.read_text("utf-8")).stdout
    assert "Mill Road" in written and not [secret for secret in secrets if secret in written]
    hidden = Thread.from_dict(json.loads(written))
    sheet = edited(tmp_path / "sheet.csv", [hidden], {2: {"role": "claim"}})
    [thread] = Edits([sheet]).apply(read(tmp_path / "a.csv"))
    assert [post.id for post in thread.posts if post.is_labelled] == [thread.posts[0].id]


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_deeply_nested_meta(tmp_path, opening, closing):
    deep = opening * 790 + '"Olga"' + closing * 790
    result = convert(
        tmp_path / "a.json", '{"posts": [{"text": "No.", "meta": {"x": ' + deep + "}}]}"
    )
    assert (result.exit_code, "Olga" in result.stdout, "'x'" in result.stderr) == (0, False, True)
