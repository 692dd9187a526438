"""How many dice may land, and what a number of dice says about whose they are."""

from collections.abc import Sequence

from dicetray_scorer import Game, Keep, Pass
from dicetray_scorer.dice import counts_in_words
from dicetray_scorer.moves import Faces
from dicetray_vision import Die

MOST_MISCOUNTS = 1
"""Players who give up more miscounted throws than this in a row may be playing on without the tray."""


def expected_counts(game: Game) -> frozenset[int]:
    """What the player may throw, and the full handful of a next player who did not wait for BANK."""
    if game.over:
        return frozenset()
    return frozenset((*game.counts, game.dice.count) if _may_end(game) else game.counts)


def wanted(game: Game) -> str:
    if not game.counts:
        return f"no dice are left to throw: {game.bank_word.lower()}"
    return f"throw {counts_in_words(game.counts)}"


def may_be_next_players(count: int, game: Game) -> bool:
    """Whether this is a full handful in an open turn, which no press has announced.

    In a game of one die every throw is a full handful, so there it says nothing.
    """
    if count != game.dice.count or not _may_end(game):
        return False
    return count not in game.counts or (bool(game.choosing) and count > 1)


def _may_end(game: Game) -> bool:
    """Whether there is an open turn that its player could have ended, or chosen in, without a throw."""
    return game.in_turn and (game.bank_move is not None or game.allows(Pass()))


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
