"""The built app on a plain static host, and a browser that visits it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

SUB_PATH = "/games/dicetray/"
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 760},
    "has_touch": True,
    "reduced_motion": "reduce",
}


@dataclass
class Site:
    folder: Path
    url: str = ""
    is_up: bool = True
    asked: list[str] = field(default_factory=list)


@contextmanager
def hosted(folder: Path) -> Iterator[Site]:
    """On loopback, which browsers trust as they do HTTPS."""
    site = Site(folder)

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            self.directory = str(site.folder)
            return super().translate_path(path.removeprefix(SUB_PATH[:-1]))

        def do_GET(self) -> None:
            site.asked.append(self.path)
            if site.is_up:
                super().do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector("body.ready, body.stopped", timeout=120_000)
    assert page.locator("main").is_visible(), page.inner_text("#first-screen")


def ask(page: Page, path: str, body: object = None) -> Any:
    """As the page itself would."""
    script = "async ([path, body]) => (await import('./static/link.js')).askQuietly(path, body ?? undefined)"
    return page.evaluate(script, [path, body])


def state(page: Page) -> Any:
    return page.evaluate("async () => (await import('./static/link.js')).tray.state")


def wait_until_kept(page: Page) -> None:
    """Until the service worker has every file."""
    page.wait_for_function("() => navigator.serviceWorker.controller", polling=200, timeout=120_000)


def start_game(page: Page, arguments: list[str]) -> None:
    """`arguments` are those of `dicetray play`."""
    game, *options = arguments
    pairs = list(zip(options[::2], options[1::2], strict=True))
    settings = dict(value.split("=") for name, value in pairs if name == "--set")
    answer = ask(
        page,
        "/api/game",
        {"game": game, "players": dict(pairs)["--players"].split(","), "settings": settings},
    )
    assert "error" not in answer, answer
