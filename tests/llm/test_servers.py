"""The shapes in which real servers differ, each as a local mock."""

import pytest

from spacy_argthread.llm.client import Client
from spacy_argthread.llm.connection import key_variable
from spacy_argthread.llm.server import AnswerError

from .stand_in import completion, failure
from .test_client import GOOD, KEY, question


def test_openais_credentials_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", f"secret-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret-header")
    server.script = [GOOD]
    assert Client(server.url, "big").ask(question()) == 4
    assert "secret" not in str(server.seen)


@pytest.mark.parametrize(
    ("url", "is_openai"),
    [
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://myapi.openai.example/api.openai.com", False),
    ],
)
def test_which_variable_a_url_takes(url, is_openai):
    assert (key_variable(url) == "OPENAI_API_KEY") == is_openai


@pytest.mark.parametrize("ending", ["", "/chat/completions"])
def test_azure_gets_its_version_and_its_header(server, monkeypatch, ending):
    monkeypatch.setenv("ARGTHREAD_LLM_API_KEY", KEY)
    server.script = [GOOD]
    Client(f"{server.url}/deployments/big{ending}?api-version=2024-10-21", "big").ask(question())
    ((path, headers),) = server.seen
    assert path == "/v1/deployments/big/chat/completions?api-version=2024-10-21"
    assert headers["api-key"] == KEY


@pytest.mark.parametrize("complaint", ["This response_format type is unavailable", "Bad request"])
@pytest.mark.parametrize("taken", ["json_object", None])
def test_a_server_that_rejects_the_schema_is_asked_without(server, client, complaint, taken):
    def kind(request):
        return request.get("response_format", {}).get("type")

    server.answer = lambda request: GOOD if kind(request) == taken else failure(400, complaint)
    assert client.ask(question("a")) == 4
    n_requests = len(server.requests)
    assert client.ask(question("b")) == 4 and len(server.requests) == n_requests + 1


def test_a_server_that_ignores_the_schema_may_add_remarks(server, client):
    server.script = [completion('Here it is:\n```json\n{"n": 4}\n```\nI chose it {gladly}.')]
    assert client.ask(question()) == 4


@pytest.mark.parametrize(
    "response",
    [
        (200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}, {}),
        (200, {"choices": [{"finish_reason": "stop", "index": 0}]}, {}),
        (200, {"choices": [{"message": None}]}, {}),
        (200, {"choices": []}, {}),
        (200, {"usage": {"prompt_tokens": 9}}, {}),
        (200, {"choices": [{"message": {"content": None, "refusal": "I cannot."}}]}, {}),
        (400, {"error": {"message": "No", "code": "content_filter"}}, {}),
        failure(403, "Your input was flagged by moderation"),
    ],
)
def test_a_filtered_request_costs_only_itself(server, client, response):
    server.answer = lambda _: response
    with pytest.raises(AnswerError):
        client.ask(question())
    server.answer = lambda _: GOOD
    assert client.ask(question()) == 4
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


def test_geminis_delay_is_obeyed(server, client, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    error = {"message": "Quota exceeded", "details": [{"retryDelay": "37s"}]}
    server.script = [(429, [{"error": error}], {}), GOOD]
    assert client.ask(question()) == 4 and sum(waits) == pytest.approx(37, abs=0.5)


@pytest.mark.parametrize("setting", ["obeyed", "ignored", "rejected"])
def test_a_model_that_thinks_away_its_tokens_still_answers(server, client, setting):
    def answer(request):
        if setting == "rejected" and "reasoning_effort" in request:
            return failure(400, "invalid think value")
        if setting == "obeyed" and request.get("reasoning_effort") == "none":
            return GOOD
        if setting != "obeyed" and request["max_tokens"] > 5000:
            return completion({"n": 4}, usage=(900, 5000))
        choice = {"message": {"content": "", "reasoning": "Hmm"}, "finish_reason": "length"}
        return 200, {"choices": [choice]}, {}

    server.answer = answer
    assert client.ask(question("a")) == 4
    n_requests = len(server.requests)
    assert client.ask(question("b")) == 4 and len(server.requests) == n_requests + 1
