"""`argthread pretrain`: coherence pretraining on raw text."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError
from .. import messages


def pretrain(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH",
            help="Threads in any input format, or plain text with a blank line between documents.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the encoder goes.")
    ],
    negatives: Annotated[
        str,
        typer.Option(
            metavar="KIND", help="topic: a random middle sentence. order: the triple, shuffled."
        ),
    ] = "topic",
    steps: Annotated[int, typer.Option(min=0, help="Batches of 44 triples, in all.")] = 3000,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the folder's last checkpoint.")
    ] = False,
    vectors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A GloVe file, in place of vectors from the raw text."),
    ] = None,
    vector_width: Annotated[int, typer.Option(min=1, help="Of the word vectors.")] = 100,
    hidden_width: Annotated[int, typer.Option(min=1, help="Of each direction.")] = 200,
    lang: Annotated[str, typer.Option(help="The language, for the tokenizer.")] = "en",
    encoding: Annotated[str | None, typer.Option(help="Instead of detecting it.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the weights and the triples.")] = 0,
    gpu_id: Annotated[int, typer.Option(min=-1, help="The GPU to use, or -1 for none.")] = -1,
) -> None:
    """Pretrain the discourse classifier's encoder to judge whether three sentences cohere.

    Reports its accuracy on held-out triples at each checkpoint.
    """
    from ...ml.checkpoint import FILE_NAME, Checkpoint
    from ...ml.word_vectors import read_glove
    from ...running.analyzer import use_gpu
    from ...training.discourse.coherence import Pretraining, Settings
    from ...training.discourse.raw_corpus import RawCorpus
    from ...training.discourse.raw_text import read_passages
    from ...training.discourse.word2vec import train_vectors

    settings = Settings(lang, negatives, vector_width, hidden_width, seed=seed)
    is_begun, tokens = (output / FILE_NAME).exists(), output / ".tokens"
    if is_begun and not resume:
        raise ArgthreadError(f"{output} holds an encoder: add --resume, or name a new folder")
    use_gpu(gpu_id)
    given = read_glove(vectors, vector_width) if vectors and not is_begun else None
    refused: list[Exception] = []

    def refuse(error: Exception) -> None:
        refused.append(error)
        messages.error(error)

    if resume and RawCorpus.exists(tokens):
        corpus = RawCorpus(tokens)
    else:
        passages = read_passages(paths, encoding=encoding, on_error=refuse)
        corpus = RawCorpus.build(passages, lang, tokens)
    messages.say(
        f"{len(corpus):,} sentences: {len(corpus.train):,} triples to learn from, and "
        f"{len(corpus.held_out):,} held out"
    )
    run = Pretraining(corpus, settings, "cpu" if gpu_id < 0 else f"cuda:{gpu_id}")
    if is_begun:
        run.resume(Checkpoint.load(output))
    else:
        run.start(given or train_vectors(corpus, width=vector_width, n_words=50_000, seed=seed))
    for checkpoint in run.run(steps, output, save_every=250):
        messages.say(f"step {checkpoint.step:,}: held-out accuracy {checkpoint.accuracy:.1%}")
    last = Checkpoint.load(output)
    print(f"coherence accuracy {last.accuracy:.1%} on held-out triples, after {last.step:,} steps")
    messages.say(f"Train a classifier from it with --paths.pretrained {output}")
    if refused:
        raise typer.Exit(messages.EXIT_REFUSED)
