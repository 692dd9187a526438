"""How many dice may land, and what a number of dice says about whose they are."""

from dicetray_core.games.recent_moves import after_move
from dicetray_messages import say, uncapital
from dicetray_scorer import Game, Keep, Pass, ScorerError, Throw
from dicetray_scorer.dice import counts_in_words, selections
from dicetray_scorer.moves import Faces


def expected_counts(game: Game) -> frozenset[int]:
    """What the player may throw, and the full handful of a next player who did not wait for BANK."""
    if game.over:
        return frozenset()
    return frozenset((*game.counts, game.dice.count) if may_end(game) else game.counts)


def may_have_had(count: int, before: Game, *, or_next_players: bool) -> bool:
    """Whether a throw that has been taken for fewer dice could have been of this many."""
    return count in (expected_counts(before) if or_next_players and before.choosing else before.counts)


def wanted(game: Game) -> str:
    if not game.counts:
        # Translators: {move} is the verb for ending a turn, such as "bank" or "stand".
        return say("no dice are left to throw: {move}", move=uncapital(game.bank_word))
    return say("throw {dice}", dice=counts_in_words(game.counts))


def may_be_next_players(count: int, game: Game) -> bool:
    """Whether this is a full handful in an open turn, which no press has announced.

    In a game of one die every throw is a full handful, so there it says nothing.
    """
    if count != game.dice.count or not may_end(game):
        return False
    return count not in game.counts or (bool(game.choosing) and count > 1)


def may_end(game: Game) -> bool:
    """Whether there is an open turn that its player could have ended, or chosen in, without a throw."""
    return game.in_turn and (game.bank_move is not None or game.allows(Pass()))


def may_have_passed_the_turn(seen: Faces, game: Game) -> bool:
    """Whether a miscounted throw could have ended the turn, supposing that it was the tray that miscounted.

    The tray may miss or invent one die, or two in a large handful. A count that is further out is no throw.
    """
    throws: list[Faces] = []
    for count in game.counts:
        if abs(missed := count - len(seen)) <= (2 if count > 4 else 1):
            throws += (
                [seen + more for more in game.dice.throws(missed)] if missed > 0 else selections(seen, count)
            )
    return any(
        game.allows(throw) and game.play(throw).to_play != game.to_play for throw in map(Throw, throws)
    )


def fits(keep: Faces | None, count: int, game: Game) -> bool:
    """Whether `keep` may be made now, and leaves `count` dice to throw."""
    after = None if keep is None else after_keeping(keep, game)
    return after is not None and count in after.counts


def after_keeping(keep: Faces, game: Game) -> Game | None:
    """The game after `keep`, if that may be made now and the turn goes on."""
    try:
        after = after_move(game, Keep(keep))
    except ScorerError:
        return None
    return after if after.in_turn else None
