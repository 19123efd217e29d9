import csv
import json
import random
import zlib
from pathlib import Path

import numpy as np
import pytest

from spacy_argthread import ArgthreadError, Link, Thread
from spacy_argthread.digest.plain import digest_to_dict
from spacy_argthread.digest.themes import old_encoder as encoders
from spacy_argthread.digest.themes import finding
from spacy_argthread.digest.themes.codebook import Code, read_codebook
from spacy_argthread.digest.themes.naming import name_groups
from spacy_argthread.digest.themes.vocabulary import Vocabulary

from .samples import SUBJECTS, findings_of


def read_subjects(texts):
    """Knows which words belong to one subject, as an encoder would."""

    def vector(word):
        subject = next(
            (s for s, things in SUBJECTS.items() if word in str(things).replace("'", " ").split()),
            "",
        )
        rng = np.random.default_rng(zlib.crc32((subject or word).encode()))
        return rng.normal(size=32) * (1 if subject else 0.1)

    words = (text.lower().strip(".?").split() for text in texts)
    return np.array([sum(map(vector, own)) for own in words], dtype=np.float32)


ENCODER = encoders.Encoder("subjects", read_subjects)


def partition(digest):
    groups = {}
    for row in digest["assignments"]:
        groups.setdefault(tuple(row["themes"][:1]), set()).add(row["post"])
    return sorted(map(sorted, groups.values()))


def by_subject(thread):
    return sorted(sorted(p.id for p in thread.posts if p.id.startswith(s)) for s in SUBJECTS)


