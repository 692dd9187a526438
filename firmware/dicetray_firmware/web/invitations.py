"""The link in the QR code, which pairs one phone and opens its camera."""

import secrets
import threading
import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import segno
from numpy.typing import NDArray

CODE_BYTES = 9
"""A code is too long to guess, so wrong ones need no lockout, yet its QR code still fits a terminal."""
CODE_LENGTH = CODE_BYTES * 4 // 3
CODE_SECONDS = 600
SHOWN_SECONDS = CODE_SECONDS / 2
"""A code is replaced halfway through its life, so a late scan leaves time for the browser's warning."""


class Invitations:
    """Makes and redeems the one-time codes. Any thread may use it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.site: Callable[[], str | None] = lambda: None
        """The HTTPS address, once there is one. It is asked for each new code, since networks change."""
        self._clock, self._lock = clock, threading.Lock()
        self._made: dict[str, float] = {}
        self._shown = self._link = ""

    def link(self) -> str | None:
        """The link to show now. Its code is in the fragment, so no link preview can send it and use it up."""
        with self._lock:
            now = self._clock()
            if self._shown not in self._made or now - self._made[self._shown] >= SHOWN_SECONDS:
                if (site := self.site()) is None:
                    return None
                self._shown = secrets.token_urlsafe(CODE_BYTES)
                self._made = {code: t for code, t in self._made.items() if now - t < CODE_SECONDS}
                self._made[self._shown], self._link = now, f"{site}/#pair={self._shown}"
            return self._link

    def redeem(self, code: str) -> bool:
        with self._lock:
            return code in self._made and self._clock() - self._made.pop(code) < CODE_SECONDS

    @staticmethod
    @lru_cache(maxsize=1)
    def qr_code(link: str) -> NDArray[np.bool_]:
        """The QR code as an array that is true for each light square, with a light margin."""
        return ~np.array(list(segno.make_qr(link, error="L").matrix_iter(border=2)), bool)
