"""The verdict classifier: what it reads, what it sets, and how it learns and is stored."""

import pickle

import numpy as np
import pytest
import torch
from spacy.tokens import DocBin
from spacy.util import load_config

from scripts.fitting import fit
from spacy_argthread import ArgthreadError, Link, Post, Sentence, Thread, load, to_thread
from spacy_argthread.lang import blank
from spacy_argthread.ml.base import load_base
from spacy_argthread.ml.judge_pairs import Pair, find_pairs
from spacy_argthread.nn.judge import CrossEncoder
from spacy_argthread.pipeline.decoding import Option
from spacy_argthread.running.analyzer import Analyzer
from spacy_argthread.thread import Verdict
from spacy_argthread.thread.verdicts import settle_links
from spacy_argthread.training.corpus import training_examples

from ..helpers import ROOT

PROPOSAL = "Close Mill Road to cars"
WORDS = "the road shops are good bad yes no close keep it post proposal : . why ?".split()  # noqa: SIM905


def sides(nlp, texts, proposal=PROPOSAL):
    thread = to_thread(nlp(Thread([Post(text) for text in texts], proposal=proposal)))
    return [post.verdict and post.verdict.side for post in thread.posts]


@pytest.mark.parametrize("proposal", [PROPOSAL, "Keep the Mill Road trial"])
def test_en_sm_tells_plain_statements_and_no_others(en_sm, proposal):
    expected = {
        "I oppose this": "against",
        "That is a bad idea.": "against",
        "I really don't support the plan. It was rushed.": "against",
        "I support this. It is long overdue.": "for",
        "Dear Sir. I oppose this. The shops need it.": "against",
        "A full closure would be unfair to disabled people.": "against",
        "I am not against it.": "for",
        "My bus stops there.": "neither",
        "Traffic is dreadful in the mornings.": "neither",
    }
    assert dict(zip(expected, sides(en_sm, expected, proposal), strict=True)) == expected


def test_ja_sm_tells_plain_statements():
    texts = ["反対です", "私は閉鎖に反対です。店が困ります。", "賛成です。", "いつからですか。"]
    expected = ["against", "against", "for", "neither"]
    assert sides(load("ja_sm"), texts, "道路を閉鎖する") == expected


def test_a_reply_is_judged_on_its_parent_and_its_links_agree(en_sm):
    posts = [
        {"id": "1", "text": "Close the road. Two people were hurt there last year."},
        {"id": "2", "parent": "1", "text": "That is a bad idea. The shops need it."},
    ]
    doc = en_sm(posts)
    opener, reply = to_thread(doc).posts
    assert opener.verdict is None
    assert reply.verdict.side == "against" and reply.verdict.lean < -0.5 < 0.5 < reply.verdict.score
    assert reply.sentences[0].link.label == "attack"
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (again,) = DocBin().from_bytes(stored).get_docs(en_sm.vocab)
    assert to_thread(again).posts[1].verdict == reply.verdict


def test_yes_but_grants_a_point_and_objects(en_sm):
    posts = [
        {"id": "1", "text": "The library should open on Sundays. Families are free that day."},
        {"id": "2", "parent": "1", "text": "I agree about families. But the staff are few."},
    ]
    yes, but = to_thread(en_sm(posts)).posts[1].sentences
    assert [(s.role, s.link.post, s.link.label) for s in (yes, but)] == [
        ("claim", "1", "support"),
        ("claim", "1", "attack"),
    ]


@pytest.mark.parametrize(("probability", "target"), [(0.4, "2"), (0.6, "1")])
def test_a_link_past_the_parent_must_be_likelier_than_not(en_sm, probability, target):
    texts = ["Close the road.", "Shops would suffer.", "That is a bad comparison."]
    doc = en_sm(
        [
            {"id": str(n + 1), "parent": str(n) if n else None, "text": text}
            for n, text in enumerate(texts)
        ]
    )
    options = [Option(2, 0, probability, probability, 0.1, 0.9), Option(2, 1, 0.3, 0.3, 0.1, 0.9)]
    en_sm.get_pipe("inter_post_linker").set_annotations([doc], [options])
    assert to_thread(doc).posts[2].sentences[0].link.post == target


def test_a_premise_with_nothing_to_back_takes_another_role(en_sm):
    doc = en_sm([{"id": "1", "text": "Last year eleven of them were late, for example."}])
    en_sm.get_pipe("component_tagger").set_annotations([doc], [np.array([[0.3, 0.6, 0.1]])])
    (sentence,) = en_sm.get_pipe("intra_post_linker")(doc).sents
    assert (sentence._.role, sentence._.role_score) == ("claim", 0.3)


def test_answers_are_put_to_the_proposal_and_other_replies_to_their_parent():
    quoting = [Sentence(0, 6, quote=True), Sentence(7, 10)]
    posts = [
        Post("Have your say.", id="top"),
        Post("Yes.", id="a", parent="top"),
        Post("> Yes.\nNo.", id="b", parent="a", sentences=quoting),
        Post("[deleted]", id="c", parent="top", meta={"deleted": True}),
        Post("Why?", id="d", parent="c"),
    ]
    thread = Thread(posts, proposal=PROPOSAL, question="Your view?")
    assert {post.id: pair for post, pair in find_pairs(thread)} == {
        "a": Pair(PROPOSAL, "Yes.", "Your view?"),
        "b": Pair("Yes.", "No.", is_reply=True),
    }


