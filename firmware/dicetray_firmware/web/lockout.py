"""Slows down the guessing of a short secret."""

import math
from collections.abc import Callable

from dicetray_core.errors import Refusal

TRIES = 5
FIRST_LOCK_SECONDS, LONGEST_LOCK_SECONDS = 60, 3600


class Lockout:
    """Wrong guesses are counted over all devices, and only a right one wipes the count."""

    def __init__(self, secret: str, clock: Callable[[], float]) -> None:
        """`secret` is what it is called in messages."""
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
        if self._misses < TRIES:
            return Refusal(403, f"that is not the {self._secret}; tries left: {TRIES - self._misses}")
        self._misses, self._until = 0, self._clock() + self._next_lock
        self._next_lock = min(2 * self._next_lock, LONGEST_LOCK_SECONDS)
        return self._too_many()

    def reset(self) -> None:
        self._misses, self._next_lock = 0, FIRST_LOCK_SECONDS

    def _too_many(self) -> Refusal:
        minutes = math.ceil((self._until - self._clock()) / 60)
        return Refusal(429, f"too many wrong {self._secret}s: try again in {minutes} min")
