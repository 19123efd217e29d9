"""A corpus so small and regular that every model can learn it."""

from pathlib import Path

from scripts.experiments.pointer.settings import Settings
from spacy_argthread import Link, Post, Sentence, Thread

CONFIG = Path(__file__).parents[2] / "configs" / "pcpa.cfg"
SMALL = {"embed_width": 16, "width": 32, "pointer_width": 32, "dropout": 0.0, "learn_rate": 0.02}
TOPICS = ("road", "park", "pool", "bridge", "market", "school", "museum", "station", "harbour")


def settings(**changes):
    return Settings(CONFIG, **{**SMALL, "epochs": 75, "eval_every": 75, **changes})


def post(name, parent, *rows):
    """Each row is (text, role) or (text, role, target post, target sentence)."""
    sentences, start = [], 0
    for text, role, *target in rows:
        link = Link(*target) if target else None
        sentences.append(Sentence(start, start + len(text), role=role, link=link, no_link=not link))
        start += len(text) + 1
    return Post(" ".join(row[0] for row in rows), id=name, parent=parent, sentences=sentences)


def thread(topic, *, greeting=False, deep=False, **meta):
    """The greeting moves the opening claim, so position alone does not find it."""
    a, b, c = (f"{topic}-{letter}" for letter in "abc")
    hello, claim = [("Hello everyone.", "none")] * greeting, int(greeting)
    posts = [
        post(
            a,
            None,
            *hello,
            (f"The council should close the {topic} this year.", "claim"),
            (f"Because the {topic} costs far too much money.", "premise", a, claim),
        ),
        post(
            b,
            a,
            (f"I disagree, keep the {topic} open for us.", "claim", a, claim),
            (f"Since many neighbours use the {topic} daily.", "premise", b, 0),
            ("Thanks again.", "none"),
        ),
    ]
    if deep:
        posts.append(post(c, b, (f"Wrong, nobody needs that old {topic}.", "claim", b, 0)))
    return Thread(posts, id=topic, meta=meta)


def corpus():
    return [
        thread(topic, greeting=i % 2 == 1, deep=i >= 5, fold=i % 3)
        for i, topic in enumerate(TOPICS)
    ]


def links(thread):
    return [s.link and (s.link.post, s.link.sentence) for p in thread.posts for s in p.sentences]


GRAPH = """<?xml version='1.0' encoding='UTF-8'?>
<arggraph id="{name}" {topic}>
  <edu id="e1"><![CDATA[Parks cost money,]]></edu>
  <edu id="e2"><![CDATA[but the café pays for that]]></edu>
  <edu id="e3"><![CDATA[and so does the pool. ]]></edu>
  <edu id="e4"><![CDATA[Keep the park open for all of us.]]></edu>
  <edu id="e5"><![CDATA[Children play there every single day.]]></edu>
  <edge id="s1" src="e1" trg="a5" type="seg"/>
  <edge id="s2" src="e2" trg="a4" type="seg"/>
  <edge id="s3" src="e3" trg="a3" type="seg"/>
  <edge id="s4" src="e4" trg="a2" type="seg"/>
  <edge id="s5" src="e5" trg="a1" type="seg"/>
  <edge id="c1" src="a5" trg="a2" type="reb"/>
  <edge id="c2" src="a4" trg="c1" type="und"/>
  <edge id="c3" src="a3" trg="c2" type="add"/>
  <edge id="c4" src="a1" trg="a2" type="exa"/>
</arggraph>"""


def write_microtexts(folder, topics):
    files = folder / "microtexts" / "corpus" / "en"
    files.mkdir(parents=True)
    for i, topic in enumerate(topics):
        xml = GRAPH.format(name=f"micro_{i}", topic=f'topic_id="{topic}"' if topic else "")
        (files / f"micro_{i}.xml").write_text(xml, encoding="utf-8")
    return folder / "microtexts"
