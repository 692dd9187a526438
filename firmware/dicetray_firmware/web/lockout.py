"""Slows down the guessing of a short secret."""

import math
from collections.abc import Callable
from typing import Literal

from dicetray_core.errors import Refusal
from dicetray_messages import say

TRIES = 5
FIRST_LOCK_SECONDS, LONGEST_LOCK_SECONDS = 60, 3600


class Lockout:
    """Wrong guesses are counted over all devices, and only a right one wipes the count."""

    def __init__(self, secret: Literal["PIN", "code"], clock: Callable[[], float]) -> None:
        self._secret, self._clock = secret, clock
        self._misses, self._until, self._next_lock = 0, -math.inf, FIRST_LOCK_SECONDS

    @property
    def locked(self) -> bool:
        return self._clock() < self._until

    def require_open(self) -> None:
        if self.locked:
            raise self._too_many()

    def miss(self) -> Refusal:
        """Counts a wrong guess, and gives the refusal for it."""
        self._misses += 1
        if tries := TRIES - self._misses:
            if self._secret == "PIN":
                return Refusal(403, say("that is not the PIN; tries left: {tries}", tries=tries))
            return Refusal(403, say("that is not the code; tries left: {tries}", tries=tries))
        self._misses, self._until = 0, self._clock() + self._next_lock
        self._next_lock = min(2 * self._next_lock, LONGEST_LOCK_SECONDS)
        return self._too_many()

    def reset(self) -> None:
        self._misses, self._next_lock = 0, FIRST_LOCK_SECONDS

    def _too_many(self) -> Refusal:
        minutes = math.ceil((self._until - self._clock()) / 60)
        if self._secret == "PIN":
            return Refusal(429, say("too many wrong PINs: try again in {minutes} min", minutes=minutes))
        return Refusal(429, say("too many wrong codes: try again in {minutes} min", minutes=minutes))
