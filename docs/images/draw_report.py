"""Draw report.png from comments.csv, which is invented. Needs Playwright and `chromium` on PATH.

Any arguments, such as `--model sm`, are passed to `argthread report`.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from spacy_argthread.cli import app

HERE = Path(__file__).parent
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OPTIONS = ["--proposal", "Close Mill Road to cars.", "--title", "Mill Road: what we heard"]

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "report.html")
    command = ["report", str(HERE / "comments.csv"), *OPTIONS, "-o", str(report), *sys.argv[1:]]
    app(command, standalone_mode=False)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    page = browser.new_page(viewport={"width": 1400, "height": 960})
    page.goto(report.as_uri())
    page.screenshot(path=HERE / "report.png")
