import csv
import json
import random
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from spacy_argthread import ArgthreadError, Thread
from spacy_argthread.digest.corpus import Corpus
from spacy_argthread.digest.themes import (
    Code,
    Encoder,
    assign_themes,
    choose_encoder,
    discovery,
    find_themes,
    read_codebook,
    read_points,
    split_theme,
)
from spacy_argthread.digest.themes.clustering import cluster, cohesion, cores
from spacy_argthread.digest.themes.embedding import unit
from spacy_argthread.digest.themes.headings import choose_headings

from .samples import SUBJECTS, digest_from

SUBJECT_OF = {word: s for s, things in SUBJECTS.items() for word in " ".join(things).split()}


def read_subjects(texts):
    """Knows which words belong to one subject, as an encoder would."""

    def vector(word):
        rng = np.random.default_rng(zlib.crc32(SUBJECT_OF.get(word, word).encode()))
        return rng.normal(size=64) * (1 if word in SUBJECT_OF else 0.1)

    words = (text.lower().strip(".?").split() or [""] for text in texts)
    return np.array([sum(map(vector, own)) for own in words], dtype=np.float32)


def subject_encoder(cache=None, model=read_subjects):
    encoder = Encoder("subjects", cache)
    encoder.model = model
    return encoder


def points_of(posts, encoder=None):
    corpus = Corpus.of([Thread(posts)])
    return read_points(corpus, corpus.comments(), encoder)


def names_by_post(points, coding):
    names = {code.id: code.name for code in coding.themes}
    entries = points.corpus.entries
    return {entries[n].post.id: [names[id] for id in ids] for n, ids in coding.assigned.items()}


def partition(points, codes):
    groups = {}
    for id, names in names_by_post(points, assign_themes(points, codes)).items():
        groups.setdefault(tuple(names[:1]), set()).add(id)
    return sorted(map(sorted, groups.values()))


def by_subject(posts):
    return sorted(sorted(p.id for p in posts if p.id.startswith(s)) for s in SUBJECTS)


