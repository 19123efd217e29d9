"""Starting the workbench and a headless Chromium, for the scripts that measure or picture them."""

from __future__ import annotations

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import httpx
from playwright.sync_api import Page, sync_playwright

_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Workbench:
    def __init__(self, folder: Path, options: list[str]) -> None:
        command = [sys.executable, "-m", "spacy_argthread", "serve", str(folder), "--no-open"]
        self.process = subprocess.Popen(command + options, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.link = self.process.stdout.readline().strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def ask(self, method: str, path: str, revision: int = 0, **content: Any) -> httpx.Response:
        address = f"{self.link.replace('/?', f'{path}?')}&revision={revision}"
        return httpx.request(
            method, address, timeout=None, trust_env=False, **content
        ).raise_for_status()

    def analysed(self, file: Path, **settings: Any) -> str:
        """The path of a new project, once it is ready."""
        project = self.ask(
            "POST", "/projects", files={"files": (file.name, file.read_bytes())}
        ).json()
        path = f"/projects/{project['id']}"
        self.ask(
            "POST", f"{path}/analysis", project["revision"], json=project["settings"] | settings
        )
        while (project := self.ask("GET", path).json())["state"] == "analysing":
            time.sleep(1)
        if project["problem"]:
            sys.exit(project["problem"])
        return path


@contextmanager
def chromium(width: int = 1400, height: int = 900) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(300_000)
        yield page
