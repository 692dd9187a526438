"""The Chromium that is on PATH, under Playwright, kept off the network."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Playwright, sync_playwright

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
_running = threading.local()


@contextmanager
def _playwright() -> Iterator[Playwright]:
    """A thread can run only one, so a second browser shares that of the first."""
    if running := getattr(_running, "playwright", None):
        yield running
        return
    with sync_playwright() as _running.playwright:
        try:
            yield _running.playwright
        finally:
            del _running.playwright


@contextmanager
def chromium(*flags: str, program: str | None = PATH) -> Iterator[Browser]:
    if program is None:
        raise SystemExit("Chromium is not on PATH")
    with (
        _playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[*_FLAGS, *flags]) as browser,
    ):
        yield browser


@contextmanager
def with_profile(folder: Path, *flags: str, **options: Any) -> Iterator[BrowserContext]:
    """A browser that finds what it stored in this folder the last time."""
    if LIGHTEST is None:
        raise SystemExit("Chromium is not on PATH")
    with (
        _playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            folder, executable_path=LIGHTEST, args=[*_FLAGS, *flags], **options
        ) as context,
    ):
        yield context
