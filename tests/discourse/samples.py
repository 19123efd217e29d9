"""Invented relations and raw text."""

from spacy.util import load_config

from spacy_argthread.readers.treebanks.relation_pairs import pair_thread

from ..helpers import ROOT

PLACES = ["road", "park", "bridge", "school", "pool", "market"]
SECONDS = {
    "comparison.contrast": "But the {} is closed.",
    "contingency.cause": "So the {} is busy.",
    "expansion.conjunction": "Also the {} is free.",
    "expansion.instantiation": "Take the {} in May.",
    "temporal.asynchronous": "Then the {} was sold.",
}


def pair(place, sense, kind="implicit", document="d"):
    second = SECONDS.get(sense, "The {} is old.").format(place)
    name = f"{place}-{sense}"
    return pair_thread(
        f"The {place} is open.", second, name=name, document=document, kind=kind, sense=sense
    )


def pairs():
    return [pair(place, sense) for place in PLACES for sense in SECONDS]


def paper_config(**overrides):
    small = {
        "components.discourse_classifier.model.encoder.hidden_width": 8,
        "components.discourse_classifier.model.encoder.vector_width": 10,
        "training.max_steps": 150,
        "training.batcher.size": 10,
        "training.batcher.by": "sense",
    }
    small |= {key.replace("__", "."): value for key, value in overrides.items()}
    return load_config(ROOT / "configs/discourse_paper.cfg", overrides=small)


def raw_text(n_documents=120):
    """Each document keeps to one place, so a middle sentence from another is easy to spot."""
    lines = "The {0} is open.\nWe like the {0} at {1}.\nKeep the {0} clean.\nPay for the {0}.\n"
    return "\n".join(lines.format(PLACES[i % 2], i) for i in range(n_documents))
