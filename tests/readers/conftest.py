import json

import pytest

from spacy_argthread.readers.reading import Reading


@pytest.fixture
def write(tmp_path):
    """Write text, bytes or a JSON value (a line for each item in .jsonl), and give the path."""

    def write(name, content, encoding="utf-8"):
        if name.endswith(".jsonl") and isinstance(content, list):
            content = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in content)
        elif not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


class Result:
    def __init__(self, *paths, **options):
        self.errors = []
        reading = Reading(paths, on_error=lambda error: self.errors.append(str(error)), **options)
        self.threads = list(reading.threads())
        self.receipt = reading.receipt
        self.posts = [post for thread in self.threads for post in thread.posts]
        self.by_id = {post.id: post for post in self.posts}
        self.texts = [post.text for post in self.posts]
        self.tree = [(post.id, post.parent) for post in self.posts]
        self.formats = {file["format"] for file in self.receipt.files}


@pytest.fixture(scope="session")
def load():
    """Read paths to the end, keeping the errors and the receipt."""
    return Result