def json_of(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_words_alone_find_plain_themes_and_name_them_by_a_sentence(consultation):
    points = points_of(consultation.posts)
    codes = find_themes(points)
    assert partition(points, codes) == by_subject(consultation.posts)
    assert all(any(seed.startswith(code.name) for seed in code.seeds) for code in codes)


def test_an_encoder_joins_comments_that_share_no_word(post):
    posts = [post(f"{s}-{word}", (f"The {word}.", "claim")) for word, s in SUBJECT_OF.items()]
    points = points_of(posts, subject_encoder())
    assert partition(points, find_themes(points)) == by_subject(posts)


def test_a_theme_that_no_sentence_speaks_for_is_named_by_its_subject(post):
    wishes = [
        *("Schools need bigger playgrounds.", "Teach cooking and sewing in schools."),
        *("Schools should start later each morning.", "Pay teachers in schools a fair salary."),
        *("Serve fresh vegetables in schools.", "Schools must tackle online bullying."),
        *(f"The bus fares are too high{end}" for end in (".", " now.", " for us.", " here.")),
    ]
    points = points_of([post(str(n), (text, "claim")) for n, text in enumerate(wishes)])
    schools, fares = choose_headings(points, [wishes[:6], wishes[6:]])
    assert schools == "Schools"
    assert fares.startswith("The bus fares are too high")


def test_a_theme_with_two_subjects_is_named_by_both_and_not_by_the_town(post):
    wishes = [
        *("Westby lacks jobs outside farming.", "Attract jobs, say the graduates of Westby."),
        *("Apprentices find few jobs.", "Wages barely cover childcare in Westby."),
        *("Cleaners deserve decent wages.", "Nurses leave Westby over wages."),
    ]
    others = [f"The bus fares in Westby are too high{end}" for end in "..!?!."]
    points = points_of([post(str(n), (text, "claim")) for n, text in enumerate(wishes + others)])
    assert choose_headings(points, [wishes, others])[0] in ("Jobs and wages", "Wages and jobs")


def test_points_that_are_only_off_the_main_subject_make_no_theme_together():
    rng = np.random.default_rng(0)
    subject, *concerns = np.eye(300)[:4]
    centres = np.repeat(
        [subject + concerns[0], subject + concerns[1], concerns[2]], [90, 60, 12], 0
    )
    noise = rng.normal(size=(len(centres) + 40, 300)) / 300**0.5
    vectors = unit(np.vstack([centres, np.zeros((40, 300))]) + noise)
    vectors = unit(vectors - 0.7 * vectors.mean(axis=0))
    groups = cores(vectors, cluster(vectors, None))
    themes = [g for g, own in zip(groups, cohesion(vectors, groups), strict=True) if own > 0.27]
    assert [(rows.min(), rows.max()) for rows in themes] == [(0, 89), (90, 149), (150, 161)]


@pytest.mark.parametrize(
    ("other", "n_themes"), [("Far higher fees", 2), ("Lower fees", 3), ("No higher fees", 3)]
)
def test_themes_whose_names_mean_the_same_are_one_but_opposites_are_not(post, other, n_themes):
    names = ["Higher fees", other, "Dark paths"]
    encoder = subject_encoder(model=lambda texts: np.eye(2)[[int("fees" in t) for t in texts]])
    points = points_of([post(name, (name, "claim")) for name in names], encoder)
    assert len(discovery._join_namesakes(points, [[name] for name in names], names)) == n_themes


def test_one_comment_makes_no_theme(consultation, post):
    hobby = [(f"Kites {verb} in spring.", "claim") for verb in ("soar", "dive", "loop", "tangle")]
    codes = find_themes(points_of([*consultation.posts, post("hobby", *hobby)]))
    assert len(codes) == len(SUBJECTS) and not any("Kites" in code.name for code in codes)


def test_a_name_that_is_only_an_example_says_so(post):
    things = ["benches", "swings", "toilets", "bins", "lamps", "fountains", "trees", "signs"]
    wishes = [f"We need more {thing}." for thing in things]
    points = points_of([post(str(n), (text, "claim")) for n, text in enumerate(wishes)])
    (name,) = choose_headings(points, [wishes])
    assert name.removesuffix(", and related points") + "." in wishes
    assert name.endswith(", and related points")


@pytest.mark.parametrize("n_themes", [1, 3, 12])
def test_the_number_of_themes_can_be_set(consultation, n_themes):
    names = [code.name for code in find_themes(points_of(consultation.posts), n_themes)]
    assert len(names) == len(set(names)) == n_themes


def test_the_order_of_the_input_does_not_matter(crowd):
    def themes(threads):
        digest = digest_from(*threads).to_dict()
        names = {theme["id"]: theme["name"] for theme in digest["themes"]}
        rows = digest["assignments"]
        return {(row["thread"], row["post"]): [names[id] for id in row["themes"]] for row in rows}

    assert themes(crowd) == themes(crowd[::-1])


def test_a_letter_counts_under_each_of_its_reasons_by_its_own_sentence(consultation, post):
    things = ["night bus", "flood wall", "rent cap", "clinic queue"]
    reasons = [f"The {thing} is a disgrace." for thing in things]
    letter = post("letter", ("Dear Sir,", "none"), *((text, "premise") for text in reasons))
    points = points_of([letter, *consultation.posts, post("odd", ("Zebras!", "claim"))])
    coding = assign_themes(points, find_themes(points))
    shown = {id: q.text for id, quotes in coding.quotes.items() for q in quotes if q.post == 0}
    assert sorted(shown) == sorted(coding.assigned[0])
    assert sorted(shown.values()) == sorted(reasons)
    assert names_by_post(points, coding)["odd"] == []


def test_checks_stand_and_teach_the_other_comments(consultation):
    points = points_of(consultation.posts)
    codes = [Code("a", "Transport"), Code("b", "Housing"), Code("c", "Library")]
    place = {post.id: n for n, post in enumerate(consultation.posts)}
    checks = {"bus-0": ["a"], "bus-1": ["a"], "rent-0": ["b"], "rent-1": ["b"], "library-0": []}
    coding = assign_themes(points, codes, {place[id]: own for id, own in checks.items()})
    found = names_by_post(points, coding)
    assert [found[id] for id in ("bus-5", "rent-5", "library-0")] == [
        ["Transport"],
        ["Housing"],
        [],
    ]
    assert place["bus-0"] not in coding.doubt and place["bus-5"] in coding.doubt


def test_a_new_name_draws_the_comments_that_use_its_words(consultation, post):
    points = points_of([*consultation.posts, post("odd", ("Zebras escape.", "claim"))])
    first, *rest = find_themes(points)
    renamed = [replace(first, name="Zebras escape"), *rest]
    assert names_by_post(points, assign_themes(points, [first, *rest]))["odd"] == []
    assert names_by_post(points, assign_themes(points, renamed))["odd"] == ["Zebras escape"]


def test_merged_themes_split_again(consultation):
    points = points_of(consultation.posts)
    first, second, *rest = find_themes(points)
    codes = [first, replace(second, name=first.name), *rest]
    coding = assign_themes(points, codes)
    assert (len(coding.themes), len(coding.quotes[first.id])) == (7, 12)
    halves = split_theme(points, codes, coding, first.id, "new")
    assert partition(points, halves) == by_subject(consultation.posts)


def test_stored_themes_and_vectors_take_a_later_export(consultation, post):
    cache, read = {}, []
    earlier = points_of(consultation.posts, subject_encoder(cache))
    codes = find_themes(earlier)
    assign_themes(earlier, codes)
    stored = json.loads(json.dumps([code.to_dict() for code in codes]))

    def model(texts):
        read.extend(texts)
        return read_subjects(texts)

    posts = [*consultation.posts, post("bus-new", ("The timetable changed.", "claim"))]
    points = points_of(posts, subject_encoder(cache, model))
    assert partition(points, list(map(Code.from_dict, stored))) == by_subject(posts)
    assert read == ["The timetable changed."]


def test_large_inputs_are_sampled_and_get_subthemes(post, monkeypatch):
    monkeypatch.setattr(discovery, "_MAX_SAMPLE", 400)
    rng = random.Random(0)
    posts = [
        post(f"{subject}-{n}", (f"The {rng.choice(things)} at {n}.", "claim"))
        for subject, things in SUBJECTS.items()
        for n in range(200)
    ]
    points = points_of(posts, subject_encoder())
    codes = find_themes(points, 8)
    assert partition(points, codes) == by_subject(posts)
    quotes = assign_themes(points, codes).quotes
    assert sorted(len(quotes[code.id]) for code in codes if not code.parent) == [200] * 8
    assert sum(len(quotes[code.id]) for code in codes if code.parent == "t1") == 200


@pytest.mark.parametrize("encoder", [None, subject_encoder()])
@pytest.mark.parametrize("texts", [["The same."] * 9, ["!" * n for n in range(1, 12)], ["Hm"], []])
def test_comments_that_say_nothing_get_no_theme_of_a_codebook(post, texts, encoder):
    points = points_of([post(str(n), (text, "claim")) for n, text in enumerate(texts)], encoder)
    assert len(find_themes(points)) <= 1
    assert list(assign_themes(points, [Code("a", "Bus")]).assigned.values()) == [[]] * len(texts)


@pytest.mark.parametrize("name", ["themes.csv", "digest.xlsx"])
def test_found_themes_come_back_as_they_were_written(run, consultation, name):
    found = json_of(run("digest", consultation, "--to", "json"))
    assert run("digest", consultation, "-o", name).exit_code == 0
    again = json_of(run("digest", consultation, "--themes", name, "--to", "json"))
    assert [row["themes"] for row in again["assignments"]] == [
        row["themes"] for row in found["assignments"]
    ]


def test_a_sheet_of_themes_can_rename_merge_and_delete(run, consultation):
    run("digest", consultation, "-o", "themes.csv")
    with open("themes.csv", encoding="utf-8-sig", newline="") as stream:
        rows = {s: row for row in csv.DictReader(stream) for s in SUBJECTS if s in row["name"]}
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
    Path("themes.csv").write_text("Coding frame,\nName,Description\nReading,The library\n")
    digest = json_of(run("digest", consultation, "--themes", "themes.csv", "--to", "json"))
    assert [(theme["id"], theme["posts"]) for theme in digest["themes"]] == [("Reading", 6)]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,name\na,Buses\n\na,Parks\n", "row 4: the id 'a' is also that of row 2"),
        ('id,name,examples\na,Buses,"One\nTwo"\nb, ,x\n', "row 3: the theme has no name"),
        ("id,label\na,Buses\n", "row 1: no column is called name. .* first sheet"),
        ("id,name\na,Buses\nb,Parks\nc,Roads\nd,Rent,rates\n", "row 5: it has more cells"),
        ("id,name\n", "has 0 themes"),
    ],
)
def test_a_faulty_codebook_is_refused_by_row(tmp_path, sheet, message):
    (tmp_path / "themes.csv").write_text(sheet)
    with pytest.raises(ArgthreadError, match=message):
        read_codebook(tmp_path / "themes.csv")


