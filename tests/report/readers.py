"""The same clicks and keys in Chromium and in Firefox."""

import time

import pytest

PATIENCE = 400  # seconds: an analysis on a busy machine


def until(found):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if result := found():
            return result
        time.sleep(0.25)
    pytest.fail("it never came true")


class Reader:
    def texts(self, selector):
        return self.ask(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)")

    def wait(self, selector, text=""):
        """For an element that holds `text`."""
        until(lambda: any(text in own for own in self.texts(selector)))

    def pick(self, selector, text):
        self.wait(f"{selector} option", text)
        self.choose(selector, self.texts(f"{selector} option").index(text))


class InChromium(Reader):
    """Any script error, blocked resource, dialog or request to another place is a fault."""

    def __init__(self, browser):
        self.page = page = browser.new_page(viewport={"width": 1400, "height": 900})
        self.visit, self.ask, self.back = page.goto, page.evaluate, page.go_back
        page.set_default_timeout(PATIENCE * 1000)
        self.faults = faults = []
        own = ("file:", "blob:", "http://127.0.0.1:")
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))

    def close(self):
        self.page.close()
        assert self.faults == []

    def click(self, selector):
        self.page.locator(selector).first.click()

    def enter(self, selector, text):
        self.page.fill(selector, text)

    def press(self, key):
        self.page.keyboard.press(key)

    def choose(self, selector, number):
        self.page.select_option(selector, index=number)

    def upload(self, selector, path):
        self.page.set_input_files(selector, path)

    def download(self, selector, folder):
        with self.page.expect_download() as started:
            self.click(selector)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path


class InFirefox(Reader):
    def __init__(self, browser):
        self.browser = browser
        self.visit, self.back = browser.navigate, browser.go_back

    def close(self):
        self.visit("about:blank")

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def find(self, selector):
        self.wait(f":is({selector}):not(:disabled)")
        return self.browser.find_element("css selector", selector)

    def click(self, selector):
        element = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", [element])
        element.click()

    def enter(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def press(self, key):
        key = {"Enter": "\ue007", "Escape": "\ue00c", "Tab": "\ue004"}.get(key, key)
        self.browser.actions.sequence("key", "keys").key_down(key).key_up(key).perform()

    def choose(self, selector, number):
        self.click(f"{selector} option:nth-child({number + 1})")

    def upload(self, selector, path):
        element = self.find(selector)
        self.browser.execute_script("arguments[0].hidden = false", [element])
        element.send_keys(str(path))

    def download(self, selector, folder):
        folder.mkdir(exist_ok=True)
        before = set(folder.iterdir())
        prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
        self.browser.set_prefs(prefs | {"browser.download.alwaysOpenPanel": False})
        self.click(selector)

        def finished():
            new = set(folder.iterdir()) - before
            return (
                len(new) == 1 and all(p.suffix != ".part" and p.stat().st_size for p in new) and new
            )

        return until(finished).pop()
