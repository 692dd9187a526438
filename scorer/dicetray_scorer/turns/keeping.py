"""Which dice a player may, or must, hold between the throws of a hand."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from dicetray_messages import Message, joined, say
from dicetray_scorer.dice import selections, within, without
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.patterns import Pattern, face_named

if TYPE_CHECKING:
    from dicetray_scorer.rules import Rules


class Hold(StrEnum):
    ANY = "any"
    NONE = "none"
    FOR_GOOD = "for good"
    ONE_OR_MORE = "one or more"
    HIGHEST = "the highest"
    LOWEST = "the lowest"


_IN_WORDS = {
    Hold.NONE: say("no dice are kept by choice"),
    Hold.FOR_GOOD: say("kept dice stay kept"),
    Hold.ONE_OR_MORE: say("at least one more die is kept after each throw, and kept dice stay kept"),
    Hold.HIGHEST: say("one highest die of each throw stays"),
    Hold.LOWEST: say("one lowest die of each throw stays"),
}


@dataclass(frozen=True)
class Keeping:
    hold: Hold = Hold.ANY
    order: Faces = ()
    """Each of these faces needs those before it, and other dice need them all."""
    must: Pattern | None = None

    @property
    def is_forced(self) -> bool:
        return self.hold in (Hold.HIGHEST, Hold.LOWEST)

    @property
    def is_for_good(self) -> bool:
        return self.hold not in (Hold.ANY, Hold.NONE)

    @property
    def runs_out(self) -> bool:
        """Each throw leaves fewer dice for the next."""
        return self.is_forced or self.hold is Hold.ONE_OR_MORE

    @property
    def is_free(self) -> bool:
        return self == Keeping()

    @property
    def in_words(self) -> Message:
        order = say("{faces} come first, in that order", faces=listed(self.order)) if self.order else ""
        must = say("{dice} must be kept", dice=self.must.text) if self.must else ""
        return joined("; ", [_IN_WORDS.get(self.hold, ""), order, must])

    @property
    def caveat(self) -> str:
        return "" if self.is_free else say("But {rule}.", rule=self.in_words)

    def least(self, hand: Faces, held: Faces, rules: "Rules") -> Faces:
        """The dice that stay unless the player says otherwise."""
        if self.is_forced:
            pick = max if self.hold is Hold.HIGHEST else min
            return (*held, pick(sorted(without(hand, held)), key=rules.value_of))
        needed = rules.dice_fitting(self.must, hand) if self.must else ()
        return held + without(needed, tuple(face for face in held if face in needed)[: len(needed)])

    @lru_cache(maxsize=30_000)  # noqa: B019
    def keeps(self, hand: Faces, held: Faces, rules: "Rules") -> tuple[Faces, ...]:
        """Those that leave a die to throw, the largest first. `held` are the dice that stay for good."""
        if not hand:
            return ()
        least = self.least(hand, held, rules)
        others = without(hand, least)
        fewest = int(self.hold is Hold.ONE_OR_MORE and len(least) == len(held))
        most = min(len(others), 1) if self.is_forced or self.hold is Hold.NONE else len(others)
        more = (each for size in reversed(range(fewest, most)) for each in selections(others, size))
        keeps = (tuple(sorted(least + each)) for each in more)
        order = tuple(face_named(word, rules.face_values) for word in self.order)
        return tuple(keep for keep in keeps if within(order[: len(keep)], rules.named(keep)))
