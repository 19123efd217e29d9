"""Draw report.png from the demo thread and en_sm. Needs Playwright and `chromium` on PATH."""

import shutil
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import sync_playwright

import spacy_argthread

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

demo = files("spacy_argthread").joinpath("data", "demo", "en.json")
docs = spacy_argthread.load("en_sm").pipe(spacy_argthread.read(str(demo)))
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    page = browser.new_page(viewport={"width": 1400, "height": 820})
    page.set_content(spacy_argthread.render(docs, page=True))
    page.click("#tab-thread")
    page.screenshot(path=Path(__file__).with_name("report.png"))
