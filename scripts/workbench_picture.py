"""Draw docs/images/workbench.png from the sample consultation, which is invented.

    python -m scripts.workbench_picture [OPTIONS OF argthread serve]

Needs Playwright and `chromium` on PATH.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .driving import Workbench, chromium

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "spacy_argthread" / "data" / "sample" / "mill-road.csv"


def main() -> None:
    with TemporaryDirectory() as folder, Workbench(Path(folder), sys.argv[1:]) as server:
        settings = {"title": "Mill Road: what we heard", "proposal": "Close Mill Road to cars"}
        project = Path(server.analysed(SAMPLE, **settings)).name
        with chromium(1320, 900) as page:
            page.goto(f"{server.link}#project={project}")
            page.click("[data-section=question-1]")
            page.mouse.move(0, 0)
            page.screenshot(path=ROOT / "docs" / "images" / "workbench.png")


if __name__ == "__main__":
    main()
