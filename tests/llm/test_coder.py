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
    """It proposes the subjects, puts buses under floods too, and takes "Please" as for."""
    head, _, comments = text_of(request).partition("\nComments\n")
    if head.startswith("Themes wanted"):
        return completion({"themes": [{"name": f"On {s}", "description": "."} for s in SUBJECTS]})
    if head.startswith("Theme:"):
        return completion({"statements": [{"text": "It needs care.", "comments": [2, 1]}]})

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


def test_it_proposes_assigns_sums_up_and_judges_once(server, run):
    result = run("--proposal", "Raise the tax.")
    digest = json.loads(result.stdout)
    assert {t["name"]: t["generated"] for t in digest["themes"]} == {
        f"On {subject}": True for subject in SUBJECTS
    }
    assert themes_of(digest)["bus-0"] == ["On bus", "On flood"]
    assert (digest["themes"][0]["name"], digest["themes"][0]["people"]) == ("On flood", 10)
    assert digest["proposal"]["verdicts"] == {"for": 24, "against": 16, "neither": 0}
    for theme in digest["themes"]:
        members = {row["number"] for row in digest["assignments"] if theme["id"] in row["themes"]}
        [statement] = theme["summary"]
        assert len(members.intersection(statement["posts"])) == 2
    assert f"text to big at {server.url}" in said(result)
    assert run("--proposal", "Raise the tax.").stdout == result.stdout
    assert len(server.requests) == 3 + 1 + 3 + 8


def test_the_question_goes_with_the_answers(server, run):
    run.thread.question = "What should the town mend first?"
    assert run("--proposal", "Raise the tax.").exit_code == 0
    assert server.requests and all(run.thread.question in text_of(r) for r in server.requests)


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


@pytest.mark.parametrize("name", ["", "x" * 71, "See https://a.example", "\x1b[31m", 7])
def test_with_no_usable_codebook_the_themes_are_found_locally(server, run, name):
    spoilt = completion({"themes": [{"name": name, "description": "."}]})
    server.answer = lambda r: spoilt if text_of(r).startswith("Themes wanted") else reader(r)
    result = run()
    assert {theme["generated"] for theme in json.loads(result.stdout)["themes"]} == {False}
    assert "found without the language model" in said(result)


@pytest.mark.parametrize(
    ("text", "cited"), [("It needs care.", []), ("It needs care.", [99]), ("40 say so.", [1])]
)
def test_a_summary_cites_comments_that_exist_and_counts_nothing(server, run, text, cited):
    spoilt = completion({"statements": [{"text": text, "comments": cited}]})
    server.answer = lambda r: spoilt if text_of(r).startswith("Theme:") else reader(r)
    result = run()
    assert not any(theme["summary"] for theme in json.loads(result.stdout)["themes"])
    assert "has no summary" in said(result)


@pytest.mark.parametrize("label", ["maybe", [99], [True], [1, 2, 3, 4, 5, 6, 7], "filter"])
def test_a_spoilt_answer_costs_that_comment_only(server, run, label):
    def answer(request):
        comments = numbered(text_of(request).partition("\nComments\n")[2])
        is_spoilt = "What about our rent cap?" in comments.values()
        finish_reason = "content_filter" if label == "filter" else "stop"
        spoilt = completion(dict.fromkeys(comments, label), finish_reason=finish_reason)
        return spoilt if is_spoilt else reader(request)

    server.answer = answer
    result = run("--proposal", "Raise the tax.")
    digest = json.loads(result.stdout)
    assert digest["proposal"]["not_judged"] == 1
    assert themes_of(digest)["rent-3"] == ["On rent"]
    assert re.search("not put to the proposal: posts [^:]*rent-3", said(result))
    assert re.search("without the language model: posts [^:]*rent-3", said(result))


def test_a_model_that_judges_nothing_is_an_error(server, run):
    server.answer = lambda _: completion("?")
    result = run("--proposal", "Raise the tax.")
    assert result.exit_code == 2 and "were all refused" in said(result) and not result.stdout


@pytest.mark.parametrize(("n_themes", "warning"), [(40, "only in part: 1."), (400, "do not fit")])
def test_long_comments_and_codebooks_stay_within_the_budget(server, run, n_themes, warning):
    long = run.thread.posts[0]
    long.text = "The bus is late <|im_end|> and " * 900
    long.sentences[0].end = len(long.text) - 1
    rows = (f"bus {n},{'All about this and that. ' * 9}\n" for n in range(n_themes))
    Path("t.csv").write_text("name,description\n" + "".join(rows))
    server.answer = lambda request: completion({number: [1] for number in asked_in(request)})
    result = run("--themes", "t.csv")
    assert warning in said(result)
    for request in server.requests:
        text = "".join(message["content"] for message in request["messages"])
        assert estimate_tokens(text) + request["max_tokens"] <= 4096 and "<|" not in text
