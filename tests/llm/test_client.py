import sys
import threading

import pytest

from spacy_argthread import ArgthreadError
from spacy_argthread.llm.client import Client, Question
from spacy_argthread.llm.server import AnswerError

from .stand_in import completion, failure, text_of

GOOD = completion({"n": 4}, usage=(30, 5))
KEY = "sk-a-secret-of-the-test"


def even(answer):
    if answer.get("n") not in (2, 4, 6):
        raise ValueError("n must be even")
    return answer["n"]


def question(text="Give a number."):
    return Question("Answer in JSON.", text, {"type": "object"}, even)


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"n": 4}\n```',
        '<think>Is it {"n": 2}?</think>\n{"n": 4}',
        'Not {"n": 2}, I think.\n{"n": 4, "why": {"n": 6}}\n',
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": '{"n": 4}'}],
    ],
)
def test_reasoning_and_fences_are_passed_over(server, client, content):
    server.script = [completion(content)]
    assert client.ask(question()) == 4
    assert str(client.usage) == "1 request, 0 tokens in, 0 out, no count for 1"


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (completion("Bananas!"), "must be a JSON object"),
        (completion('{"m": {"n": 2},'), "must be a JSON object"),
        (completion(None), "is empty"),
        (completion('<think>Perhaps {"n": 2}'), "is empty"),
        (completion('{"n": 2, "n": 4}'), "a key twice"),
        (completion({"n": 3}), "n must be even"),
        (completion({"n": 2}, finish_reason="length"), "cut off"),
        (completion({"n": 2}, usage=(4000, 200)), "more than the stated context"),
        (completion({"n": 2}, usage=(2048, 5)), "cut the request to 2,048"),
    ],
)
def test_a_bad_answer_is_asked_again_once_with_its_error(server, client, bad, reason):
    server.script = [bad, bad, bad, GOOD]
    with pytest.raises(AnswerError, match=reason):
        client.ask(question())
    assert [reason in text_of(request) for request in server.requests] == [False, True]
    assert [client.ask(question()), client.ask(question())] == [4, 4]
    assert (len(server.requests), client.usage.cached) == (4, 1)


def test_fewer_tokens_than_words_show_a_cut_request(server, client):
    server.answer = lambda _: completion({"n": 2}, usage=(700, 5))
    assert client.ask(question("word " * 600)) == 2
    with pytest.raises(AnswerError, match="cut the request to 700"):
        client.ask(question("word " * 1000))


def test_the_cache_is_per_model_and_survives_damage(server, client, tmp_path):
    server.answer = lambda _: GOOD
    for model in ("big", "big", "other"):
        Client(server.url, model).ask(question())
    assert len(server.requests) == 2
    for file in tmp_path.rglob("v1-*"):
        file.write_text('{"n')
    assert client.ask(question()) == 4 and len(server.requests) == 3


def test_a_question_over_the_budget_is_not_sent(server, client):
    with pytest.raises(AnswerError, match="does not fit"):
        client.ask(question("word " * 3000))
    assert not server.requests


def test_retry_after_is_obeyed(server, client, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.script = [failure(429, "slow down", {"Retry-After": "7"}), GOOD]
    assert client.ask(question()) == 4
    assert sum(waits) == pytest.approx(7, abs=0.5)


def test_a_reasoning_model_gets_the_settings_that_it_takes(server, client):
    def answer(request):
        if "max_tokens" in request:
            return failure(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return failure(400, "Unsupported: 'temperature'") if "temperature" in request else GOOD

    server.answer = answer
    assert [client.ask(question(text)) for text in "ab"] == [4, 4]
    assert [r.get("max_completion_tokens") for r in server.requests] == [None, 1024, 1024, 1024]


@pytest.mark.parametrize(
    ("response", "message", "goes_on"),
    [
        (failure(400, f"too long, {KEY}"), "400: 'too long", True),
        (failure(401, f"wrong key {KEY}"), "read from ARGTHREAD_LLM_API_KEY", False),
        (failure(404, "no such model"), "ends in /v1", False),
        (failure(429, "quota", {"Retry-After": "0.01"}), "429: 'quota'", False),
        (failure(307, "moved", {"Location": "/elsewhere"}), "not followed", False),
        ((200, f"<html>{KEY}", {}), "did not answer as an OpenAI-compatible", False),
        (None, "no answer from the language model at http://127.0.0.1", False),
    ],
)
def test_a_failing_server_is_named_without_the_key(server, monkeypatch, response, message, goes_on):
    monkeypatch.setenv("ARGTHREAD_LLM_API_KEY", KEY)
    server.answer = lambda _: response
    with pytest.raises(ArgthreadError, match=message) as caught:
        Client(server.url, "big").ask(question())
    assert isinstance(caught.value, AnswerError) == goes_on and KEY not in str(caught.value)
    assert set(server.keys) == {f"Bearer {KEY}"}


def test_requests_run_side_by_side_and_results_keep_their_order(server, client):
    together = threading.Barrier(4, timeout=30)

    def answer(request):
        if len(text_of(request)) == 1:
            together.wait()
        return completion({"n": int(text_of(request)[0])})

    server.answer = answer
    results = [result for _, result in client.map(client.ask, map(question, "6342"))]
    assert isinstance(results.pop(1), AnswerError) and results == [6, 4, 2]


@pytest.mark.parametrize(
    "form", ["", "{}/v1", "ftp://{}", "http://me:secret@{}/v1", "http://{}/v1?key=secret"]
)
def test_only_a_whole_address_with_no_secret_is_taken(server, form):
    with pytest.raises(ArgthreadError, match="URL") as caught:
        Client(form.format(f"127.0.0.1:{server.server_port}"), "big")
    assert "secret" not in str(caught.value)


def test_without_the_client_the_error_names_the_extra(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(ArgthreadError, match=r"spacy-argthread\[llm\]"):
        Client(server.url, "big")
