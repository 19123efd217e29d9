import os
import shutil
from pathlib import Path

import pytest

from spacy_argthread.report.page import render_page

from ..digest.samples import consultation, crowd, debate, heard, hostile, post, run  # noqa: F401
from .readers import InChromium, InFirefox

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build of Firefox, so the system's is driven by Marionette."""
    path = program("firefox-esr", "firefox")
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        missing("marionette_driver")
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    browser = Marionette(bin=path, headless=True, gecko_log=log, port=0)
    browser.start_session()
    browser.set_window_rect(width=1400, height=980)
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def read(request, tmp_path):
    browser = request.getfixturevalue(request.param)
    reader = (InFirefox if request.param == "firefox" else InChromium)(browser)

    def read(findings, address=""):
        """Or the path of a page."""
        path = findings
        if not isinstance(findings, Path):
            path = tmp_path / "report.html"
            path.write_text(render_page(findings, lang="en"), "utf-8")
        reader.visit(path.as_uri() + address)
        return reader

    return read
