"""Tunes a sentence encoder to bring together the sentences that make one key point.

    python -m scripts.tune_theme_encoder {en,xx} --corpora FOLDER

A batch is one consultation or debate, with its key points' own texts, centred as the digest
centres a question's points. Only low-rank changes to the upper layers are trained and saved.
"""

import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import srsly
import torch
import typer
from torch import Tensor
from torch.nn.functional import normalize

from spacy_argthread.digest.themes.encoder import ENGLISH, MULTILINGUAL, WEIGHTS
from spacy_argthread.ml.base import load_base
from spacy_argthread.ml.sentence_encoder import SentenceEncoder

from .common import Corpora, folders
from .corpora.sources import find_corpus, read_lines


class Recipe(NamedTuple):
    base: str
    languages: tuple[str, ...]
    n_frozen: int
    n_epochs: int
    batches_per_debate: int


RECIPES = {
    "en": Recipe(ENGLISH, ("en",), 1, 2, 3),
    "xx": Recipe(MULTILINGUAL, ("ca", "de", "es", "fr", "ja"), 8, 1, 1),
}
WRITTEN, TOPICS = Path("corpus/written"), Path("corpus/written-topics")
TOPIC_REPEATS = 2
RANK = 32
BATCH_SIZE = 56
MAX_PIECES = 40
LEARNING_RATE = 7e-4
WARM_UP_STEPS = 30
TEMPERATURE = 0.1
# Half of the change keeps its gain on debates, without its loss on comments about many subjects.
KEPT_SHARE = 0.5

Row = tuple[str, set[str]]


def consultations(languages: tuple[str, ...]) -> list[list[Row]]:
    groups = []
    for language in languages:
        for consultation in srsly.read_jsonl(WRITTEN / f"{language}.jsonl"):
            rows = [(point["text"], {point["id"]}) for point in consultation["key_points"]]
            sentences = (s for comment in consultation["comments"] for s in comment["sentences"])
            rows += [(s["text"], set(s["key_points"])) for s in sentences if s["key_points"]]
            groups.append(rows)
    return groups


def topics(languages: tuple[str, ...]) -> list[list[Row]]:
    """Themes as wide as an analyst's, such as "Schools", where a key point is one argument."""
    return [
        [
            (text, {theme["name"]})
            for theme in consultation["themes"]
            for text in (f"{theme['name']}. {theme['description']}", *theme["comments"])
        ]
        for language in languages
        for consultation in srsly.read_jsonl(TOPICS / f"{language}.jsonl")
    ]


def debates(corpus: Path) -> list[list[Row]]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for point in read_lines(corpus, r"key_points\.jsonl"):
        # Twice, so that most batches hold a fair share of the key points themselves.
        groups[point["topic"]] += [(point["text"], {point["id"]})] * 2
    for argument in read_lines(corpus, r"arguments\.jsonl"):
        if argument["key_points"]:
            groups[argument["topic"]].append((argument["text"], set(argument["key_points"])))
    return list(groups.values())


def contrastive_loss(vectors: Tensor, points: list[set[str]]) -> Tensor:
    vectors = normalize(vectors)
    vectors = normalize(vectors - vectors.mean(0))
    same = torch.tensor([[float(bool(a & b)) for b in points] for a in points]).fill_diagonal_(0)
    likelihood = (vectors @ vectors.T / TEMPERATURE).fill_diagonal_(-1e4).log_softmax(1)
    return (-(likelihood * same).sum(1) / same.sum(1).clamp(min=1)).mean()


def tune(language: str, corpora: Corpora = "") -> None:
    recipe, key_points = RECIPES[language], find_corpus("key-points", folders(corpora))
    rng = random.Random(0)
    torch.manual_seed(0)
    base = load_base(recipe.base)
    encoder = SentenceEncoder(base, rank=RANK, n_frozen=recipe.n_frozen, max_pieces=MAX_PIECES)
    epoch = consultations(recipe.languages) + debates(key_points) * recipe.batches_per_debate
    epoch += topics(recipe.languages) * TOPIC_REPEATS
    order = [rows for _ in range(recipe.n_epochs) for rows in rng.sample(epoch, len(epoch))]
    optimizer = torch.optim.AdamW([p for p in encoder.parameters() if p.numel()], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(order))
    )
    for step, rows in enumerate(order):
        batch = dict(rng.sample(rows, min(len(rows), BATCH_SIZE)))
        loss = contrastive_loss(encoder(list(batch)), list(batch.values()))
        loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"step {step} of {len(order)}: loss {loss.item():.2f}", flush=True)
    for name, parameter in encoder.named_parameters():
        if name.endswith(".up"):
            parameter.detach().mul_(KEPT_SHARE)
    encoder.save_changes(WEIGHTS / f"{language}.safetensors")


if __name__ == "__main__":
    typer.run(tune)
