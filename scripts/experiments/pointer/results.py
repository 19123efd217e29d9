"""From stored runs to the sections of the results page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.training.folds import group_of

from . import paper, tables
from .measures import Result
from .models import Row
from .runs import Runs, recipe_of

_HEADINGS = {
    "setup": "Setup",
    "links": "Table 2: links",
    "roles": "Table 2: roles",
    "shared": "Table 3: shared parameters",
    "tests": "Wilcoxon signed-rank tests",
    "depth": "Figure 6: depth",
    "microtexts": "Microtexts",
    "training": "Training",
}
_INTRODUCTION = """# The pointer paper's experiments

Scores are percentages over the pooled held-out folds, averaged over the seeds. In brackets are the
paper's, which come from another corpus. A test's cell has the difference in points, the opening
posts won and lost, and the two-sided p; it is bold if p < 0.05."""


@dataclass
class Experiment:
    """The finished models on one corpus, and the titles of those that are `missing`."""

    store: Runs
    results: tables.Results = field(default_factory=dict)
    runs: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    settings: dict[str, Any] | None = None  # the neural models'

    @classmethod
    def load(cls, store: Runs, models: dict[str, Row]) -> Experiment:
        found, recipes = cls(store), {}
        for name, row in models.items():
            if (pooled := store.pooled(name)) is None:
                found.missing.append(row.title)
                continue
            found.results[name] = Result(row.title, store.threads, pooled.seeds)
            found.runs[name] = pooled.runs
            if row.is_neural:
                recipes[recipe_of(pooled.runs[0])] = name
                found.settings = pooled.runs[0]["settings"]
        if len(recipes) > 1:
            raise ArgthreadError(
                f"{' and '.join(recipes.values())} in {store.folder} were trained with different "
                "settings, so they cannot be compared: run `train` to its end"
            )
        return found

    def only(self, names: Iterable[str]) -> tables.Results:
        return {name: self.results[name] for name in names if name in self.results}

    def describe(self) -> str:
        threads = self.store.threads
        lines = [
            f"Threads: {len(threads):,}, in {len(set(map(group_of, threads))):,} groups and "
            f"{len(self.store.folds)} folds."
        ]
        if self.settings:
            flags = (f"--{key.replace('_', '-')} {value}" for key, value in self.settings.items())
            lines.append(f"Neural models: `{' '.join(flags)}`.")
        if self.missing:
            lines.append(f"Rows with no results: {'; '.join(self.missing)}.")
        return "\n".join(f"- {line}" for line in lines)


def make_sections(main: Experiment, microtexts: Experiment | None) -> dict[str, str]:
    extras = [name for name in main.results if name not in (*paper.TABLE_2, *paper.TABLE_3)]
    table_2 = main.only([*paper.TABLE_2, *extras])
    published = (paper.TABLE_2, paper.TABLE_2_COLUMNS)
    findings = paper.FINDINGS | {
        "Against the position rule": [
            (name, "position") for name in ("ours", *extras) if name != "position"
        ]
    }
    return {
        "setup": main.describe(),
        "links": tables.score_table(table_2, ("intra", "inter"), *published),
        "roles": tables.score_table(table_2, ("claim", "premise", "none"), *published),
        "shared": tables.score_table(
            main.only(paper.TABLE_3), ("intra", "inter"), paper.TABLE_3, paper.TABLE_3_COLUMNS
        ),
        "tests": tables.wilcoxon_table(main.results, findings),
        "depth": tables.depth_table(main.results),
        "microtexts": _microtexts(microtexts) if microtexts else "The corpus was not found.",
        "training": tables.training_table(main.results, main.runs),
    }


def _microtexts(experiment: Experiment) -> str:
    test = {"Against the position rule": [("within-post", "position")]}
    parts = [
        experiment.describe(),
        tables.score_table(experiment.results, ("claim", "premise", "intra")),
        tables.wilcoxon_table(experiment.results, test, ["intra_f"]),
    ]
    return "\n\n".join(parts)


def make_page(sections: dict[str, str], figure: str | None) -> str:
    parts = [_INTRODUCTION]
    for name, heading in _HEADINGS.items():
        picture = [f"![Link F1 by depth]({figure})"] if figure and name == "depth" else []
        parts += [f"## {heading}", *picture, sections[name]]
    return "\n\n".join(parts) + "\n"
