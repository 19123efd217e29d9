"""Invented inputs of any size, and a way to compare their results."""

import json
import random

import pytest

SENTENCES = [
    "The council should close the {}.",
    "Two people were hurt near the {} last year.",
    "I disagree about the {}.",
    "However, the {} brings in customers.",
    "Thanks for the figures on the {}!",
    "> The {} is unsafe.\n",
]


def text(chance):
    sentences = chance.choices(SENTENCES, k=chance.randint(1, 4))
    return " ".join(each.format(chance.choice(["road", "park", "pool"])) for each in sentences)


def write_threads(path, n):
    chance = random.Random(0)
    with path.open("w") as stream:
        for i in range(n):
            posts = [
                {
                    "id": str(j),
                    "parent": str(chance.randrange(j)) if j else None,
                    "text": text(chance),
                }
                for j in range(chance.randint(1, 5))
            ]
            stream.write(json.dumps({"id": f"t{i}", "posts": posts}) + "\n")
    return path


def write_dump(path, n_threads, n_comments):
    """Reddit comments in no order, as a dump has them."""
    chance, records = random.Random(0), []
    for i in range(n_threads):
        records.append({"id": f"s{i}", "title": text(chance), "selftext": "", "created_utc": 1})
        for j in range(n_comments):
            parent = f"t1_c{i}x{chance.randrange(j)}" if j else f"t3_s{i}"
            comment = {"id": f"c{i}x{j}", "link_id": f"t3_s{i}", "parent_id": parent}
            records.append(comment | {"body": text(chance), "author": f"user{j}"})
    chance.shuffle(records)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


class _Score(float):
    def __eq__(self, other):
        return float(other) == pytest.approx(float(self), abs=1.5e-4)

    __hash__ = float.__hash__


def rounded(lines):
    """Threads whose scores are equal if they differ by the last decimal's rounding."""
    return [json.loads(line, parse_float=_Score) for line in lines]
