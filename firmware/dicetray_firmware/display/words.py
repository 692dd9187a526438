"""A view in plain sentences."""

from typing import TYPE_CHECKING

from dicetray_scorer import Bank, Cue, Game
from dicetray_scorer.errors import listed

if TYPE_CHECKING:  # `replay` uses this module, and should not wait for the vision libraries.
    from dicetray_core.table.view import Place, View
    from dicetray_scorer.displays import Offer


def standing(game: Game) -> list[str]:
    scores = ", ".join(f"{name} {score}" for name, score in game.scores.items())
    if game.over:
        return [scores, winners(game)]
    return [
        scores,
        f"{game.to_play} to play" + (f", {game.turn_points} in this turn" if game.in_turn else ""),
    ]


def winners(game: Game) -> str:
    return f"{listed(game.winners)} {'wins' if len(game.winners) == 1 else 'win'}"


def lines(view: "View") -> list[str]:
    game = view.game
    figures = "".join(f", {name} {value}" for name, value in game.status.items())
    told = [f"{game.title}{figures}: {standing(game)[0]}"]
    if view.places:
        told.append("Dice: " + " ".join(_place(place, game) for place in view.places))
    if game.tiles:
        told.append("Open: " + " ".join(tile.label for tile in game.tiles if tile.is_open))
    if game.last and not view.prompt:
        hot_dice = game.in_turn and game.last.score.cue is Cue.HOT_DICE
        told.append(f"{game.last}{'. Hot dice!' * hot_dice}")
    if view.offers and not view.computer_plays and (view.choosing_box or not view.prompt):
        told.append(
            f"{'Boxes' if game.card else game.bank_word}: "
            + ", ".join(_offer(each, view) for each in view.offers)
        )
    told.append(view.prompt.text if view.prompt else _next_step(view))
    if view.coaching and view.coaching.game is game and not view.prompt:
        told += filter(
            None,
            [f"Hint. {view.coaching.hint}" if view.hint else "", *view.coaching.review, view.coaching.note],
        )
    if view.waiting:
        told.append(f"Throws waiting behind this question: {view.waiting}")
    told += view.troubles.values()
    if view.message and view.message not in told:
        told.append(view.message[0].upper() + view.message[1:])
    return told


def _place(place: "Place", game: Game) -> str:
    name = game.rules.declared.face_names.get(place.face)
    face = f"{place.face}={name}" if name else place.face
    if place.blinking:
        return f"{face}?"
    return f"[{face}]" if place.kept else f"({face})" if place.aside else face


def _offer(offer: "Offer", view: "View") -> str:
    words = (
        offer.title + f" {offer.points}" * bool(view.game.card) + (f"+{offer.bonus}" if offer.bonus else "")
    )
    return f"[{words}]" if offer == view.offer else words


def _next_step(view: "View") -> str:
    game = view.game
    if game.over:
        return f"{winners(game)}! KEEP for a rematch."
    if view.computer_plays:
        return f"{game.to_play} is playing" + (f", and has {view.points}." if game.in_turn else ".")
    if view.offer and not game.card:
        return f"{game.to_play}: BANK to {view.offer.move}" + "; 1 and 5 step through the others." * bool(
            view.offers[1:]
        )
    if view.offer:
        others = "1 and 5 step through the boxes" if view.choosing_box else "hold BANK for another box"
        again = "throw again, or " if game.counts else ""
        return f"{game.to_play}: {again}BANK for {view.points} in {view.offer.title}; {others}."
    if game.in_turn:
        short = f" ({game.par - view.points} short of {game.par})" if view.points < game.par else ""
        ways = ["throw again"] * bool(game.counts) + ["BANK"] * game.allows(Bank())
        return f"{game.to_play} has {view.points}{short}: {listed(ways, 'or')}."
    return (
        f"{game.to_play} to throw{' again' if view.again else ''}{f' ({game.phase})' if game.phase else ''}."
    )
