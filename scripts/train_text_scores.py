"""Trains the linear models of digest/themes/text_scores.py, and prints their held-out scores.

python -m scripts.train_text_scores
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from spacy_argthread.digest.meaning import read_wording, tokenize
from spacy_argthread.digest.meaning.tokens import JAPANESE
from spacy_argthread.digest.themes.pieces import subject_phrases
from spacy_argthread.digest.themes.text_scores import WEIGHTS, features

WRITTEN, NAMES = Path("corpus/written"), Path("corpus/written-theme-names.json")
INVERSE_PENALTY = {"non_answer": 30.0, "point": 5.0, "heading": 3.0, "subject": 3.0}
LONGEST_HEADING = 16  # tokens; longer sentences would teach only that headings are short

Example = tuple[str, str, bool]


def examples(consultation: dict[str, Any], rng: random.Random) -> Iterator[Example]:
    """Each with the model that it is for."""
    for key_point in consultation["key_points"]:
        yield "heading", key_point["text"], True
        # Survey answers are often a word or two, which the written comments seldom are.
        fragment = _fragment(key_point["text"], rng)
        yield "non_answer", fragment, False
        yield "point", fragment, True
    for comment in consultation["comments"]:
        text = " ".join(sentence["text"] for sentence in comment["sentences"])
        yield "non_answer", text, comment["side"] == "none"
        for sentence in comment["sentences"]:
            if sentence["key_points"] or sentence["role"] != "premise":
                yield "point", sentence["text"], bool(sentence["key_points"])
            if len(tokenize(sentence["text"])) <= LONGEST_HEADING:
                yield "heading", sentence["text"], False
            if phrases := _phrases(sentence["text"]):
                yield "subject", rng.choice(phrases), False


def _phrases(text: str) -> list[str]:
    return list(subject_phrases(text, lambda word: bool(read_wording(word).subjects)))


def _fragment(text: str, rng: random.Random) -> str:
    tokens = tokenize(text)
    starts = [place for place, token in enumerate(tokens) if read_wording(token).subjects]
    start = rng.choice(starts or [0])
    return ("" if JAPANESE.search(text) else " ").join(tokens[start : start + rng.randint(1, 3)])


def train() -> None:
    rng = random.Random(0)
    rows = [
        (*example, consultation["id"])
        for path in sorted(WRITTEN.glob("*.jsonl"))
        for consultation in srsly.read_jsonl(path)
        for example in examples(consultation, rng)
    ]
    names = (name for own in srsly.read_json(NAMES)["languages"].values() for name in own)
    rows += [("subject", phrase, True, name) for name in names for phrase in _phrases(name)]
    weights = {}
    for name, inverse_penalty in INVERSE_PENALTY.items():
        texts, labels, groups = zip(*(row[1:] for row in rows if row[0] == name), strict=True)
        inputs = features(texts)
        model = LogisticRegression(C=inverse_penalty, solver="liblinear", random_state=0)
        held_out = cross_val_predict(
            model, inputs, labels, groups=groups, cv=GroupKFold(), method="decision_function"
        )
        print(f"{name}: {len(texts):,} examples, AUC {roc_auc_score(labels, held_out):.3f}")
        model.fit(inputs, labels)
        weights[name] = np.append(model.coef_, model.intercept_).astype(np.float16)
    save_file(weights, str(WEIGHTS))


if __name__ == "__main__":
    train()
