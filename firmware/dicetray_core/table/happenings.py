"""What can happen in a turn, as far as its reading is concerned: dice land, and people state moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import NamedTuple, Self

from dicetray_core.games.journal import Entry, Source
from dicetray_core.table.hand import unseen_dice
from dicetray_scorer import Game
from dicetray_scorer.dice import Dice
from dicetray_scorer.moves import Faces
from dicetray_vision.dice import NO_DIE, Die
from dicetray_vision.sights import Account, Rest

UNSURE = 0.4, 0.75
"""The least and the most chance that the face on show is given, when its die is unsure."""
SECOND_GUESS, LATER_GUESS = 0.6, 0.08
"""The shares of the remaining chance for a die's other faces. "No die" is tried only as a second guess."""
MOST_COMBINED = 4
"""The most dice whose second guesses are tried together. Any other guess is tried alone."""
TOPPLES_WITHIN = 1.0
"""Seconds after a landing within which a die that turns over has only now finished its roll."""


class Moment(NamedTuple):
    player: str | None
    in_turn: bool

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.to_play, game.in_turn)


@dataclass(frozen=True, eq=False)
class Stated:
    """A move other than a throw, made by a press, typed, or played by the computer."""

    entry: Entry
    moment: Moment | None = None
    """The only moment at which the move counts. A BANK that had to wait has none, and counts for anyone."""
    as_dice_fell: bool = False


@dataclass(frozen=True, eq=False)
class Landing:
    """Dice came to rest, or were photographed or entered. It also holds what players have said of them."""

    dice: tuple[Die, ...]
    """The dice that landed, with any that may well have."""
    source: Source
    lying: tuple[Die, ...] = ()
    accounts: tuple[Account, ...] = ()
    """The rival accounts, if it is not plain which dice were thrown."""
    lifted: bool = False
    t: float = 0
    glimpsed: bool = False
    """Whether the dice were plainly thrown, but picked up before anyone could see how they were read."""
    unproven: bool = False
    """Whether the dice were not seen both to come and to lie, so that they may only have been handled."""
    marks: Faces | None = None
    """The dice that a player had marked as kept."""
    pictured: bool = False
    """Whether the dice come from one picture, which may show the kept dice too."""
    doubted: bool = False
    """Whether to ask in any case, because a picture is unclear or this may be no throw."""
    gap: Die | None = None
    """An empty place, if a die may have been missed. It is asked about if the game would take one more."""
    confirmed: bool = False
    """Whether a player has vouched for the faces."""
    claimed: bool = False
    """Whether a player has said that the same turn goes on, after the keep in `marks`."""
    moment: Moment | None = None
    """With a moment, the throw is played as a record's line would be: nothing is inferred or asked."""
    banked: bool = False
    """Whether BANK was pressed, and refused, while the throw had the wrong number of dice."""
    unseen: bool = False
    """Whether the throw waited in line, so that nobody saw how the tray read the throw before it."""

    @classmethod
    def of_rest(cls, rest: Rest, source: Source) -> Self:
        landing = cls(rest.landed, source, rest.lying, rest.accounts, bool(rest.lifted), rest.t)
        gap = unseen_dice([NO_DIE])[0] if rest.may_be_short else None
        return replace(landing, glimpsed=rest.glimpsed and not rest.accounts, unproven=rest.glimpsed, gap=gap)

    @property
    def all_accounts(self) -> tuple[Account, ...]:
        return self.accounts or (Account(1, self.dice, self.lying),)

    @property
    def is_whole(self) -> bool:
        """Whether this is a complete throw, which cannot be the late dice of an earlier one."""
        return self.confirmed or self.pictured

    def with_dice(self, dice: tuple[Die, ...], shown: tuple[Die, ...]) -> Self:
        """Confirm these dice for those `shown`. If the number changes, the marks and the claim are void."""
        landing = replace(self, dice=dice, accounts=(), doubted=False, gap=None)
        if len(dice) != sum(die.face != NO_DIE for die in shown) and (self.claimed or self.moment):
            landing = replace(landing, marks=None, claimed=False)
        return replace(landing, confirmed=True, moment=None)

    def seen_again(self, later: Self, *, may_have_turned: bool) -> Self:
        """The landing with a better look at each die that was unsure, cocked or covered, or has toppled."""
        may_topple = later.t - self.t < TOPPLES_WITHIN and not (later.lifted or self.is_whole)
        looks = {die.id: die for die in later.lying}

        def best_look(die: Die) -> Die:
            now = looks.get(die.id, die)
            is_clearer = die.covered or (is_plain(now) and not is_plain(die))
            if now.face == die.face:
                return now if is_clearer else die
            return now if (is_clearer or (may_topple and not now.covered)) and not may_have_turned else die

        if all(best_look(die) is die for die in self.dice):
            return self
        accounts = (replace(each, landed=tuple(map(best_look, each.landed))) for each in self.accounts)
        return replace(self, dice=tuple(map(best_look, self.dice)), accounts=tuple(accounts))

    def versions(self, dice: Dice) -> Iterator[Account]:
        """Each account, with each likely way to read its unsure dice."""
        for account in self.all_accounts:
            guesses = [_guesses(die, dice) for die in account.landed]
            for picks in _likely_picks(guesses):
                picked = [each[pick] for each, pick in zip(guesses, picks, strict=True)]
                odds = prod(chance / each[0][1] for (_, chance), each in zip(picked, guesses, strict=True))
                landed = tuple(die for die, _ in picked if die.face != NO_DIE)
                yield Account(account.chance * odds, landed, account.lying)


Happening = Stated | Landing


def is_plain(die: Die) -> bool:
    return die.sure and not die.cocked


def brings_dice(happening: Happening) -> bool:
    return isinstance(happening, Landing) and bool(happening.dice)


def _guesses(die: Die, dice: Dice) -> list[tuple[Die, float]]:
    """A die's possible faces with their chances. The reader is too sure, so only its order is used."""
    if die.sure or die.cocked:
        return [(die, 1)]
    first = UNSURE[0] if die.covered else min(max(die.confidence, UNSURE[0]), UNSURE[1])
    _, second, *others = dict.fromkeys((die.face, *die.guesses, *dice.faces))
    shares = {second: SECOND_GUESS} | {face: LATER_GUESS for face in others if face != NO_DIE}
    return [(die, first), *((replace(die, face=face), (1 - first) * share) for face, share in shares.items())]


def _likely_picks(guesses: list[list[tuple[Die, float]]]) -> list[tuple[int, ...]]:
    """The combinations of guesses to try. Each gives the rank of one guess for every die."""
    places = range(len(guesses))
    weakest = sorted(places, key=lambda at: guesses[at][0][1])[:MOST_COMBINED]
    together = product(*(range(len(guesses[at]))[: 1 + (at in weakest)] for at in places))
    alone = (
        tuple(rank * (each == at) for each in places) for at in places for rank in range(len(guesses[at]))
    )
    return list(dict.fromkeys((*together, *alone)))
