"""Threads for the tests of exports and corrections."""

from hypothesis import strategies as st

from spacy_argthread import Thread

MODEL = {"name": "en_argthread_sm", "version": "9.8.7"}

HOSTILE = [
    '=HYPERLINK("https://example.org","x")',
    "+1 to that",
    "-2+3",
    "@SUM(A1)",
    "＝1+1",
    "#N/A",
    "</script><b>&amp; ]]> <!-- no -->",
    "\x1b[31mred\x1b[0m \x9b2J \x00\x07",
    "half \ud83d pair \uffff",
    "[a]: <b> *c* __d__ #e {f: g} @[h] // i /* j */ .A. :+1: \\ === -- (1) .->. {",
    "one\r\ntwo\tthree\u2028four  five;=six",
    "_x000D_ x005F_ 道路を閉鎖すべきだ😀",
    "argthread_record_v1",
]


def post(id, parent, author, *sentences, **fields):
    """A sentence is (text, role) or (text, role, post, sentence, stance)."""
    text, found = "", []
    for words, role, *link in sentences:
        start = len(text) + bool(text)
        text += " " * bool(text) + words
        to = dict(zip(("post", "sentence", "label"), link, strict=False), score=0.6)
        found.append(
            {"start": start, "end": len(text), "role": role, "score": 0.75}
            | {"link": to if link else None}
            | ({"quote": True} if words.startswith(">") else {})
        )
    return {"id": id, "parent": parent, "author": author, "text": text, "sentences": found} | fields


def analysed(*posts, id="t", **fields):
    return Thread.from_dict({"id": id, "model": MODEL, "posts": list(posts), **fields})


def road():
    """The comments give each sentence's row in the sheet. The ids are ones that Excel spoils."""
    return analysed(
        post(
            "007",
            None,
            "resident_1",
            ("Close the road.", "claim"),  # 2
            ("It is unsafe.", "premise", "007", 0, "support"),  # 3
            ("Two children were hurt.", "premise", "007", 1, "support"),  # 4
            ("Thanks for reading.", "none"),  # 5
            time="2024-05-01T09:00:00Z",
            meta={"district": "North", "votes": 12},
        ),
        post(
            "1234567890123456789",
            "007",
            "resident_2",
            ("> It is unsafe.\n", "none"),  # 6
            ("Keep it open, @resident_1.", "claim", "007", 0, "attack"),  # 7
            ("The café needs deliveries 🚚.", "premise", "1234567890123456789", 1, "support"),  # 8
        ),
        post("3-4", "007", None, text="[deleted]", meta={"deleted": True}),  # 9
        post("1e5", "3-4", "resident_3", ("道路を閉鎖すべきだ。", "claim")),  # 10
        id="0042",
        meta={"forum": "Streets"},
    )


def hostile():
    """Each hostile string is a post's id, author, meta and text, and links to the one before."""
    posts, parent = [], None
    for words in HOSTILE:
        link = (parent, 0, "attack") if parent else ()
        posts.append(post(words, parent, words, (words, "claim", *link), meta={words: words}))
        parent = words
    return analysed(*posts, id="} " + HOSTILE[9])


def chain(depth):
    posts = [post("0", None, "resident_1", ("Claim 0.", "claim"))]
    for i in range(1, depth):
        link = (str(i - 1), 0, "attack")
        posts.append(post(str(i), str(i - 1), "resident_1", (f"Claim {i}.", "claim", *link)))
    return analysed(*posts, id="chain")


def labels(thread):
    """Each sentence's role and link, by its text."""
    texts = {
        (p.id, i): p.text[s.start : s.end] for p in thread.posts for i, s in enumerate(p.sentences)
    }
    return {
        texts[p.id, i]: (
            s.role,
            *((s.link.label, texts[s.link.post, s.link.sentence]) if s.link else ()),
        )
        for p in thread.posts
        for i, s in enumerate(p.sentences)
    }


def as_gold(thread):
    """The thread without scores and model."""
    data = thread.to_dict()
    del data["model"]
    for sentence in (s for p in data["posts"] for s in p["sentences"]):
        sentence.pop("score", None)
        (sentence["link"] or {}).pop("score", None)
    return Thread.from_dict(data)


TEXTS = st.text(min_size=1, max_size=8) | st.sampled_from(HOSTILE)


@st.composite
def graphs(draw, parents=(None, "0", "1", "0"), size=3, texts=None):
    """A thread of a fixed shape with a random valid graph."""
    posts = []
    for number, parent in enumerate(parents):
        above, ancestor = [], parent
        while ancestor is not None:
            above.append(ancestor)
            ancestor = parents[int(ancestor)]
        sentences, settled = [None] * size, []
        for i in draw(st.permutations(range(size))):
            role = draw(st.sampled_from(["claim", "premise", "premise", "none"]))
            options = {
                "claim": [(a, j) for a in above for j in range(size)],
                "premise": [(str(number), j) for j in settled],
                "none": [],
            }[role]
            link = draw(st.sampled_from([*options, ()]))
            stance = (draw(st.sampled_from(["support", "attack"])),) if link else ()
            words = f"Sentence {number}.{i}." if texts is None else draw(texts)
            sentences[i] = (words, role, *link, *stance)
            settled += [i] * (role != "none")
        posts.append(post(str(number), parent, f"resident_{number}", *sentences))
    return analysed(*posts)
