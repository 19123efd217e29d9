"""What releases stored must keep opening. Add a folder for a new version; never edit one."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_argthread import read, to_dict

pytestmark = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("v*")), ids=lambda folder: folder.name
)


def expected(folder):
    return json.loads((folder / "thread.json").read_text())


def test_thread_json(folder):
    (thread,) = read(folder / "thread.json")
    assert thread.to_dict() == expected(folder)


def test_docbin(folder):
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert to_dict(doc) == expected(folder)
