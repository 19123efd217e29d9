"""Correcting in the page, saving, and running again with the file, in both browsers."""

import json

import pytest

from spacy_argthread.cli.edits import Edits
from spacy_argthread.digest.plain import digest_to_dict
from spacy_argthread.report.notes import sample_notes

from ..digest.samples import findings_of

pytestmark = pytest.mark.slow


def rerun(reader, findings, folder):
    return Edits([reader.download("#save", folder)]).correct(findings)


def test_a_side_a_target_and_a_role(read, debate, tmp_path):
    findings = findings_of(debate)
    reader = read(findings, "#post=2&sentence=1")
    reader.click("#correct")

    def answers():
        reader.click("#tab-digest")
        shown = reader.texts("#list-claims .answers")[0]
        reader.click("#tab-thread")
        return shown

    assert "1 same view · 2 opposite view · 0 no" in answers()
    reader.pick("#edit-side", "no clear side")
    assert "1 same view · 1 opposite view · 1 no" in answers()
    reader.click("#undo-line")
    assert "1 same view · 2 opposite view · 0 no" in answers()
    reader.pick("#edit-side", "+ supports")
    reader.pick("#edit-target", "ann: Children 😀 cross it every day.")
    reader.click("#post-3 .line")
    reader.pick("#edit-role", "Other")
    assert "2 same view · 0 opposite view · 0 no" in answers()
    assert reader.texts("#n-corrections") == ["Corrected or confirmed: 3 · not saved"]

    again = rerun(reader, findings, tmp_path)
    assert reader.texts("#n-corrections") == ["Corrected or confirmed: 3"]
    said = {post.id: post.sentences[0] for post in again.corpus.threads[0].posts}
    link = said["b"].link
    assert (link.post, link.sentence, link.label, link.score) == ("a", 1, "support", None)
    assert (said["d"].role, said["d"].link) == ("none", None)
    claim = digest_to_dict(again)["claims"][0]
    assert (claim["people_for"], claim["people_against"], claim["people_neither"]) == (2, 0, 0)


def test_themes_a_verdict_and_a_name(read, heard, tmp_path):
    first, second = (theme.name for theme in heard.themes.themes[:2])
    number = next(n for n, own in heard.themes.assigned.items() if own == [0] and n % 6 == 0)
    name = "<b>Ours</b> & theirs"
    reader = read(heard, "#list=&theme=1")
    reader.click("#correct")
    reader.enter("#edit-name", name)
    assert reader.texts("#theme h2") == [name]
    reader.click(f'[data-correct="{number}"]')
    reader.click(f"#against-{number}")
    reader.pick(f"#theme-{number}-0", second)
    reader.click("#close-editor")
    reader.click("#theme .more")
    shown = [reader.texts(own) for own in ("#chart tbody th", "#chart tbody td.n", "#proposal p")]
    assert (shown[0][0], shown[0][-1]) == (second, name) and first not in shown[0]
    assert shown[1] == ["6", "2", "2", "2", *["5", "2", "1", "2"] * 6, "4", "1", "1", "2"]
    assert shown[2][0].startswith("15 for · 9 against · 16 no clear side")

    again = rerun(reader, heard, tmp_path)
    themes = digest_to_dict(again)["themes"]
    assert [theme["name"] for theme in themes] == shown[0]
    assert [str(n) for t in themes for n in (t["people"], *t["verdicts"].values())] == shown[1]

    reader = read(again)
    assert reader.texts("#chart tbody td.n") == shown[1]
    reader.click("#correct")
    (tmp_path / "second").mkdir()
    assert rerun(reader, heard, tmp_path / "second").changes == again.changes


@pytest.mark.parametrize("proposal", [True, False])
def test_the_sample_gives_the_figures_of_the_digest_command(read, heard, tmp_path, proposal):
    if not proposal:
        heard.proposal, heard.verdicts = None, {}
    reader = read(heard)
    reader.click("#correct")
    reader.click("#check")
    for n in range(20):
        if n == 19:
            assert reader.texts("#sample") == []
        if n in (3, 7):
            reader.choose("#editor .comment select", 0)
        if proposal and n in (2, 3, 11):
            reader.click("#editor [aria-pressed=false]")
        reader.click("#check-next")
    assert reader.texts("#n-checked") == [f"Checked: 20 of {40 if proposal else 48}"]
    reader.click("#close-editor")
    shown = reader.texts("#sample p, #sample li")

    sample = digest_to_dict(rerun(reader, heard, tmp_path))["sample"]
    about, figures = sample_notes(sample, "en")
    assert shown == [about, *figures] and len(figures) == (5 if proposal else 1)
    assert sample["theme_accuracy"]["share"] == pytest.approx(1 - 2 / sample["comments"])


def test_hostile_text_is_saved_and_found_again(read, hostile, tmp_path):
    findings = findings_of(hostile)
    reader = read(findings, "#post=4&sentence=1")
    reader.click("#correct")
    reader.pick("#edit-side", "+ supports")
    path = reader.download("#save", tmp_path)
    assert [post["text"] for post in json.loads(path.read_bytes())["posts"]] == [
        hostile.posts[3].text
    ]
    labels = [line.label for line in Edits([path]).correct(findings).corpus.lines]
    assert labels == [None, "attack", "attack", "support", "attack"]
