from contextlib import ExitStack

import pytest

from dicetray_firmware.web import server
from firmware.tools import chromium
from tests.firmware.web.served import Served
from tests.firmware.web.tab import CachingGuard, Tab

FAKE_CAMERAS = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream=device-count=2,fps=8"


@pytest.fixture
def serve(tmp_path, request, monkeypatch):
    """In a test with a page, the first tray gets the port that the tab has the page's files from."""
    tabs = [request.getfixturevalue("tab")] if "page" in request.fixturenames else []
    if tabs:
        monkeypatch.setattr(server, "Guard", CachingGuard)
    with ExitStack() as running:

        def serve(*arguments, appliance=None):
            served = Served(tmp_path, *arguments, appliance=appliance, port=tabs[0].port if tabs else 0)
            running.callback(served.close)
            if tabs:
                tabs.pop().port = served.web.port
            return served

        yield serve


@pytest.fixture
def tray(serve):
    return serve()


@pytest.fixture(scope="session")
def tab():
    """From now on Playwright has this thread's event loop, so a test that needs one takes another thread."""
    if chromium.LIGHTEST is None:
        pytest.skip("the browser tests need Chromium on PATH")
    with chromium.chromium(*FAKE_CAMERAS, program=chromium.LIGHTEST) as browser:
        yield Tab(browser)


@pytest.fixture
def page(tab):
    with tab.page() as page:
        yield page
