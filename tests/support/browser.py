"""Chromium, driven by Playwright."""

import shutil

import pytest

# The shell opens a page in a fraction of the time, since it has no window to draw round it.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
WEBGL = "--enable-unsafe-swiftshader"


@pytest.fixture(scope="module")
def browser():
    """One for each test file: Playwright keeps an event loop running in this thread, which async tests cannot share."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, NAMES)), None)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Django takes that loop for async code.
        if not path and not shutil.which(playwright.chromium.executable_path):
            pytest.fail("No Chromium on PATH. Install it, or run `.venv/bin/playwright install chromium`.")
        chromium = playwright.chromium.launch(executable_path=path, args=[*QUIET, WEBGL])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-US")
    yield context.new_page()
    context.close()
