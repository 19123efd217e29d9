import json

import pytest
from typer.testing import CliRunner

from spacy_argthread.cli import app

from ..helpers import gold_thread, labelled_post
from .stand_in import all_claims, asked_in, completion, text_of

KEY = "sk-a-secret-of-the-test"


@pytest.fixture
def run(server):
    def invoke(command, *arguments):
        options = ["--model", "llm", "--llm-url", server.url, "--llm-model", "big"]
        given = [command, *options, *map(str, arguments)]
        return CliRunner().invoke(app, given, catch_exceptions=False)

    return invoke


def write(path, *threads):
    path.write_text("".join(json.dumps(thread) + "\n" for thread in threads))
    return path


def about(*topics):
    return [{"id": topic, "posts": [{"text": f"Close the {topic}."}]} for topic in topics]


def nonsense_on(topic):
    return lambda request: completion("?") if topic in text_of(request) else all_claims(request)


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


@pytest.mark.parametrize("command", ["analyze", "digest", "report", "evaluate"])
def test_no_name_reaches_the_server(server, run, tmp_path, command):
    posts = [
        {"id": "by-Wilhelmina", "author": "Wilhelmina Okafor", "text": "Ask Tobias Lindqvist."},
        {"parent": "by-Wilhelmina", "author": "zoltan77", "text": "No, Wilhelmina Okafor. Never."},
        {"parent": "by-Wilhelmina", "text": "> No, Wilhelmina Okafor.\n\n@zoltan77 is right."},
    ]
    labelled = gold_thread().to_dict()
    labelled["posts"][0]["author"] = "Tobias Lindqvist"
    source = write(tmp_path / "in.jsonl", {"id": "Okafor", "posts": posts}, labelled)
    out = tmp_path / ("out.html" if command == "report" else "out.json")
    names = ("Wilhelmina", "Okafor", "Tobias", "Lindqvist", "zoltan")
    result = run(command, source, "--pseudonymize", "-o", out)
    assert result.exit_code == 0 and f"pseudonymized text to big at {server.url}" in result.stderr
    sent = json.dumps(server.requests)
    assert "person_" in sent and not [name for name in names if name in sent]
    assert ("Close the road" in sent) == (command in ("analyze", "evaluate"))
    run(command, source, "-o", out)
    assert all(name in json.dumps(server.requests) for name in names)


def test_a_refused_thread_is_named_and_the_rest_is_kept_and_cached(server, run, tmp_path):
    source = write(tmp_path / "in.jsonl", *about("road", "park", "pool"))
    server.answer = nonsense_on("park")
    result = run("analyze", source, "--receipt", tmp_path / "receipt.json")
    assert result.exit_code == 1 and ids(result.stdout) == ["road", "pool"]
    assert "in.jsonl:2, thread 'park': big gave no usable answer" in result.stderr
    assert "4 requests, 3,000 tokens in, 40 out" in result.stderr
    receipt = json.loads((tmp_path / "receipt.json").read_text())
    assert (receipt["threads"], receipt["refused"][0]["thread"]) == (2, "park")
    server.answer = all_claims
    again = run("analyze", source)
    assert again.exit_code == 0 and ids(again.stdout) == ["road", "park", "pool"]
    assert len(server.requests) == 5 and "2 answered from the cache" in again.stderr


def test_a_refused_comment_costs_its_table_only_its_own_labels(server, run, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("id,text\na,Close the road.\nb,Close the park.\nc,Close the pool.\n")
    server.answer = nonsense_on("park")
    result = run("analyze", source)
    roles = [post["sentences"][0].get("role") for post in json.loads(result.stdout)["posts"]]
    assert (result.exit_code, roles) == (1, ["claim", None, "claim"])
    assert "post 'b': has no labels" in result.stderr


def test_a_digest_warns_of_the_posts_that_were_refused(server, run, tmp_path):
    server.answer = nonsense_on("park")
    result = run("digest", write(tmp_path / "in.jsonl", *about("road", "park")))
    assert result.exit_code == 1 and "Warning: 1 more comment is missing" in result.stdout


def test_a_run_whose_server_died_is_resumed_past_a_refusal(server, run, tmp_path):
    source = write(tmp_path / "in.jsonl", *about("road", "park", "pool", "mall"))
    options = [source, "-o", tmp_path / "out.jsonl", "--llm-requests", 1]
    server.answer = lambda r: None if "mall" in text_of(r) else nonsense_on("park")(r)
    result = run("analyze", *options)
    assert result.exit_code == 2 and "2 threads are in" in result.stderr
    assert (
        "not by xx_llm:other" in run("analyze", *options, "--resume", "--llm-model", "other").stderr
    )
    server.answer = nonsense_on("park")
    assert run("analyze", *options, "--resume").exit_code == 1
    assert ids((tmp_path / "out.jsonl").read_text()) == ["road", "pool", "mall"]


@pytest.mark.parametrize("n_threads", [2, 90])
def test_a_model_that_never_answers_leaves_the_old_output(server, run, tmp_path, n_threads):
    source = write(tmp_path / "in.jsonl", *about(*(f"road{i}" for i in range(n_threads))))
    out = write(tmp_path / "out.jsonl", "old")
    server.answer = nonsense_on("road")
    assert run("analyze", source, "-o", out, "--llm-requests", 1).exit_code == 2
    assert out.read_text() == '"old"\n' and len(server.requests) < 90


def test_the_key_is_sent_and_never_written(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("ARGTHREAD_LLM_API_KEY", KEY)
    source = write(tmp_path / "in.jsonl", *about("road", "park"))
    server.answer = lambda r: completion(KEY) if "park" in text_of(r) else all_claims(r)
    result = run("analyze", source, "-o", tmp_path / "o.jsonl", "--receipt", tmp_path / "r.json")
    assert set(server.keys) == {f"Bearer {KEY}"} and KEY not in result.output
    written = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) == 4 and not any(KEY in text for text in written)


def test_evaluate_counts_a_refused_thread_as_missed(server, run, tmp_path):
    server.answer = nonsense_on("park")
    whole = {"posts": [labelled_post("a", None, ("Close the park.", "claim"))]}
    source = write(
        tmp_path / "gold.jsonl",
        whole,
        {"posts": [labelled_post("a", None, ("Close it.", "claim"))]},
    )
    result = run("evaluate", source)
    assert result.exit_code == 1 and "1 of 2, count as missed" in result.stderr
    assert json.loads(result.stdout)["claim_r"] == 0.5


def test_the_demo(server, run):
    server.answer = lambda request: completion(dict.fromkeys(asked_in(request), "claim"))
    result = run("demo")
    assert "claim" in result.stdout and "big's own" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model llm --llm-model big", "needs --llm-url"),
        ("--model llm --llm-url URL", "needs --llm-url"),
        ("--llm-url URL --llm-model big", "go with --model llm"),
        ("--model llm --llm-url URL --llm-model big --engine ray", "use --llm-requests"),
        ("--model llm --llm-url URL --llm-model big --min-score 0.5", "needs probabilities"),
    ],
)
def test_nothing_is_sent_without_all_three_options(server, tmp_path, options, message):
    source = write(tmp_path / "in.jsonl", *about("road"))
    given = ["analyze", str(source), *options.replace("URL", server.url).split()]
    result = CliRunner().invoke(app, given)
    assert result.exit_code == 2 and message in result.stderr and not server.requests
