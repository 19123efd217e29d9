"""The raw corpora, word vectors and pretrained encoders that recipes and experiments share."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_argthread.ml.checkpoint import FILE_NAME, Checkpoint
from spacy_argthread.ml.word_vectors import WordVectors
from spacy_argthread.training.discourse.coherence import Pretraining, Settings
from spacy_argthread.training.discourse.raw_corpus import RawCorpus
from spacy_argthread.training.discourse.raw_text import Passage, passages_of, thread_passages
from spacy_argthread.training.discourse.word2vec import train_vectors

from ..corpora import iac, kwdlc, kyoto_wiki, treebanks
from ..project import Project

N_WORDS = 20_000


class PretrainingData:
    """Each is made once, under training/discourse."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.root / "training" / "discourse"

    def passages(self, name: str) -> Iterator[Passage]:
        """Of the corpus "small", "large" or "ja". None has a text that is scored."""
        find = self.project.find
        if name == "ja":
            yield from (each.sentences for each in kwdlc.crowd(find("kwdlc"))["train"])
        else:
            for post in treebanks.gum_training_texts(find("gum")):
                yield from passages_of(post)
        if name != "small":
            for section in kyoto_wiki.sections(find("kyoto-wiki")):
                yield [japanese if name == "ja" else english for japanese, english in section]
        if name == "large":
            yield from thread_passages(self.project.chains)
            for post in iac.posts(find("iac")):
                yield from passages_of(post)

    def corpus(self, name: str) -> RawCorpus:
        folder = self.folder / f"raw-{name}"
        if RawCorpus.exists(folder):
            return RawCorpus(folder)
        return RawCorpus.build(self.passages(name), "ja" if name == "ja" else "en", folder)

    def vectors(self, lang: str) -> Path:
        """An encoder that has taken no step, with vectors from the language's largest corpus."""
        folder, settings = self.folder / f"vectors-{lang}", Settings(lang=lang)
        if not (folder / FILE_NAME).exists():
            corpus = self.corpus("ja" if lang == "ja" else "large")
            run = Pretraining(corpus, settings)
            run.start(train_vectors(corpus, width=settings.vector_width, n_words=N_WORDS, seed=0))
            run.save(folder)
        return folder

    def encoder(self, corpus: str, n_steps: int, settings: Settings) -> Path:
        settings = replace(settings, lang="ja" if corpus == "ja" else "en")
        name = f"{settings.negatives}-{corpus}-{settings.hidden_width}-{n_steps}-{settings.seed}"
        folder, run = self.folder / name, Pretraining(self.corpus(corpus), settings)
        if (folder / FILE_NAME).exists():
            run.resume(Checkpoint.load(folder))
        else:
            fixed = Checkpoint.load(self.vectors(settings.lang)).part("encoder.vectors")
            run.start(WordVectors(fixed["keys"].numpy(), fixed["table"].numpy()))
        started = time.monotonic()
        for checkpoint in run.run(n_steps, folder, save_every=1000):
            self.project.report(
                f"{name}: step {checkpoint.step}, coherence accuracy {checkpoint.accuracy:.1%}, "
                f"{time.monotonic() - started:.0f} s"
            )
        return folder