def test_a_repeated_header_is_no_theme(tmp_path):
    (path := tmp_path / "themes.csv").write_text("id,name\na,Buses\nid,name\nb,Parks\n")
    assert read_codebook(path) == [Code("a", "Buses"), Code("b", "Parks")]
    path.write_text("name\nLogo\nName\n")
    assert [code.name for code in read_codebook(path)] == ["Logo", "Name"]


def test_a_note_beside_a_workbook_s_themes_is_passed_over(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "name"])
    book.active.append(["a", "Buses", None, "Ask Jo"])
    book.save(path := tmp_path / "themes.xlsx")
    assert read_codebook(path) == [Code("a", "Buses")]


def test_a_column_gives_the_themes(run, consultation):
    consultation.posts[0].meta["ward"] = ["north", "east"]
    del consultation.posts[1].meta["ward"]
    digest = json_of(run("digest", consultation, "--group-by", "ward", "--to", "json"))
    counts = [(theme["id"], theme["posts"]) for theme in digest["themes"]]
    assert counts == [("south", 32), ("north", 15), ("east", 1)]
    assert [row["themes"] for row in digest["assignments"][:2]] == [["north", "east"], []]


def test_sm_downloads_no_encoder_and_says_so(run, consultation, monkeypatch):
    monkeypatch.delenv("ARGTHREAD_THEME_ENCODER")
    monkeypatch.setattr("spacy_argthread.ml.hub.is_cached", lambda name: False)
    monkeypatch.setattr("spacy_argthread.ml.base.load_base", pytest.fail)
    result = run("digest", consultation, "--to", "json")
    assert "themes are matched by words alone" in " ".join(result.stderr.split())
    assert json_of(result)["theme_method"]["encoder"] is None


