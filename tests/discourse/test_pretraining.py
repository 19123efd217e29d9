import json

import pytest
import spacy
import torch
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError
from spacy_argthread.cli import app
from spacy_argthread.ml.checkpoint import Checkpoint
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.ml.word_vectors import read_glove
from spacy_argthread.training.corpus import training_examples
from spacy_argthread.training.discourse.raw_corpus import RawCorpus
from spacy_argthread.training.discourse.raw_text import read_passages

from ..helpers import initialized
from .samples import pairs, paper_config, raw_text

SMALL = ["--vector-width", 10, "--hidden-width", 8]


def pretrain(*arguments):
    return CliRunner().invoke(app, ["pretrain", *map(str, [*arguments, *SMALL])])


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "raw.txt"
    path.write_text(raw_text())
    return path


@pytest.fixture(scope="module")
def encoder(raw):
    result = pretrain(raw, "-o", raw.parent / "out", "--steps", 150, "--negatives", "order")
    assert result.exit_code == 0, result.output
    assert "on held-out triples, after 150 steps" in result.stdout
    return raw.parent / "out"


def test_it_learns_order_and_reports_held_out_accuracy(encoder):
    assert Checkpoint.load(encoder).accuracy > 0.9


def test_a_resumed_run_ends_where_an_unbroken_one_does(raw, tmp_path):
    pretrain(raw, "-o", tmp_path / "whole", "--steps", 12)
    pretrain(raw, "-o", tmp_path / "parts", "--steps", 5)
    assert "add --resume" in pretrain(raw, "-o", tmp_path / "parts").stderr
    other = pretrain(raw, "-o", tmp_path / "parts", "--resume", "--negatives", "order")
    assert other.exit_code == 2 and "had negatives topic, not order" in other.stderr
    assert pretrain(raw, "-o", tmp_path / "parts", "--steps", 12, "--resume").exit_code == 0
    whole, parts = (Checkpoint.load(tmp_path / name).tensors for name in ("whole", "parts"))
    assert all(torch.equal(whole[name], parts[name]) for name in whole)


def test_no_triple_crosses_a_document_a_post_or_a_quote(tmp_path):
    (tmp_path / "a.txt").write_text("One a. Two a.\nThree a.\n\nOne b. Two b.\n")
    texts = ["One c. Two c.", "One d. Two d.\n> Quoted.\nOne e. Two e. Three e. Four e."]
    (tmp_path / "b.jsonl").write_text(json.dumps({"posts": [{"text": text} for text in texts]}))
    corpus = RawCorpus.build(read_passages([str(tmp_path)]), "en", tmp_path / ".tokens")
    assert (len(corpus), corpus.train.tolist(), corpus.held_out.tolist()) == (13, [1], [10, 11])


@pytest.mark.parametrize("text", ["", "One. Two.\n\nThree. Four."])
def test_a_corpus_with_no_triples_is_refused(tmp_path, text):
    (tmp_path / "few.txt").write_text(text)
    result = pretrain(tmp_path / "few.txt", "-o", tmp_path / "out")
    assert result.exit_code == 2 and "the raw corpus is too small" in result.stderr


def test_one_long_document_is_enough(tmp_path):
    (tmp_path / "book.txt").write_text(raw_text().replace("\n\n", "\n"))
    assert pretrain(tmp_path / "book.txt", "-o", tmp_path / "out", "--steps", 1).exit_code == 0


def started(**settings):
    nlp, _, _ = initialized(paper_config(**settings), pairs())
    return nlp, shims_of(nlp.get_pipe("discourse_classifier").model.layers[0])[0].module


def test_the_classifier_starts_from_the_encoder_and_leaves_its_vectors_alone(encoder):
    nlp, module = started(paths__pretrained=str(encoder))
    stored = Checkpoint.load(encoder).part("encoder")
    assert all(torch.equal(tensor, stored[name]) for name, tensor in module.state_dict().items())
    nlp.update(training_examples(spacy.blank("en"), pairs()))
    assert torch.equal(module.vectors.table, stored["vectors.table"])
    assert not torch.equal(module.ahead.weight_hh_l0, stored["ahead.weight_hh_l0"])


def test_weights_of_the_wrong_shape_or_kind_are_refused(encoder, raw):
    wider = {"components__discourse_classifier__model__encoder__hidden_width": 16}
    with pytest.raises(
        ArgthreadError, match="pretrained with hidden_width 8, but this model has 16"
    ):
        started(paths__pretrained=str(encoder), **wider)
    with pytest.raises(ArgthreadError, match="not a checkpoint of `argthread pretrain`"):
        started(paths__pretrained=str(raw))


def test_a_glove_file_gives_the_vectors(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("".join(f"{w} {f'{i} ' * 10}\n" for i, w in enumerate(["the", "Road", "case"])))
    nlp, module = started(paths__word_vectors=str(path))
    keys = torch.from_numpy(nlp.make_doc("road case").to_array("NORM").view("int64"))
    assert module.vectors(keys)[:, 0].tolist() == [1, 2]
    with pytest.raises(ArgthreadError, match="line 1 has 10 numbers, but vector_width is 100"):
        read_glove(path, 100)
