"""The same clicks and keys in Chromium and in Firefox."""

import time

import pytest


def until(found):
    for _ in range(300):
        if result := found():
            return result
        time.sleep(0.05)
    pytest.fail("it never came true")


class Reader:
    def texts(self, selector):
        return self.ask(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)")

    def wait(self, condition):
        until(lambda: self.ask(f"Boolean({condition})"))

    def pick(self, selector, text):
        self.choose(selector, self.texts(f"{selector} option").index(text))


class InChromium(Reader):
    def __init__(self, browser):
        self.page = browser.new_page(viewport={"width": 1400, "height": 900})
        self.visit, self.ask, self.back = self.page.goto, self.page.evaluate, self.page.go_back

    def click(self, selector):
        self.page.locator(selector).first.click()

    def type(self, selector, text):
        self.page.locator(selector).press_sequentially(text)

    def choose(self, selector, number):
        self.page.select_option(selector, index=number)

    def press_right(self, selector):
        self.page.press(selector, "ArrowRight")

    def enter(self, selector, text):
        self.page.fill(selector, text)
        self.page.press(selector, "Enter")

    def download(self, selector, folder):
        with self.page.expect_download() as started:
            self.click(selector)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path


class InFirefox(Reader):
    def __init__(self, browser):
        self.browser = browser
        self.visit, self.back = browser.navigate, browser.go_back

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def type(self, selector, text):
        self.browser.find_element("css selector", selector).send_keys(text)

    def choose(self, selector, number):
        self.click(f"{selector} option:nth-child({number + 1})")

    def press_right(self, selector):
        self.type(selector, "\ue014")

    def enter(self, selector, text):
        self.ask(f"document.querySelector({selector!r}).select()")
        self.type(selector, text + "\ue007")

    def download(self, selector, folder):
        (folder := folder / "downloads").mkdir()
        self.browser.set_prefs(
            {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
        )
        self.click(selector)
        return until(lambda: next((p for p in folder.glob("*.json") if p.stat().st_size), None))
