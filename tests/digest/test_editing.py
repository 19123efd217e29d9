import json
from dataclasses import replace

import pytest

from spacy_argthread import ArgthreadError

from .samples import digest_from


def theme_of(digest, number):
    return digest.to_dict()["assignments"][number - 1]["themes"][0]


def theme(digest, id):
    return next(own for own in digest.to_dict()["themes"] if own["id"] == id)


EDITS = [
    lambda d: d.check(1, themes=theme_of(d, 7), verdict="against"),
    lambda d: d.check([2, 3], set_aside=True),
    lambda d: d.rename_theme(theme_of(d, 13), "Floods"),
    lambda d: d.merge_themes([theme_of(d, 19), theme_of(d, 25)], "Parks and bins"),
    lambda d: d.split_theme(theme_of(d, 19)),
    lambda d: d.add_theme("Pharmacies", comments=[39]),
    lambda d: d.delete_theme(theme_of(d, 43)),
    lambda d: d.choose_quotes(theme_of(d, 31), [36]),
    lambda d: d.correct_sentence(8, 0, "none"),
]


def test_every_edit_can_be_undone(coded):
    states = []
    for edit in EDITS:
        states.append(json.dumps(coded.to_dict()))
        edit(coded)
    assert len({*states, json.dumps(coded.to_dict())}) == len(EDITS) + 1
    while coded.can_undo:
        coded.undo()
        assert json.dumps(coded.to_dict()) == states.pop()
    assert not states


def test_the_corrections_file_gives_the_same_figures_in_any_order(coded, judged, tmp_path):
    for edit in EDITS:
        edit(coded)
    coded.save(path := tmp_path / "saved.json", "corrections")
    assert digest_from(judged, corrections=path).to_dict() == coded.to_dict()
    assert digest_from(judged, corrections=json.loads(json.dumps(coded.edits))).edits == coded.edits
    turned = digest_from(replace(judged, posts=judged.posts[::-1]), corrections=path)
    rows = (
        {r["post"]: (r["theme"], r["verdict"]) for r in d.to_records()} for d in (coded, turned)
    )
    assert next(rows) == next(rows)


def test_a_merge_moves_nobody_else_and_keeps_the_checks(coded):
    first, second = theme_of(coded, 1), theme_of(coded, 7)
    coded.check(48, themes=[second])
    before = [row["themes"][0] for row in coded.to_dict()["assignments"]]
    changes = coded.merge_themes([first, second])
    after = [row["themes"][0] for row in coded.to_dict()["assignments"]]
    assert after == [after[0] if id in (first, second) else id for id in before]
    assert changes["themes"] == []


def test_a_split_takes_the_checked_comments_with_it(coded):
    coded.merge_themes([theme_of(coded, 1), theme_of(coded, 7)])
    coded.check([1, 7], themes=theme_of(coded, 1))
    coded.split_theme(theme_of(coded, 1))
    assert theme_of(coded, 1) == theme_of(coded, 2) != theme_of(coded, 7) == theme_of(coded, 8)


def test_chosen_quotes_replace_the_typical_ones(coded):
    coded.choose_quotes(id := theme_of(coded, 6), [6, 1])
    assert [quote["source"]["number"] for quote in theme(coded, id)["typical"]] == [6, 1]
    coded.choose_quotes(id, [])
    assert not any(quote["chosen"] for quote in theme(coded, id)["typical"])


def test_only_what_was_seen_is_checked(coded):
    coded.check(1, themes=theme_of(coded, 1))
    assert not coded.to_dict()["assignments"][0]["checked"] and [1] in coded.queue("teach", 99)
    coded.check(1, verdict="for")
    assert coded.to_dict()["assignments"][0]["checked"] and [1] not in coded.queue("teach", 99)


def test_a_corrected_link_is_counted(debate):
    digest = digest_from(debate)
    before = digest.to_dict()["claims"][0]["people_against"]
    digest.correct_sentence(2, 0, "claim", {"number": 1, "sentence": 0, "stance": "support"})
    assert digest.to_dict()["claims"][0]["people_against"] == before - 1
    with pytest.raises(ArgthreadError, match="only a claim can link"):
        digest.correct_sentence(2, 0, "none", {"number": 1, "sentence": 0, "stance": "attack"})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.check(0, verdict="for"), "no comment number 0"),
        (lambda d: d.check("1", verdict="for"), "by its number"),
        (lambda d: d.check(1, verdict="maybe"), "not 'maybe'"),
        (lambda d: d.check(1, themes=["t99"]), "no theme with the id"),
        (lambda d: d.check(1), "a check needs"),
        (lambda d: d.rename_theme("t1", " "), "needs a name"),
        (lambda d: d.rename_theme("t1", theme(d, "t2")["name"].upper()), "merge the two"),
        (lambda d: d.merge_themes(["t1", "t1"]), "two or more"),
        (lambda d: d.choose_quotes(theme_of(d, 1), [48]), "not in that theme"),
        (lambda d: d.correct_sentence(1, 5, "claim"), "no sentence 5"),
        (lambda d: d.undo(), "nothing to undo"),
    ],
)
def test_a_bad_edit_changes_nothing(coded, edit, message):
    with pytest.raises(ArgthreadError, match=message):
        edit(coded)
    assert not coded.can_undo