def json_of(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_words_alone_find_and_name_plain_themes_and_say_so(run, consultation):
    digest = json_of(run("digest", consultation, "--to", "json"))
    assert partition(digest) == by_subject(consultation)
    assert {theme["name"].split()[0].lower() for theme in digest["themes"]} == set(SUBJECTS)
    assert {(theme["people"], theme["posts"]) for theme in digest["themes"]} == {(5, 6)}
    assert {row["verdict"] for row in digest["assignments"]} == {None}
    assert digest["theme_method"]["encoder"] is None
    assert "only shared words were compared" in run("digest", consultation).stdout


def test_an_encoder_joins_comments_that_share_no_word(post):
    posts = [
        post(f"{subject}-{word}", (f"{word.title()}.", "claim"))
        for subject, things in SUBJECTS.items()
        for word in dict.fromkeys(" ".join(things).split())
    ]
    thread = Thread(posts)
    assert partition(digest_to_dict(findings_of(thread, encoder=ENCODER))) == by_subject(thread)


def test_the_order_of_the_input_does_not_matter(crowd):
    def themes(threads):
        digest = digest_to_dict(findings_of(*threads))
        names = {theme["id"]: theme["name"] for theme in digest["themes"]}
        rows = digest["assignments"]
        return {(row["thread"], row["post"]): [names[id] for id in row["themes"]] for row in rows}

    assert themes(crowd) == themes(crowd[::-1])


def test_a_comment_may_have_two_themes_or_none(consultation, post):
    both = post("both", ("Please see to the night bus.", "claim"), ("And the flood wall.", "claim"))
    consultation.posts += [both, post("odd", ("Zebras!", "claim"))]
    digest = digest_to_dict(findings_of(consultation))
    themes = {row["post"]: row["themes"] for row in digest["assignments"]}
    assert sorted(themes["both"]) == sorted(themes["bus-0"] + themes["flood-0"])
    assert [source["post"] for source in digest["no_theme"]["sources"]] == ["odd"]


def test_a_theme_leads_to_claims_with_their_reasons_and_objections(consultation, post):
    claim = ("Please see to the night bus fare and timetable.", "claim")
    consultation.posts += [
        post("a", claim, ("I finish late.", "premise", Link("a", 0, "support"))),
        post("b", ("It runs empty.", "claim", Link("a", 0, "attack")), parent="a"),
    ]
    digest = digest_to_dict(findings_of(consultation))
    [first] = [t["typical"][0] for t in digest["themes"] if t["name"].lower().startswith("bus")]
    found = digest["claims"][first["claim"] - 1]
    assert first["text"] == claim[0]
    assert [found[side]["points"][0]["text"] for side in ("reasons", "against")] == [
        "I finish late.",
        "It runs empty.",
    ]


@pytest.mark.slow
def test_large_inputs_are_sampled_and_get_subthemes(post, monkeypatch):
    monkeypatch.setattr(finding, "MAX_SAMPLE", 300)
    monkeypatch.setattr(finding, "count_themes", lambda space: 8)
    rng = random.Random(0)
    posts = [
        post(f"{subject}-{n}", (f"The {rng.choice(things)} at {n}.", "claim"))
        for subject, things in SUBJECTS.items()
        for n in range(130)
    ]
    digest = digest_to_dict(findings_of(Thread(posts), encoder=ENCODER))
    assert partition(digest) == by_subject(Thread(posts))
    [bus] = [theme for theme in digest["themes"] if "bus" in theme["name"].lower()]
    assert len(bus["subthemes"]) == 3
    assert sum(part["posts"] for part in bus["subthemes"]) == 130


@pytest.mark.parametrize(("n_others", "name"), [(10, "Wow"), (30, "“Ha”")])
def test_a_phrase_that_few_use_does_not_name_a_theme(n_others, name):
    texts = [
        "Wow, no!",
        "Oh wow.",
        "Ha",
        *(f"remark{chr(97 + n % 26) * n}" for n in range(n_others)),
    ]
    assert name_groups([texts, ["The bus is late."] * 40], Vocabulary(["en"]))[0] == name


def test_someone_who_is_addressed_does_not_name_a_theme(consultation, post):
    said = ["Nonsense, Waxy.", "Waxy, what nonsense!", "Utter nonsense, Waxy.", "Oh, Waxy."]
    replies = [post(text, (text, "claim"), parent="w") for text in said]
    posts = [*consultation.posts, post("w", ("Ha.", "claim"), author="Waxy"), *replies]
    names = " ".join(theme.name for theme in findings_of(Thread(posts)).themes.themes).lower()
    assert "nonsense" in names and "waxy" not in names


def test_spanish_names_hold_no_stop_words(post):
    things = ["la recogida de basura", "el carril bici", "las bibliotecas"]
    forms = ["Creo que hay que mejorar {} en {}.", "Pero no es para tanto lo de {} en {}."]
    texts = [f.format(thing, n) for thing in things for f in forms for n in (2020, 2021)]
    thread = Thread([post(str(n), (text, "claim")) for n, text in enumerate(texts)])
    names = {theme.name.split(" · ")[0] for theme in findings_of(thread).themes.themes}
    assert names == {"Recogida de basura", "Carril bici", "Bibliotecas"}


def test_english_stop_words_name_no_theme_in_another_language():
    phrases = Vocabulary(["ca"]).phrases("The reviews for the parc")
    assert [said for _, said in phrases] == ["reviews", "parc"]


@pytest.mark.parametrize("encoder", [None, ENCODER])
@pytest.mark.parametrize("texts", [["The same."] * 9, ["!" * n for n in range(1, 12)]])
def test_comments_that_say_nothing_do_no_harm(post, texts, encoder):
    thread = Thread([post(str(n), (text, "claim")) for n, text in enumerate(texts)])
    findings = findings_of(thread, encoder=encoder)
    assert len(digest_to_dict(findings)["assignments"]) == len(texts)
    given = finding.apply_codebook(findings.claims, encoder, [Code("a", "Buses")])
    assert [theme.name for theme in given.themes] == ["Buses"]


@pytest.mark.parametrize("name", ["themes.csv", "digest.xlsx"])
def test_found_themes_come_back_as_they_were_written(run, consultation, name):
    found = json_of(run("digest", consultation, "--to", "json"))
    assert run("digest", consultation, "-o", name).exit_code == 0
    again = json_of(run("digest", consultation, "--themes", name, "--to", "json"))
    assert again["assignments"] == found["assignments"]


def test_themes_can_be_renamed_merged_and_deleted(run, consultation):
    run("digest", consultation, "-o", "themes.csv")
    with open("themes.csv", encoding="utf-8-sig", newline="") as stream:
        rows = {row["name"].split()[0].lower(): row for row in csv.DictReader(stream)}
    rows["bus"]["name"] = rows["broadband"]["name"] = "Connections"
    del rows["flood"]
    with open("themes.csv", "w", encoding="utf-16", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows["bus"]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows.values())
    digest = json_of(run("digest", consultation, "--themes", "themes.csv", "--to", "json"))
    assert (len(digest["themes"]), digest["themes"][0]["name"]) == (6, "Connections")
    assert digest["themes"][0]["posts"] == 12
    assert {source["post"][:5] for source in digest["no_theme"]["sources"]} == {"flood"}


def test_a_codebook_of_one_theme_takes_only_its_own_comments(run, consultation):
    Path("themes.csv").write_text("Name,Description\nReading,The library and its books\n")
    digest = json_of(run("digest", consultation, "--themes", "themes.csv", "--to", "json"))
    assert [(theme["id"], theme["posts"]) for theme in digest["themes"]] == [("Reading", 6)]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,name\na,Buses\n\na,Parks\n", "row 4: the id 'a' is also that of row 2"),
        ('id,name,examples\na,Buses,"One\nTwo"\nb, ,x\n', "row 3: the theme has no name"),
        ("id,label\na,Buses\n", "row 1: no column is called name"),
        ("id,name\na,Buses\nb,Parks\nc,Roads\nd,Rent,rates\n", "row 5: it has more cells"),
        ("id,name\n", "has 0 themes"),
    ],
)
def test_a_faulty_codebook_is_refused_by_row(tmp_path, sheet, message):
    (tmp_path / "themes.csv").write_text(sheet)
    with pytest.raises(ArgthreadError, match=message):
        read_codebook(tmp_path / "themes.csv")


