"""Labelled threads, as fixtures for the tests of the digest and of the report."""

import json
import math
import random
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from spacy_argthread import Link, Post, Sentence, Thread, make_digest
from spacy_argthread.cli import app
from spacy_argthread.thread.post import Verdict

PROPOSAL = "Raise the council tax."
MODEL = {
    "name": "en_test",
    "version": "1.2",
    "accuracy": {"role_macro": 61.2, "intra": 31, "inter": 20, "stance_macro": 52, "data": "chats"},
}
HOSTILE = [
    "</script><script>window.hacked = 1</script>",
    '<img src=x onerror="window.hacked = 1"> <!-- <script>',
    "[click](javascript:alert(1)) **bold** `code` &amp; $script ${data} {n} | ~~x~~",
    "\x1b[31mred\x07 \x9b \u202eback \u2028 \x00 😀 end",
    "1. # - = > ![x](y.png) \\",
]

SUBJECTS = {
    "bus": ["night bus", "bus fare", "bus timetable"],
    "library": ["library books", "library hours", "library staff"],
    "flood": ["flood wall", "flood drains", "flood warning"],
    "playground": ["playground swings", "playground fence", "playground sand"],
    "recycling": ["recycling bins", "recycling lorry", "recycling depot"],
    "rent": ["rent cap", "rent arrears", "rent deposit"],
    "clinic": ["clinic nurses", "clinic queue", "clinic pharmacy"],
    "broadband": ["broadband cable", "broadband speed", "broadband contract"],
}


def make_post(id, *sentences, parent=None, author=None, **fields):
    """A sentence is (text, role), then optionally a Link or None, then Sentence's other fields."""
    text, built = "", []
    for said, role, *rest in sentences:
        link, more = (*rest, None, None)[:2]
        built.append(Sentence(len(text), len(text) + len(said), role=role, link=link, **more or {}))
        text += said + " "
    return Post(text.rstrip(" "), id=id, parent=parent, author=author, sentences=built, **fields)


def digest_from(*threads, **options):
    """Of labelled threads or lists of posts, with nothing to download."""
    threads = [t if isinstance(t, Thread) else Thread(t) for t in threads]
    return make_digest(threads, **{"model": "sm", "theme_encoder": "words", **options})


def guessed(side, score=0.9):
    return Verdict(side, score, {"for": 1, "against": -1, "neither": 0}[side] * (1.5 * score - 0.5))


def noisy_crowd(size, bias=0.0):
    """Comments whose words tell their true sides, which are returned too, and a model that errs.

    `bias` makes it lean towards `for`.
    """
    rng = random.Random(0)
    words = [word for things in SUBJECTS.values() for word in things]
    truth = rng.choices(["for", "against", "neither"], [0.35, 0.55, 0.1], k=size)
    posts = []
    for n, side in enumerate(truth):
        sign = {"for": 1, "against": -1, "neither": 0}[side]
        own = words[12 - 6 * sign - 6 :][:12]
        text = "Think of the {}, the {} and the {}.".format(*rng.sample(own, 3))
        lean = 0.9 * math.tanh(sign + bias + rng.gauss(0, 1))
        verdict = Verdict("for" if lean > 0 else "against", (0.9 + abs(lean)) / 2, lean)
        posts.append(make_post(str(n), (text, "claim"), verdict=verdict))
    return Thread(posts, proposal=PROPOSAL, model=MODEL), truth


@pytest.fixture(scope="session")
def post():
    return make_post


@pytest.fixture(scope="session")
def digest_of():
    def digest(*threads, **options):
        return digest_from(*threads, **options).to_dict()

    return digest


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command on one thread, with nothing to download."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARGTHREAD_THEME_ENCODER", "words")

    def run(command, thread, *options):
        (tmp_path / "in.json").write_text(json.dumps(thread.to_dict()))
        model = ["--model", "sm"] * (command != "convert")
        return CliRunner().invoke(app, [command, "in.json", *model, *options])

    return run


@pytest.fixture
def consultation():
    """Six flat comments on each of eight subjects. A comment's id starts with its subject."""
    posts = [
        make_post(
            f"{subject}-{n}",
            (form.format(things[n % 3]), "claim"),
            author=f"{subject}_{min(n, 4)}",
            meta={"ward": "north" if n < 2 else "south"},
        )
        for subject, things in SUBJECTS.items()
        for n, form in enumerate(["Please see to the {}."] * 3 + ["What about our {}?"] * 3)
    ]
    return Thread(posts, id="town", model=MODEL)


