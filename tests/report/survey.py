"""A small labelled survey, and ways to read the documents that are made from it."""

import io

import docx
from docx.table import Table
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from spacy_argthread import Thread, make_digest
from spacy_argthread.thread import Verdict

from ..digest.samples import make_post

LIKE, DISLIKE = "What do you like?", "What do you dislike?"
TICK = "Do you support the closure?"
LETTER = "The closure would ruin every shop on this road, so please stop it now."
MODEL = {"name": "en_test", "version": "1.2", "accuracy": {"role_macro": 61.2, "data": "chats"}}
LEANS = {"for": 0.8, "against": -0.8, "neither": 0.0}
WARDS = ["North"] * 20 + ["South"] * 14 + ["East"] * 4 + ["West"] * 2


def answers(n):
    """People 0 to 9 are for, 10 to 35 against, and the rest do not know. Six send one letter."""
    like = ("Quiet", f"It is quiet at number {n}.") if n < 10 else ("", "None")
    if n < 2 or 10 <= n < 30:
        return like, ("Delays", f"My journey takes {n + 2} minutes longer.")
    if 30 <= n < 36:
        return like, ("Shops", LETTER)
    return like, ("Signs", f"Sign {n} is hard to see.")


def survey(*, proposal=None, n_people=40, **model):
    """With a `proposal`, the model has judged each answer to be on the side that was ticked."""
    threads = []
    for place, question in enumerate((LIKE, DISLIKE)):
        posts = []
        for n in range(n_people):
            topic, text = answers(n)[place]
            tick, side = ("Yes", "for") if n < 10 else ("No", "against")
            if n >= 36:
                tick, side = "Don't know", "neither"
            meta = {"Topic": topic, "Ward": WARDS[n], TICK: tick, "Email": f"p{n}@example.org"}
            post = make_post(f"{place}-{n}", (text, "claim"), author=f"Resident {n}", meta=meta)
            post.verdict = Verdict(side, 0.9, LEANS[side]) if proposal else None
            posts.append(post)
        threads.append(
            Thread(posts, id=str(place), question=question, proposal=proposal, model=MODEL | model)
        )
    return threads


def digest_of(threads, **options):
    return make_digest(threads, model="sm", theme_encoder="words", **options)


def word(digest):
    return docx.Document(io.BytesIO(digest.to_bytes("docx")))


def workbook(digest):
    return load_workbook(io.BytesIO(digest.to_bytes("xlsx")))


def word_lines(document):
    """Each paragraph and table cell, in order."""
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            yield from (cell.text for row in part.rows for cell in row.cells)
        else:
            yield part.text


def markdown_tokens(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)


def markdown_lines(markdown):
    inline = (token.children for token in markdown_tokens(markdown) if token.type == "inline")
    return ["".join(child.content for child in children) for children in inline]


def read(digest, format):
    """The text that a reader sees."""
    if format == "docx":
        return "\n".join(word_lines(word(digest)))
    if format == "xlsx":
        return "\n".join(note for (note,) in workbook(digest)["Notes"].values)
    return "\n".join(markdown_lines(digest.to_bytes("markdown").decode()))
