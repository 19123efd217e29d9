"""Each export, loaded by the program it is meant for. `.ci/consumers` installs them."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.export.text import one_line

from .samples import HOSTILE, MODEL, analysed, chain, hostile, labels, post, road

pytestmark = pytest.mark.slow

HOME = Path(__file__).parents[2] / "build" / "consumers"

ARGUEBUF = """
import json, sys, arguebuf
graph = arguebuf.load.file(sys.argv[1])
links = [
    [source.plain_text, type(node.scheme).__name__.lower(), target.plain_text]
    for node in graph.scheme_nodes.values()
    for source in graph.incoming_nodes(node)
    for target in graph.outgoing_nodes(node)
]
print(json.dumps({"atoms": [a.plain_text for a in graph.atom_nodes.values()], "links": links}))
"""

CONVOKIT = """
import json, sys, convokit
corpus = convokit.Corpus(sys.argv[1])
corpus.dump("again", base_path=".")
print(json.dumps({
    "meta": dict(corpus.meta),
    "whole": [c.check_integrity(verbose=False) for c in corpus.iter_conversations()],
    "conversations": {c.id: dict(c.meta) for c in corpus.iter_conversations()},
    "utterances": {
        u.id: [u.reply_to, u.speaker.id, u.timestamp, u.text, dict(u.meta)]
        for u in corpus.iter_utterances()
    },
}))
"""


def require(is_installed, name):
    if not is_installed:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{name} is not installed: run .ci/consumers")


def load(command, threads, path):
    Outputs(path).write(threads)
    env = os.environ | {"HOME": str(path.parent)}  # ConvoKit writes its settings there
    done = subprocess.run([*command, path], capture_output=True, env=env, cwd=path.parent)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout.splitlines()[-1])


def in_python(package, script):
    require(any(HOME.glob(f"venv/lib/*/site-packages/{package}")), package)
    return [HOME / "venv/bin/python", "-c", script]


def argdown():
    is_installed = shutil.which("node") and (HOME / "node_modules/@argdown/core").is_dir()
    require(is_installed, "@argdown/core")
    return ["node", Path(__file__).with_name("load_argdown.cjs"), HOME]


def links(*threads, shown=str):
    return sorted(
        [shown(text), link[0], shown(link[1])]
        for thread in threads
        for text, (_, *link) in labels(thread).items()
        if link
    )


def test_arguebuf_loads_aif(tmp_path):
    found = load(in_python("arguebuf", ARGUEBUF), [road(), hostile()], tmp_path / "map.aif.json")
    assert sorted(found["links"]) == links(road(), hostile())
    assert len(found["atoms"]) == 6 + len(HOSTILE)


def test_arguebuf_loads_brat(tmp_path):
    Outputs(tmp_path / "out.brat").write([road()])
    command = [*in_python("arguebuf", ARGUEBUF), tmp_path / "out.brat/00001-0042.ann"]
    found = json.loads(subprocess.check_output(command))
    assert sorted(found["links"]) == links(road())


def test_convokit_loads_the_corpus(tmp_path):
    flat = analysed(
        post("007", None, "a", ("Yes.", "claim")), post("b", None, None, ("No.", "claim"))
    )
    threads = [road(), road(), hostile(), flat]
    found = load(in_python("convokit", CONVOKIT), threads, tmp_path / "out.convokit")
    assert found["whole"] == [True] * 5
    assert found["meta"] == {"argthread_model": MODEL["name"], "argthread_model_version": "9.8.7"}
    assert found["conversations"]["007"] == {"forum": "Streets", "argthread_thread": "0042"}
    utterances = found["utterances"]
    assert [u[3] for u in utterances.values()] == [p.text for t in threads for p in t.posts]
    assert utterances["007"][:3] == [None, "resident_1", 1714554000]
    parent, _, _, _, meta = utterances["1234567890123456789~2"]
    assert parent == meta["argthread_sentences"][1]["link"]["post"] == "007~2"


def test_argdown_parses_the_map(tmp_path):
    threads = [road(), hostile(), chain(300)]
    found = load(argdown(), threads, tmp_path / "map.argdown")
    assert found["errors"] == found["arguments"] == []
    texts = {title: s["text"].strip() for title, s in found["statements"].items()}
    relations = sorted([texts[a], kind, texts[b]] for a, kind, b in found["relations"])
    assert relations == links(*threads, shown=one_line)
    assert found["statements"]["S2"]["data"] == {
        "author": "resident_1",
        "post": "007",
        "score": 0.75,
    }
    assert found["statements"]["S2"]["tags"] == ["premise"]
    assert found["sections"] == [
        {"thread": thread.id, "model": MODEL["name"], "model_version": "9.8.7"}
        for thread in threads
    ]


def test_argdown_takes_any_punctuation_as_text(tmp_path):
    rng = random.Random(0)
    pieces = [*"\\@#*_[],.:<>/(){};-+=!'\"`|~^&%$?  aA1", "//", "/*", "*/", "-->", "===", ":)"]
    texts = [one_line("".join(rng.choices(pieces, k=rng.randint(1, 9)))) or "a" for _ in range(600)]
    thread = analysed(*(post(str(i), None, t, (t, "claim")) for i, t in enumerate(texts)))
    found = load(argdown(), [thread], tmp_path / "map.argdown")
    assert found["errors"] == found["relations"] == []
    statements = found["statements"].values()
    assert [s["text"].strip() for s in statements] == texts
    assert [s["data"]["author"] for s in statements] == texts
    assert {tuple(s["tags"]) for s in statements} == {("claim",)}
