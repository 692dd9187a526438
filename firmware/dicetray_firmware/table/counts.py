"""How many dice may land, and what a number of dice says about whose they are."""

from collections.abc import Sequence

from dicetray_scorer import Game, Keep
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_vision import Die

MOST_MISCOUNTS = 1
"""Players who give up more miscounted throws than this in a row may be playing on without the tray."""


def expected_counts(game: Game) -> frozenset[int]:
    """What the player may throw, and the full handful of a next player who did not wait for BANK."""
    if game.over:
        return frozenset()
    return frozenset((*game.counts, game.dice.count) if game.in_turn else game.counts)


def wanted(game: Game) -> str:
    if not game.counts:
        return f"no dice are left to throw: {game.bank_word.lower()}"
    return f"throw {listed(game.counts, 'or')} {'die' if game.counts == (1,) else 'dice'}"


def may_be_next_players(count: int, game: Game) -> bool:
    """Whether this is a full handful in an open turn, which no press has announced.

    In a game of one die every throw is a full handful, so there it says nothing.
    """
    if not game.in_turn or count != game.dice.count:
        return False
    return count not in game.counts or (bool(game.choosing) and count > 1)


def fits(keep: Faces | None, count: int, game: Game) -> bool:
    """Whether `keep` may be made now, and leaves `count` dice to throw."""
    if keep is None or not game.allows(Keep(keep)):
        return False
    after = game.play(Keep(keep))
    return after.in_turn and count in after.counts


class Miscounts:
    """The throws with a wrong count that have been given up since the last move, with no answer."""

    def __init__(self) -> None:
        self._game: Game | None = None
        self._throws: list[set[int]] = []

    def add(self, dice: Sequence[Die], game: Game) -> None:
        self._throws, self._game = [*self._others(dice, game), {die.id for die in dice}], game

    def may_hide_a_turn(self, dice: Sequence[Die], game: Game) -> bool:
        """Whether these dice are a handful that may be another player's, and would not be asked about."""
        count = len(dice)
        unasked = count == game.dice.count and not may_be_next_players(count, game) and len(game.members) > 1
        return unasked and len(self._others(dice, game)) > MOST_MISCOUNTS

    def _others(self, dice: Sequence[Die], game: Game) -> list[set[int]]:
        earlier = self._throws if game is self._game else []
        return [each for each in earlier if each.isdisjoint(die.id for die in dice)]
