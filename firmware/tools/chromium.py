"""The Chromium that is on PATH, under Playwright, kept off the network."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

PATH = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LIGHTEST = shutil.which("chromium-headless-shell") or PATH
"""The whole browser spends seconds on its own window for every new context, and the shell has none."""
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium(*flags: str, program: str | None = PATH) -> Iterator[Browser]:
    if program is None:
        raise SystemExit("Chromium is not on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[*_FLAGS, *flags]) as browser,
    ):
        yield browser
