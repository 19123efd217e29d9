import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from scripts.fitting import fit
from scripts.recipes.discourse import teach_relations
from spacy_argthread import ArgthreadError, Relation, ThreadError, load, to_dict, to_thread
from spacy_argthread.pipeline.gold import read_gold
from spacy_argthread.pipeline.relation_gold import relations_of
from spacy_argthread.thread.scoring import score_relations
from spacy_argthread.training.corpus import predict, training_examples
from spacy_argthread.training.discourse.batching import make_balanced_batches

from ..helpers import POSTS
from .samples import PLACES, SECONDS, pair, pairs, paper_config

NAME = "discourse_classifier"
TEXT = "The plan is cheap. However, it will take ten years."


def examples(threads):
    return training_examples(spacy.blank("en"), threads)


def with_relation(thread, relation):
    thread.posts[0].sentences[1].relation = relation
    return thread


@pytest.fixture(scope="module")
def trained():
    return fit(paper_config(), examples(pairs()))


def test_the_papers_model_overfits_and_reloads(trained, tmp_path):
    assert score_relations(predict(trained, pairs()))["sense_acc"] == 1
    trained.to_disk(tmp_path / "model")
    for copy in (load(tmp_path / "model"), pickle.loads(pickle.dumps(trained))):
        assert to_dict(copy(pairs()[0])) == to_dict(trained(pairs()[0]))


def test_the_label_sums_its_senses_and_the_sense_lies_under_it(trained):
    pipe = trained.get_pipe(NAME)
    assert [sense for _, sense in pipe.classes] == list(SECONDS)
    probabilities = np.array([[0.4, 0.05, 0.2, 0.3, 0.05]], dtype="f")
    assert pipe.decode(probabilities) == [Relation("expansion", "expansion.instantiation", 0.5)]
    weighted = type(pipe)(pipe.vocab, pipe.model, NAME, label_weights={"comparison": 2.0})
    assert weighted.decode(probabilities) == [Relation("comparison", "comparison.contrast", 0.4)]


def test_no_relation_is_learned_only_where_the_gold_states_it():
    silent = [with_relation(pair(place, "expansion.list"), None) for place in PLACES]
    assert not relations_of(read_gold(examples(silent))[0]).classes
    for thread in silent:
        thread.meta["supervises"] = ["relation", "no_relation"]
    nlp = fit(paper_config(), examples(pairs() + silent))
    assert to_thread(nlp(silent[0])).posts[0].sentences[1].relation is None
    assert score_relations(predict(nlp, pairs() + silent))["sense_micro_f"] == 1


@pytest.mark.parametrize(
    ("relation", "message"),
    [
        (Relation("elaboration"), "unknown relation label 'elaboration': the classes are"),
        (Relation("temporal", "comparison.contrast"), "is not under temporal"),
        (Relation("temporal", "temporal.synchronous"), "unknown relation 'temporal.synchronous'"),
    ],
)
def test_an_unknown_label_is_refused_by_name(trained, relation, message):
    with pytest.raises(ThreadError, match=message):
        trained.get_pipe(NAME).update(examples([with_relation(pairs()[0], relation)]))


def test_batches_hold_each_class_equally():
    skewed = [pair(str(i), "expansion.conjunction") for i in range(100)] + pairs()
    for batch in make_balanced_batches(44)(examples(skewed)):
        counts = Counter(relations_of(gold).classes[0][0] for gold in read_gold(batch))
        assert list(counts.values()) == [11] * 4


def test_a_student_learns_its_teachers_relations_and_not_the_labels(trained):
    wrong = examples(with_relation(p, Relation("temporal")) for p in pairs())
    teach_relations([trained], wrong)
    batcher = {"@batchers": "spacy.batch_by_sequence.v1", "size": 10}
    config = paper_config(training__max_steps=300)
    config["training"]["batcher"] = batcher
    assert score_relations(predict(fit(config, wrong), pairs()))["sense_acc"] == 1


def test_an_untrained_component_says_so():
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME)
    with pytest.raises(ArgthreadError, match="has not been trained"):
        nlp(TEXT)
    nlp.initialize()
    assert list(nlp(TEXT).sents)[1]._.relation.label in nlp.get_pipe(NAME).labels


@pytest.mark.parametrize(
    ("opening", "label"),
    [
        *((word, "comparison") for word in ("However,", "But", "On the other hand,", "Yet")),
        *((word, "contingency") for word in ("Therefore,", "As a result,", "So")),
        *((word, "expansion") for word in ("For example,", "In addition,", "Moreover,")),
        *((word, "temporal") for word in ("Afterwards,", "Then", "Meanwhile,")),
    ],
)
def test_the_shipped_classifier_follows_a_connective(en_sm, opening, label):
    doc = en_sm(f"The council closed the bridge. {opening} the buses took another route.")
    relation = list(doc.sents)[1]._.relation
    assert relation.label == label and relation.sense.startswith(label + ".")


def test_only_adjacent_sentences_of_an_author_are_related(en_sm):
    posts = to_thread(en_sm(POSTS)).posts
    related = [[s.relation is not None for s in post.sentences] for post in posts]
    assert related == [[False, True, True], [False, False, True], [False, True]]


def test_disabling_it_changes_nothing_else(en_sm):
    full, bare = to_thread(en_sm(POSTS)), to_thread(load("en_sm", disable=[NAME])(POSTS))
    for post, other in zip(full.posts, bare.posts, strict=True):
        assert [replace(s, relation=None) for s in post.sentences] == other.sentences


@pytest.mark.parametrize("splitter", [None, "sentencizer"])
def test_it_works_alone_on_an_ordinary_doc(en_sm, splitter):
    nlp = spacy.blank("en")
    if splitter:
        nlp.add_pipe(splitter)
    nlp.add_pipe(NAME, source=en_sm)
    docs = list(nlp.pipe([TEXT, "", "  One sentence. \n"]))
    (stored,) = DocBin(docs=docs[:1], store_user_data=True).get_docs(nlp.vocab)
    first, second = stored.sents
    assert first._.relation is None and first._.role is None
    assert second._.relation == list(en_sm(TEXT).sents)[1]._.relation


def test_it_keeps_another_splitters_sentences_and_predicts_without_writing(en_sm):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    doc, pipe = nlp("It is cheap. It is ready; but it is slow."), en_sm.get_pipe(NAME)
    assert pipe.predict([doc])[0].sentences.tolist() == [1] and not doc.user_data
    assert [s._.relation and s._.relation.label for s in pipe(doc).sents] == [None, "comparison"]


def test_scores_by_hand():
    gold = [pair("road", "comparison.contrast"), pair("park", "expansion.conjunction")]
    gold.append(with_relation(pair("pool", "expansion.list"), None))
    gold[2].meta["supervises"] = ["relation", "no_relation"]
    said = [pair(place, "expansion.conjunction") for place in ("road", "park", "pool")]
    for wanted, got in zip(gold, said, strict=True):
        got.posts = [
            replace(wanted.posts[0], sentences=[replace(s) for s in wanted.posts[0].sentences])
        ]
        with_relation(got, Relation("expansion", "expansion.instantiation"))
    scores = score_relations(zip(gold, said, strict=True))
    assert (scores["relation_acc"], scores["relation_macro_f"]) == (0.5, 0.25)
    assert (scores["relation_micro_f"], scores["sense_micro_f"]) == (0.4, 0)
