"""Advice in the words of the game that it is about."""

from dicetray_scorer.game import Game
from dicetray_scorer.moves import Fill, Keep
from dicetray_scorer.odds.advice import Measure, Option, in_words


def move_in_words(option: Option, game: Game) -> str:
    """A box is named by its title, with what it pays. A game's only die is never kept."""
    if isinstance(option.move, Keep) and game.dice.count == 1:
        return "throw again"
    if isinstance(option.move, Fill) and game.card:
        offer = next(each for each in game.offers if each.box == option.move.box)
        return f"score {offer.points} in {offer.title}" + (
            f" with a bonus of {offer.bonus}" if offer.bonus else ""
        )
    return in_words(option, game.bank_word)


def worth_in_words(worth: float, measure: Measure, game: Game, *, exact: bool = True) -> str:
    """On a scorecard, points are those of the whole game, which could pass for what the box pays."""
    about = "" if exact else "about "
    if game.card and measure is Measure.POINTS:
        return f"a final score of {about}{worth:,.0f} on average"
    return about + measure.says(worth)
