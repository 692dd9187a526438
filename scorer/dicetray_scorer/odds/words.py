"""Advice in the words of the game that it is about."""

from dicetray_messages import Message, say
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Fill, Keep
from dicetray_scorer.odds.advice import Measure, Option, in_words


def move_in_words(option: Option, game: Game) -> str:
    """A box is named by its title, with what it pays. A game's only die is never kept."""
    if isinstance(option.move, Keep) and game.dice.count == 1:
        return say("throw again")
    if isinstance(option.move, Fill) and game.card:
        offer = next(each for each in game.offers if each.box == option.move.box)
        parts = {"points": offer.points, "box": offer.title}
        if offer.bonus:
            return say("score {points} in {box} with a bonus of {bonus}", bonus=offer.bonus, **parts)
        return say("score {points} in {box}", **parts)
    return in_words(option, game.bank_word)


def worth_in_words(worth: float, measure: Measure, game: Game, *, exact: bool = True) -> Message:
    """On a scorecard, points are those of the whole game, which could pass for what the box pays."""
    if not (game.card and measure is Measure.POINTS):
        return measure.says(worth) if exact else say("about {worth}", worth=measure.says(worth))
    if exact:
        return say("a final score of {points:,.0f} on average", points=float(worth))
    return say("a final score of about {points:,.0f} on average", points=float(worth))
