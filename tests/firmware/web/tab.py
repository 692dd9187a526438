"""One browser tab for test after test.

A new tab takes longer to fetch and compile the page's scripts than most tests take to run. This one has them
in its cache, so long as each test's tray has the same port.
"""

from contextlib import contextmanager

from playwright.sync_api import Page

from dicetray_firmware.web.guard import Guard

VIEWPORT = {"width": 390, "height": 800}
_BEYOND_RESET = {"add_init_script", "clock", "close", "context", "emulate_media", "on", "once", "route"}
"""The tab is replaced after a test that uses one of these, since their effects cannot be taken back."""
_FORGET = "addEventListener('pagehide', () => [localStorage, sessionStorage].forEach((each) => each.clear()))"


class _WatchedPage(Page):
    is_spoilt = False

    def __getattribute__(self, name):
        if name in _BEYOND_RESET:
            self.is_spoilt = True
        return super().__getattribute__(name)


class CachingGuard(Guard):
    """It lets the browser use the page's files again without asking whether they have changed."""

    async def add_headers(self, request, response):
        await super().add_headers(request, response)
        if request.path.startswith("/static/"):
            response.headers["Cache-Control"] = "max-age=3600"


class Tab:
    def __init__(self, browser):
        self.port = 0
        """The port of the last test's tray."""
        self._browser, self._context, self._errors = browser, None, []

    @contextmanager
    def page(self):
        """Any script error, or anything that the page's security policy blocks, fails the test."""
        if not self._context:
            self._open()
        self._errors.clear()
        yield self._page
        errors, context, self._context = list(self._errors), self._context, None
        if self._page.is_spoilt or not self._page.url.startswith(f"http://127.0.0.1:{self.port}/"):
            context.close()
        else:
            self._reset(context)
            self._context = context
        assert not errors

    def _open(self):
        self._context = self._browser.new_context(viewport=VIEWPORT, reduced_motion="reduce")
        self._page = page = self._context.new_page()
        self._devtools = self._context.new_cdp_session(page)
        page.on("pageerror", lambda error: self._errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and self._errors.append(line.text))
        page.__class__ = _WatchedPage

    def _reset(self, context):
        self._page.evaluate(_FORGET)
        self._page.goto("about:blank")
        self._devtools.send("Page.resetNavigationHistory")
        self._page.set_viewport_size(VIEWPORT)
        self._page.set_extra_http_headers({})
        self._page.mouse.move(0, 0)
        context.clear_cookies()
