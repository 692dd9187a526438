"""Ctrl-C and a service's stop end the game between two events, never in the middle of one."""

import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import NoReturn, Self


class Signals:
    """Signals are only noted until `call` gives an action, as an interrupted import ends in a traceback."""

    def __init__(self) -> None:
        self._came = False
        self._action: Callable[[], object] | None = None
        self._restore = ExitStack()

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._restore.callback(signal.signal, number, signal.signal(number, self._handle))
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    def call(self, action: Callable[[], object] | None) -> None:
        """Run `action` on every signal from now on, and at once if one has already come."""
        self._action = action
        if self._came and action:
            action()

    def _handle(self, *_: object) -> None:
        self._came = True
        self.call(self._action)


def interrupt() -> NoReturn:
    raise KeyboardInterrupt
