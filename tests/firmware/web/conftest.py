from contextlib import ExitStack

import pytest

from firmware.tools import chromium
from tests.firmware.web.served import Served


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as running:

        def serve(*arguments):
            served = Served(tmp_path, *arguments)
            running.callback(served.close)
            return served

        yield serve


@pytest.fixture
def tray(serve):
    return serve()


@pytest.fixture(scope="module")
def browser():
    if chromium.LIGHTEST is None:
        pytest.skip("the browser tests need Chromium on PATH")
    with chromium.chromium(program=chromium.LIGHTEST) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any script error, or anything that the page's security policy blocks, fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 390, "height": 800}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        yield page
    assert not errors