@pytest.mark.parametrize(
    ("labels", "side", "settled"),
    [
        (["support", "attack", "attack"], "against", ["support", "attack", "attack"]),
        (["support", None], "against", ["support", "attack"]),
        (["support", "support", None], "against", ["attack", "attack", "attack"]),
        (["support", "attack", "attack"], "neither", [None, None, None]),
        (["support", "attack"], "against", ["support", "attack"]),
        ([None], "for", ["support"]),
        (["attack"], "neither", [None]),
    ],
)
def test_links_are_relabelled_only_where_most_disagree_with_the_verdict(labels, side, settled):
    sentences = [Sentence(i, i + 1, link=Link("p", 0, label)) for i, label in enumerate(labels)]
    settle_links(Post("abc", parent="p", sentences=sentences), side)
    assert [sentence.link.label for sentence in sentences] == settled


def test_a_verdict_of_the_users_own_shape_is_kept_as_it_was():
    data = {"question": 7, "posts": [{"text": "Yes.", "verdict": "guilty"}]}
    thread = Thread.from_dict(data)
    assert thread.question is None and thread.posts[0].verdict is None
    assert thread.to_dict()["question"] == 7 and thread.to_dict()["posts"][0]["verdict"] == "guilty"


def test_judging_analysed_threads_changes_only_their_verdicts(en_sm):
    thread = to_thread(en_sm([Post("I oppose this."), Post("I support this.")]))
    thread.proposal, thread.model["share_error"] = PROPOSAL, 0.05  # as another judge left it
    (judged,) = Analyzer("sm").judge([thread])
    assert [post.verdict.side for post in judged.posts] == ["against", "for"]
    assert [post.sentences for post in judged.posts] == [post.sentences for post in thread.posts]
    assert thread.posts[0].verdict is None and "share_error" not in judged.model


def test_a_pipeline_with_no_verdict_classifier_borrows_one():
    thread = Thread([Post("I oppose this.")], proposal=PROPOSAL)
    (analysed,) = Analyzer(str(ROOT / "tests/stored/v1/pipeline"))([thread])
    assert analysed.posts[0].verdict.side == "against"


def test_no_side_is_given_in_a_language_that_the_pipeline_does_not_read():
    text = "No estoy de acuerdo con el cierre de la calle, porque las tiendas necesitan clientes."
    (analysed,) = Analyzer("en_sm")([Thread([Post(text)], proposal="Cerrar la calle")])
    assert analysed.posts[0].verdict is None
    assert Analyzer("en_sm").judge([analysed])[0].posts[0].verdict is None


@pytest.fixture(scope="module")
def deberta(tmp_path_factory):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    folder = tmp_path_factory.mktemp("deberta")
    vocab = {word: i for i, word in enumerate(["[PAD]", "[CLS]", "[SEP]", "[UNK]", *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocab, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.Lowercase(),
        pre_tokenizers.Whitespace(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=len(vocab),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        pooler_hidden_size=32,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=16,
        max_position_embeddings=64,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        id2label=dict(enumerate(["neutral", "entailment", "contradiction"])),
        label2id={"neutral": 0, "entailment": 1, "contradiction": 2},
    )
    reference = DebertaV2ForSequenceClassification(config).eval()
    reference.save_pretrained(folder)
    return str(folder), reference


@pytest.mark.slow
def test_the_cross_encoder_computes_what_transformers_does(deberta):
    folder, reference = deberta
    base = load_base(folder, types=("deberta-v2",))
    module = CrossEncoder(base, n_frozen=1, rank=2, max_pieces=80, quantized=False)
    sequences = [torch.randint(1, 20, (n,)) for n in (1, 5, 40, 80)]
    with torch.no_grad():
        wanted = torch.cat([reference(ids[None]).logits for ids in sequences])[:, [1, 2, 0]]
        got = (module(sequences) - module.output.bias) * 2
    np.testing.assert_allclose(got, wanted, atol=1e-4)


@pytest.mark.slow
def test_the_cross_encoder_learns_to_compare_and_is_loaded_only_to_judge(
    deberta, tmp_path, monkeypatch
):
    """The side of "The road is good" depends on the proposal."""
    truth = {"Keep the road": ["for", "against"], "Close the road": ["against", "for"]}
    texts = ["The road is good.", "The road is bad."]
    gold = [
        Thread([Post(text, id=f"{proposal}{i}", verdict=Verdict(side))], proposal=proposal)
        for proposal, own in truth.items()
        for i, (text, side) in enumerate(zip(texts, own, strict=True))
    ]
    overrides = {
        "components.verdict_classifier.model.name": deberta[0],
        "components.verdict_classifier.model.n_frozen": 0,
        "components.verdict_classifier.model.text_pieces": 10,
        "training.max_steps": 120,
        "training.optimizer.learn_rate.initial_rate": 0.01,
    }
    config = load_config(ROOT / "configs/judge_en_trf.cfg", overrides=overrides)
    fit(config, training_examples(blank("en"), gold)).to_disk(tmp_path / "judge")
    nlp = load(tmp_path / "judge")
    assert {proposal: sides(nlp, texts, proposal) for proposal in truth} == truth
    assert sides(pickle.loads(pickle.dumps(nlp)), texts, "Keep the road") == ["for", "against"]

    def verdict_of(start="good", middle="yes", end="bad"):
        letter = Post(f"{start} {'the road ' * 300}{middle} {'the shops ' * 300}{end}")
        return to_thread(nlp(Thread([letter], proposal="Keep it"))).posts[0].verdict

    assert verdict_of() == verdict_of(middle="no")
    assert verdict_of() not in (verdict_of(start="bad"), verdict_of(end="good"))

    monkeypatch.setenv("ARGTHREAD_JUDGE", str(tmp_path))
    unloaded = load(tmp_path / "judge")
    assert sides(unloaded, texts, None) == [None, None]
    with pytest.raises(ArgthreadError, match="cannot load"):
        sides(unloaded, texts)
