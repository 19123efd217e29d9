import os
import shutil
from contextlib import closing

import pytest

from ..digest.samples import (  # noqa: F401
    consultation,
    crowd,
    debate,
    heard,
    hostile,
    judged,
    post,
    run,
)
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


@pytest.fixture
def in_chromium(chromium):
    with closing(InChromium(chromium)) as reader:
        yield reader


@pytest.fixture
def in_firefox(firefox):
    with closing(InFirefox(firefox)) as reader:
        yield reader


@pytest.fixture(params=["in_chromium", "in_firefox"])
def in_each_browser(request):
    return request.getfixturevalue(request.param)