def test_an_encoder_that_cannot_be_had_is_an_error_only_if_it_was_named(monkeypatch):
    def fail(name):
        raise ArgthreadError(f"cannot load the encoder {name}: offline")

    monkeypatch.setattr("spacy_argthread.ml.hub.is_cached", lambda name: False)
    monkeypatch.setattr("spacy_argthread.ml.base.load_base", fail)
    warnings = []
    assert choose_encoder(None, ["en"], warn=warnings.append) is None
    assert "by words alone" in warnings[0]
    with pytest.raises(ArgthreadError, match="encoder mine: offline"):
        choose_encoder("mine", ["en"], warn=warnings.append)


@pytest.mark.parametrize("sheet", [None, "name\nBuses\nBike lanes\nStreet lights\nParking\n"])
def test_a_merge_moves_no_comment(crowd, tmp_path, sheet):
    (tmp_path / "themes.csv").write_text(sheet or "")
    digest = digest_from(*crowd, themes=sheet and tmp_path / "themes.csv")
    first, second = (theme["id"] for theme in digest.to_dict()["themes"][:2])
    digest.check(1, themes=[second])

    def themes():
        rows = digest.to_dict()["assignments"]
        return [{first if id == second else id for id in row["themes"]} for row in rows]

    before = themes()
    digest.merge_themes([first, second], name="Park benches and parking meters")
    assert themes() == before


def test_a_theme_does_not_take_the_opposite_of_its_name(consultation, post):
    posts = [post(text, (text, "claim")) for text in ("Please keep humps!", "Scrap the humps.")]
    points = points_of([*consultation.posts, *posts])
    found = names_by_post(points, assign_themes(points, [Code("a", "Remove humps")]))
    assert [found[post.id] for post in posts] == [[], ["Remove humps"]]


def test_to_mention_what_was_asked_about_is_not_to_ask_for_its_removal(consultation, post):
    texts = ("People got used to the humps.", "Remove the humps soon.", "Scrap those humps.")
    posts = [post(text, (text, "claim")) for text in texts]
    corpus = Corpus.of([Thread([*consultation.posts, *posts], question="What about the humps?")])
    encoder = subject_encoder(
        model=lambda own: np.array([["humps" in t, "Remove" in t, 0.1] for t in own], np.float32)
    )
    points = read_points(corpus, corpus.comments(), encoder)
    found = names_by_post(points, assign_themes(points, [Code("a", "Remove humps")]))
    assert [found[text] for text in texts] == [[], ["Remove humps"], ["Remove humps"]]


def test_one_demand_does_not_name_what_others_only_mention(post):
    uses = ("cyclists", "ambulances", "buses", "vans", "prams", "taxis", "tractors")
    group = ["Remove humps", *(f"Humps bother {whom}" for whom in uses)]
    points = points_of([post(text, (text, "claim")) for text in group])
    assert not choose_headings(points, [group])[0].startswith("Remove")
