"""Measure how long a large report takes to build, to open in Chromium and to answer.

    python -m scripts.page_benchmark [--posts 10000] [--threads 1]

Needs Playwright and `chromium` on PATH. The posts are generated: eight sentences each on average,
of words drawn from a Zipf distribution, with random labels, links and scores. Themes are
matched by words.
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from spacy_argthread import make_digest
from spacy_argthread.benchmark.scale import peak_megabytes
from spacy_argthread.thread import Link, Post, Sentence, Thread

RUNS = 5
OPEN, OPEN_CPU = "open the page", "open the page, CPU time of its main thread"
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# Each action is timed in the page, up to the frame after it. The pause after typing is skipped.
ACTIONS = {
    "search the digest": "setQuery('bado'); refresh()",
    "move the slider": "setQuery(''); state.confidence = 0.5; refresh()",
    "open the thread view": "state.confidence = 0; go('#thread=1')",
    "select a sentence in the last post": "go(lineHref(lines.at(-1)))",
    "search the threads": "setQuery('bado'); refresh()",
}
TIMED = """async () => {{
  const start = performance.now();
  {};
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}}"""


def generate(n_posts: int, n_threads: int) -> list[Thread]:
    rng = random.Random(0)
    syllables = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
    words = ["".join(rng.choices(syllables, k=rng.randint(2, 3))) for _ in range(20_000)]
    words[100] = "bado"
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def post(number: int) -> Post:
        parent = str(int(number * rng.random() ** 2)) if number else None
        text, sentences = "", []
        for i in range(rng.randint(2, 14)):
            said = " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(6, 22))) + "."
            role = rng.choices(["claim", "premise", "none"], [3, 5, 2])[0] if i else "claim"
            link = None
            if role == "premise":
                link = Link(str(number), 0, "support", round(rng.random(), 3))
            elif role == "claim" and parent is not None:
                link = Link(parent, 0, rng.choice(["support", "attack"]), round(rng.random(), 3))
            start, score = len(text), round(rng.uniform(0.34, 1), 3)
            sentences.append(Sentence(start, start + len(said), role=role, score=score, link=link))
            text += said.capitalize() + " "
        author, meta = f"resident_{rng.randrange(n_posts // 3 + 1)}", {"ward": rng.randrange(12)}
        return Post(
            text, id=str(number), parent=parent, author=author, meta=meta, sentences=sentences
        )

    size = n_posts // n_threads
    return [Thread([post(i) for i in range(size)], id=str(t)) for t in range(n_threads)]


def drive(path: Path) -> dict[str, list[float]]:
    """Each run has a new browser, so nothing is cached."""
    from playwright.sync_api import sync_playwright

    times: dict[str, list[float]] = {name: [] for name in (OPEN, OPEN_CPU, *ACTIONS)}
    with sync_playwright() as playwright:
        for _ in range(RUNS):
            chromium = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.locator(".card").first.wait_for()
            page.evaluate(TIMED.format(""))
            times[OPEN].append(time.perf_counter() - start)
            metrics = session.send("Performance.getMetrics")["metrics"]
            times[OPEN_CPU] += [m["value"] for m in metrics if m["name"] == "ThreadTime"]
            for name, script in ACTIONS.items():
                times[name].append(page.evaluate(TIMED.format(script)))
            browser.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=10_000)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    threads = list(generate(args.posts, args.threads))
    start, cpu = time.perf_counter(), time.process_time()
    digest = make_digest(threads, theme_encoder="words")
    page, corpus = digest.to_bytes("html"), digest.corpus
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    peak = peak_megabytes()
    print(f"{len(corpus.entries):,} posts, {len(corpus.lines):,} sentences")
    print(f"build: {seconds:.1f} s ({cpu:.1f} s of CPU), {peak:.0f} MB at most")
    print(f"file: {len(page) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        path.write_bytes(page)
        for name, seen in drive(path).items():
            print(f"{name}: median {statistics.median(seen):.2f} s, worst {max(seen):.2f} s")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
