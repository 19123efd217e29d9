import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app
from spacy_argthread.llm.client import estimate_tokens

from ..digest.samples import SUBJECTS, consultation  # noqa: F401
from .stand_in import asked_in, completion, text_of


def numbered(text):
    return {n: json.loads(said) for n, said in re.findall(r'^(\d+): (".*")$', text, re.MULTILINE)}


def reader(request):
    """It names a theme by its subject, puts buses under floods too, and takes "Please" as for."""
    head, _, comments = text_of(request).partition("\nComments\n")
    if head.startswith("Phrases"):
        return completion({"name": f"On {next(s for s in SUBJECTS if s in head)}"})

    def label(text):
        if head.startswith("Proposal"):
            return "for" if text.startswith("Please") else "against"
        about = [s for s in SUBJECTS if s in text] + ["flood"] * ("bus" in text)
        return [int(n) for s in about for n, theme in numbered(head).items() if s in theme]

    return completion({n: label(text) for n, text in numbered(comments).items()})


@pytest.fixture
def run(server, consultation, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    server.answer = reader

    def run(*options):
        Path("in.json").write_text(json.dumps(consultation.to_dict()))
        llm = ["--model", "llm", "--llm-url", server.url, "--llm-model", "big"]
        command = ["digest", "in.json", "--theme-encoder", "words", "--to", "json", *llm, *options]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    run.thread = consultation
    return run


def themes_of(digest):
    names = {theme["id"]: theme["name"] for theme in digest["themes"]}
    return {row["post"]: [names[id] for id in row["themes"]] for row in digest["assignments"]}


def said(result):
    return " ".join(result.stderr.split())


def test_it_names_assigns_and_judges_once_and_the_names_are_marked(server, run):
    result = run("--proposal", "Raise the tax.")
    digest = json.loads(result.stdout)
    assert {t["name"]: t["generated"] for t in digest["themes"]} == {
        f"On {subject}": True for subject in SUBJECTS
    }
    assert themes_of(digest)["bus-0"] == ["On bus", "On flood"]
    assert (digest["themes"][0]["name"], digest["themes"][0]["people"]) == ("On flood", 10)
    assert digest["proposal"]["verdicts"] == {"for": 24, "against": 16, "neither": 0}
    assert f"text to big at {server.url}" in said(result) and "14 requests" in said(result)
    text = run("--proposal", "Raise the tax.", "--to", "markdown").stdout
    assert "On bus (generated name)" in text and "the language model big assigned" in text
    assert len(server.requests) == 8 + 3 + 3


def test_a_codebook_keeps_its_names_and_its_examples(server, run):
    Path("t.csv").write_text("name,examples\nbus,Please see to the rent cap.\nrent,\n")
    digest = json.loads(run("--themes", "t.csv").stdout)
    found = themes_of(digest)
    assert [found[post] for post in ("rent-0", "rent-1", "clinic-0")] == [["bus"], ["rent"], []]
    assert not any(theme["generated"] for theme in digest["themes"])


def test_a_column_needs_no_request(server, run):
    assert run("--group-by", "ward").exit_code == 0 and not server.requests


def test_pseudonyms_come_before_any_request(server, run):
    first, second = run.thread.posts[:2]
    first.author, second.text = "Wilhelmina Okafor", "Wilhelmina Okafor's bus fare is high."
    second.sentences[0].end = len(second.text)
    assert run("--proposal", "Raise the tax.", "--pseudonymize").exit_code == 0
    sent = json.dumps(server.requests)
    assert "person_1's bus" in sent and "Okafor" not in sent


@pytest.mark.parametrize("name", ["", "x" * 61, "See https://a.example", "\x1b[31m", 7, "on RENT"])
def test_a_theme_with_no_usable_name_keeps_its_phrases(server, run, name):
    def answer(request):
        is_named = text_of(request).startswith("Phrases") and re.search(
            "bus|rent", text_of(request)
        )
        is_twin = name == "on RENT"
        is_spoilt = is_named and (is_twin or is_named[0] == "bus")
        return completion({"name": name}) if is_spoilt else reader(request)

    server.answer = answer
    themes = json.loads(run().stdout)["themes"]
    [plain] = [theme["name"] for theme in themes if not theme["generated"]]
    assert plain.startswith(("Bus", "Rent"))


@pytest.mark.parametrize("label", ["maybe", [99], [True], [1, 2, 3, 4], None])
def test_no_label_is_invented(server, run, label):
    def answer(request):
        comments = numbered(text_of(request).partition("\nComments\n")[2])
        is_spoilt = "What about our rent cap?" in comments.values()
        return completion(dict.fromkeys(comments, label)) if is_spoilt else reader(request)

    server.answer = answer
    result = run("--proposal", "Raise the tax.")
    digest = json.loads(result.stdout)
    assert digest["proposal"]["not_judged"] == 8
    assert themes_of(digest)["rent-3"] == ["On rent"]
    assert re.search("not put to the proposal: posts [^:]*rent-3", said(result))
    assert re.search("without the language model: posts [^:]*rent-3", said(result))


def test_a_model_that_judges_nothing_is_an_error(server, run):
    server.answer = lambda _: completion("?")
    result = run("--proposal", "Raise the tax.")
    assert result.exit_code == 2 and "judged no comment" in said(result) and not result.stdout


@pytest.mark.parametrize(("n_themes", "model"), [(40, "big"), (400, None)])
def test_long_comments_and_codebooks_stay_within_the_budget(server, run, n_themes, model):
    long = run.thread.posts[0]
    long.text = "The bus is late <|im_end|> and " * 900
    long.sentences[0].end = len(long.text) - 1
    rows = (f"bus {n},{'All about this and that. ' * 9}\n" for n in range(n_themes))
    Path("t.csv").write_text("name,description\n" + "".join(rows))
    server.answer = lambda request: completion({number: [1] for number in asked_in(request)})
    result = run("--themes", "t.csv")
    assert json.loads(result.stdout)["theme_method"]["language_model"] == model
    assert ("read only in part: 1." if model else "do not fit in a request") in said(result)
    for request in server.requests:
        text = "".join(message["content"] for message in request["messages"])
        assert estimate_tokens(text) + request["max_tokens"] <= 4096 and "<|" not in text