def test_a_column_gives_the_themes(run, consultation):
    consultation.posts[0].meta["ward"] = ["north", "east"]
    del consultation.posts[1].meta["ward"]
    digest = json_of(run("digest", consultation, "--group-by", "ward", "--to", "json"))
    assert [(t["id"], t["posts"]) for t in digest["themes"]] == [
        ("south", 32),
        ("north", 15),
        ("east", 1),
    ]
    assert [row["themes"] for row in digest["assignments"][:2]] == [["north", "east"], []]


def test_sm_downloads_no_encoder_and_says_so(run, consultation, monkeypatch):
    monkeypatch.delenv("ARGTHREAD_THEME_ENCODER")
    monkeypatch.setattr(encoders, "is_at_hand", lambda name: False)
    monkeypatch.setattr(encoders, "load_encoder", pytest.fail)
    result = run("digest", consultation, "--to", "json")
    assert "themes are matched by words alone" in result.stderr
    assert len(json_of(result)["themes"]) == 8


def test_an_encoder_that_cannot_be_had_is_an_error_only_if_it_was_named(
    run, consultation, monkeypatch
):
    def fail(name):
        raise ArgthreadError(f"cannot load the encoder {name}: offline")

    monkeypatch.delenv("ARGTHREAD_THEME_ENCODER")
    monkeypatch.setattr(encoders, "load_encoder", fail)
    result = run("digest", consultation, "--model", "trf")
    assert (result.exit_code, "by words alone" in result.stderr) == (0, True)
    result = run("digest", consultation, "--theme-encoder", "mine")
    assert (result.exit_code, "encoder mine: offline" in result.stderr) == (2, True)