@pytest.fixture
def judged(consultation):
    """In each theme the north is for, and the south's last person is on both sides."""
    sides = ["for", "for", "against", "neither", "for", "against"]
    posts = [replace(p, verdict=guessed(sides[n % 6])) for n, p in enumerate(consultation.posts)]
    return replace(consultation, posts=posts, proposal=PROPOSAL)


@pytest.fixture
def heard(judged):
    return digest_from(judged)


@pytest.fixture
def coded(judged):
    """As `heard`, but it keeps one theme for each subject, whatever would be found."""
    themes = [
        {"id": f"t{n}", "name": subject, "seeds": [f"What about our {t}?" for t in things]}
        for n, (subject, things) in enumerate(SUBJECTS.items(), 1)
    ]
    return digest_from(judged, corrections={"edit": "keep", "source": "found", "themes": themes})


@pytest.fixture
def debate():
    """Analysed by a model, apart from one corrected sentence."""
    cause = {"score": 0.8}
    posts = [
        make_post(
            "a",
            ("Close Mill Road to cars.", "claim", None, {"score": 0.95}),
            ("Children 😀 cross it every day.", "premise", Link("a", 0, "support", 0.9), cause),
            author="ann",
            meta={"ward": "north", "url": "https://forum.example/a"},
        ),
        make_post(
            "b",
            ("The shops would lose trade.", "claim", Link("a", 0, "attack", 0.7), {"score": 0.9}),
            parent="a",
            author="bob",
            meta={"ward": "south"},
        ),
        make_post(
            "c",
            (
                "Walkers spend more.",
                "claim",
                Link("b", 0, "attack"),
                {"extra": {"corrected": True}},
            ),
            parent="b",
            author="ann",
            meta={"ward": "north"},
        ),
        make_post(
            "d",
            ("The school has moved.", "claim", Link("a", 1, "attack", 0.3), {"score": 0.6}),
            parent="a",
            author="dee",
            meta={"ward": "south", "parent_inferred": True},
        ),
        make_post(
            "e",
            ("Mill Road should be closed to cars!", "claim", Link("a", 0, "support", 0.8), cause),
            parent="a",
            author="eve",
            meta={"ward": "east"},
        ),
    ]
    return Thread(posts, id="mill", model=MODEL)


@pytest.fixture
def hostile():
    """Each hostile text is a claim, an author, an id and a field."""
    posts = [
        make_post(
            text,
            (text, "claim", Link(HOSTILE[0], 0, "attack") if i else None),
            parent=HOSTILE[0] if i else None,
            author=text,
            time=text,
            meta={text: text, "url": "javascript:alert(1)", "__proto__": "x"},
        )
        for i, text in enumerate(HOSTILE)
    ]
    return Thread(posts, id=HOSTILE[1], model={"name": HOSTILE[1]})


@pytest.fixture(scope="session")
def crowd():
    """Three threads of random claims, with copies, opposites, votes and comments with no claim."""
    rng = random.Random(0)
    verbs = ["We need more", "We need fewer", "Please ban", "I support", "Do not remove"]
    things = ["bike lanes", "night buses", "park benches", "street lights", "parking meters"]
    reasons = ["They cost money.", "My children use them.", "Nobody asked for them."]

    labels = ["support", "attack", "attack", None]

    def score():
        return round(rng.random(), 2)

    def one(n):
        parent = str(rng.randrange(n)) if n and rng.random() < 0.7 else None
        link = parent and Link(parent, rng.randrange(2), rng.choice(labels), score())
        role = "claim" if rng.random() < 0.9 else "none"
        own = Link(str(n), 0, rng.choice(["support", "support", "attack"]), score())
        return make_post(
            str(n),
            (f"{rng.choice(verbs)} {rng.choice(things)}.", role, link, {"score": score()}),
            (rng.choice(reasons), "premise", own, {"score": score()}),
            parent=parent,
            author=f"resident_{rng.randrange(60)}" if n % 9 else None,
            meta={"agrees": rng.randrange(9), "disagrees": rng.randrange(40)}
            if n % 17 == 0
            else {},
        )

    return [Thread([one(n) for n in range(70)], id=f"t{t}") for t in range(3)]
