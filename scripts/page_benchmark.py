"""Measure the workbench and the saved page on generated consultations, in CPU seconds.

    python -m scripts.page_benchmark [--comments 5000 50000] [--theme-encoder NAME] [--no-browser]

Each comment is one to four sentences of corpus/written, with random labels, so that no pipeline
runs: it is stored analysis. The page needs Playwright and `chromium` on PATH.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from spacy_argthread.thread import Link, Post, Sentence, Thread
from spacy_argthread.thread.post import Verdict

from .driving import Workbench, chromium

PROPOSAL = "Adopt the plan"
WRITTEN = Path(__file__).parents[1] / "corpus" / "written" / "en.jsonl"
N_SUBJECTS, N_EDITS, POSTS_A_THREAD = 40, 5, 5000


def generate(n_comments: int) -> list[Thread]:
    rng = random.Random(0)
    consultations = map(json.loads, WRITTEN.read_text("utf-8").splitlines()[:N_SUBJECTS])
    subjects = [
        [s["text"] for c in one["comments"] for s in c["sentences"]] for one in consultations
    ]

    def post(number: int) -> Post:
        text, sentences = "", []
        for said in rng.sample(rng.choice(subjects), rng.randint(1, 4)):
            link = Link(str(number), 0, "support", 0.8) if text else None
            role = "premise" if text else "claim"
            sentences.append(Sentence(len(text), len(text) + len(said), role=role, link=link))
            text += said + " "
        side, lean = rng.choice([("for", 0.7), ("against", -0.7), ("neither", 0.0)])
        return Post(
            text,
            id=str(number),
            author=f"resident_{number}",
            meta={"ward": f"Ward {rng.randrange(8)}"},
            sentences=sentences,
            verdict=Verdict(side, 0.8, lean),
        )

    posts = list(map(post, range(n_comments)))
    parts = (
        posts[start : start + POSTS_A_THREAD] for start in range(0, n_comments, POSTS_A_THREAD)
    )
    return [
        Thread(part, id=part[0].id, proposal=PROPOSAL, model={"name": "random"}) for part in parts
    ]


def cpu_of(pid: int, work: Callable[[], object]) -> float:
    before = sum(psutil.Process(pid).cpu_times()[:2])
    work()
    return sum(psutil.Process(pid).cpu_times()[:2]) - before


def measure_server(stored: Path, options: list[str]) -> dict[str, float]:
    """Leaves the corrections file and the saved page beside `stored`."""
    with Workbench(stored.parent / "projects", options) as server:
        project = server.analysed(stored, proposal=PROPOSAL)
        pid = server.process.pid
        shown: dict[str, Any] = {}

        def check() -> None:
            edit = {"action": "check", "numbers": shown["queues"]["sample"][0], "verdict": "for"}
            edit["themes"] = [shown["findings"]["themes"][0]["id"]]
            revision = shown["project"]["revision"]
            shown.update(server.ask("POST", f"{project}/edits", revision, json=edit).json())

        opening = cpu_of(pid, lambda: shown.update(server.ask("GET", f"{project}/report").json()))
        edits = [cpu_of(pid, check) for _ in range(N_EDITS)]
        megabytes = psutil.Process(pid).memory_info().rss / 1e6
        for format, name in (("corrections", "corrections.json"), ("html", "report.html")):
            stored.with_name(name).write_bytes(
                server.ask("GET", f"{project}/downloads/{format}").content
            )
    return {
        "open a project": opening,
        "an edit and its recount": statistics.median(edits),
        "the server's memory, MB": megabytes,
        "the saved page, MB": stored.with_name("report.html").stat().st_size / 1e6,
    }


def measure_rerun(stored: Path, options: list[str]) -> float:
    command = [sys.executable, "-m", "spacy_argthread", "report", stored.name, *options]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    rest = ["--corrections", "corrections.json", "--output", "rerun.html"]
    subprocess.run(command + rest, cwd=stored.parent, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure_page(path: Path) -> dict[str, float]:
    """The time of the page's main thread."""
    with chromium() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        actions: list[tuple[str, Callable[[], object], str]] = [
            ("open the page", lambda: page.goto(path.as_uri()), ".chart"),
            ("search it", lambda: page.fill("#search", "children"), "mark"),
            ("open its map", lambda: page.click("#tab-map"), ".outline"),
        ]
        times: dict[str, float] = {}
        for name, act, result in actions:
            act()
            page.locator(result).first.wait_for()
            metrics = {
                m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]
            }
            times[name] = metrics["ThreadTime"] - sum(times.values())
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, nargs="+", default=[5000, 50000])
    parser.add_argument("--theme-encoder", default="words")
    parser.add_argument("--no-browser", action="store_true")
    args = parser.parse_args()
    options = ["--theme-encoder", args.theme_encoder]
    for n_comments in args.comments:
        with tempfile.TemporaryDirectory() as folder:
            stored = Path(folder, "stored.jsonl")
            stored.write_text("".join(json.dumps(t.to_dict()) + "\n" for t in generate(n_comments)))
            figures = measure_server(stored, options)
            if n_comments == args.comments[0]:
                figures["a rerun from the command line"] = rerun = measure_rerun(stored, options)
                figures["edits in the time of a rerun"] = rerun / figures["an edit and its recount"]
            if not args.no_browser:
                figures |= measure_page(stored.with_name("report.html"))
        print(f"{n_comments:,} comments")
        for name, value in figures.items():
            print(f"  {name}: {value:.2f}", flush=True)


if __name__ == "__main__":
    main()
