"""What a `Watcher` reports as frames go by. Times are the frames' own, in seconds."""

from dataclasses import dataclass

from dicetray_vision.dice import Die


@dataclass(frozen=True)
class Rolling:
    """Dice seem to be arriving. A `Rest` follows, with nothing landed if it was a false alarm."""

    t: float


@dataclass(frozen=True)
class Account:
    """One way to take a rest."""

    chance: float
    landed: tuple[Die, ...]
    lying: tuple[Die, ...]


@dataclass(frozen=True)
class Rest:
    """The dice lie still, and something has changed since the last rest. All are from left to right."""

    t: float
    landed: tuple[Die, ...] = ()
    """Newly thrown. Empty when dice were only lifted, slid or bumped, or lay there at start-up."""
    lying: tuple[Die, ...] = ()
    """There since an earlier rest, under the same ids, as they look now: a struck die may have turned."""
    lifted: tuple[Die, ...] = ()
    """Gone since the last rest, before any of `landed` arrived."""
    accounts: tuple[Account, ...] = ()
    """The likeliest first, if it is not plain which dice were thrown. What is expected plays no part."""
    glimpsed: bool = False
    """The landed dice were picked up at once, so some may have been missed."""
    may_be_short: bool = False
    """More dice were seen to roll than lie here, so one may be hidden or have jumped out."""

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(sorted(self.landed + self.lying, key=lambda die: die.centre))


Sight = Rolling | Rest
