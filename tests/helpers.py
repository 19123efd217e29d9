"""Small threads and pipelines for the tests."""

import string
from pathlib import Path

from spacy.util import fix_random_seed, load_config, load_model_from_config

from spacy_argthread import Thread
from spacy_argthread.training.corpus import to_examples

ROOT = Path(__file__).parents[1]

POSTS = [
    {"id": "1", "author": "a", "text": "Close the road. It is unsafe.\n\nThanks for reading."},
    {
        "id": "2",
        "parent": "1",
        "author": "b",
        "time": "2024-05-01T09:00:00Z",
        "meta": {"votes": [1, 2], "big": 2**70},
        "text": "> It is unsafe.\n\nThat is wrong. Nobody was hurt there last year.",
    },
    {"id": "3", "parent": "2", "text": "I agree with you. The police figures say the same."},
]


def labelled_post(post_id, parent, *rows):
    """Each row is (text, role) or (text, role, target post, target sentence, label)."""
    text, sentences = "", []
    for words, role, *link in rows:
        text += " " * bool(text)
        sentence = {"start": len(text), "end": len(text) + len(words), "role": role}
        link = dict(zip(("post", "sentence", "label"), link, strict=True)) if link else None
        sentences.append({**sentence, "link": link})
        text += words
    return {"id": post_id, "parent": parent, "text": text, "sentences": sentences}


def gold_thread(topic="road"):
    a, b, c = (f"{topic}-{letter}" for letter in "abc")
    posts = [
        labelled_post(
            a,
            None,
            (f"Close the {topic}.", "claim"),
            ("It is unsafe.", "premise", a, 0, "support"),
            ("Two people fell.", "premise", a, 1, "support"),
            ("Hello all.", "none"),
        ),
        labelled_post(
            b,
            a,
            ("Nobody was hurt.", "premise", b, 1, "support"),
            ("That is wrong.", "claim", a, 1, "attack"),
        ),
        labelled_post(
            c,
            b,
            ("I agree.", "claim", b, 1, "support"),
            ("Though some worry.", "premise", c, 0, "attack"),
        ),
    ]
    return Thread.from_dict({"id": topic, "posts": posts})


def small_config(name="pcpa", **overrides):
    """A shipped config, shrunk. Double underscores in the keys stand for dots."""
    model = "components.thread_encoder.model" + ("" if name == "pcpa" else ".encoder")
    small = {f"{model}.width": 32, "training.optimizer.learn_rate": 0.02, "training.dropout": 0.0}
    if name == "pcpa":
        small |= {f"{model}.embed.width": 16, f"{model}.embed.min_count": 1}
        for linker in ("components.intra_post_linker", "components.inter_post_linker"):
            small |= {f"{linker}.label_weight": 1.0, f"{linker}.side_threshold": 0.0}
    small |= {key.replace("__", "."): value for key, value in overrides.items()}
    return load_config(name if isinstance(name, Path) else ROOT / f"configs/{name}.cfg", small)


def save_tiny_encoder(path, seed=0, n_layers=6):
    """A random BERT that reads letters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    letters = string.ascii_lowercase + "."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizerFast(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(path)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(
        vocab_size=len(pieces), num_hidden_layers=n_layers, initializer_range=0.3, **sizes
    )
    BertModel(config).save_pretrained(path)
    return str(path)


def tiny_trf_config(encoder, name="en_trf", **overrides):
    """A trf config on that encoder. Keys of `overrides` that have no `__` are the encoder's."""
    own = {"name": encoder, "width": 16, "n_frozen": 1, "n_layers": 3, "rank": 4, "dropout": 0.0}
    embed = "components__thread_encoder__model__encoder__embed__embed__"
    return small_config(
        name, **{key if "__" in key else embed + key: v for key, v in (own | overrides).items()}
    )


def initialized(config=None, threads=None):
    """A pipeline with random weights, its examples and its optimizer."""
    fix_random_seed(0)
    nlp = load_model_from_config(config or small_config(), auto_fill=True)
    examples = list(to_examples(nlp, threads or [gold_thread(), gold_thread("park")]))
    return nlp, examples, nlp.initialize(lambda: examples)


def labels(data):
    """A thread dict's roles and links, without their scores."""
    return [
        (s["role"], s["link"] and (s["link"]["post"], s["link"]["sentence"], s["link"]["label"]))
        for post in data["posts"]
        for s in post["sentences"]
    ]


def assert_valid_graph(thread):
    posts = {post.id: post for post in thread.posts}
    for post in thread.posts:
        ancestors, above = set(), post
        while above.parent:
            above = posts[above.parent]
            ancestors.add(above.id)
        for sentence in post.sentences:
            if sentence.quote or sentence.code:
                assert (sentence.role, sentence.link) == ("none", None)
            if not (link := sentence.link):
                continue
            target = posts[link.post].sentences[link.sentence]
            assert not (target.quote or target.code)
            assert link.label in ("support", "attack", None) and 0 <= link.score <= 1
            if link.post != post.id:
                assert sentence.role == "claim" and link.post in ancestors
                continue
            assert sentence.role == "premise" and target.role != "none"
            for _ in post.sentences:
                if target.link and target.link.post == post.id:
                    target = post.sentences[target.link.sentence]
            assert not (target.link and target.link.post == post.id), "a cycle"
