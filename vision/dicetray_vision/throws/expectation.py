"""What the game knows of the next throw. It settles close calls, and invents nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Expectation:
    counts: frozenset[int] = frozenset()
    """How many newly thrown dice it would accept. Empty if it cannot tell."""
    keepable: tuple[str, ...] | None = None
    """The faces of all the dice that may be kept. None if players may as well move any die."""

    def refuses(self, count: int) -> bool:
        return bool(self.counts) and count not in self.counts

    def may_keep(self, face: str, lying: Iterable[str]) -> bool:
        """Whether one more die with this face may be kept, beside those that lie."""
        return self.keepable is None or Counter(self.keepable)[face] > Counter(lying)[face]
