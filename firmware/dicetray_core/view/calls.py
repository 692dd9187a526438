"""The game's news in sentences, for the caller and for screen readers alike."""

import re
from collections.abc import Iterator, Sequence

from dicetray_core.table import Notice, Question
from dicetray_core.view.captions import face_name, sentence
from dicetray_core.view.moment import Moment
from dicetray_messages import Message, capital, joined, plural, say
from dicetray_scorer import Cue, Game
from dicetray_scorer.errors import listed

_MOVES = ("throw", "correction", "keep", "bank", "score", "shut", "choose", "pass")
_SILENT = ("refused", "ignored", "message", "warning", "waiting", "question")
"""The events that are not called, because the page's own status line tells of them."""
_MOST_FACES_CALLED = 12


def calls(notices: Sequence[Notice], moment: Moment) -> str:
    """What to say of these notices, which led to this moment."""
    if not (told := [each for each in notices if each.event not in _SILENT]):
        return ""
    game, parts = moment.game, [part for each in told for part in _described(each, moment.game)]
    last = next((each for each in reversed(told) if each.event in (*_MOVES, "undo", "redo", "start")), None)
    move = last if last and last.event in _MOVES else None
    if move and not game.in_turn:
        parts += _standing(move.details["player"], moment)
    elif move and move.event != "keep":
        parts.append(_turn_so_far(moment))
    return joined(" ", map(sentence, [*parts, _whose_turn(moment, has_played=move is not None)]))


def spoken_question(moment: Moment) -> str:
    """The tray's question in words to be spoken. In the button menu, it is the item on show."""
    view = moment.view
    if view.prompt and view.prompt.plain:
        return view.prompt.plain
    match view.question:
        case Question.FACES:
            faces = (face_name(place.face, moment.game) for place in view.places if not place.aside)
            return say("Is it {faces}?", faces=joined(", ", faces))
        case Question.COCKED:
            return say("A die is not lying flat.")
        case Question.WHICH:
            return say("Which dice were kept?")
        case Question.WHOSE:
            return say("Whose throw is that?")
    return ""


def _described(notice: Notice, game: Game) -> Iterator[str]:
    player, name, points = (notice.details.get(key, "") for key in ("player", "name", "points"))
    match notice.event:
        case "throw":
            yield _throw(notice, game)
            yield from _worth(notice, game)
        case "correction":
            yield say("Corrected: {throw}", throw=_throw(notice, game))
            yield from _worth(notice, game)
        case "bank" if game.bank_word == "Bank":
            yield say("{player} banks {points:,}", player=player, points=points or 0)
        case "bank" if game.bank_word == "Stand":
            yield say("{player} stands on {points:,}", player=player, points=points or 0)
        case "bank":
            yield say("{player} scores {points:,}", player=player, points=points or 0)
        case "score":
            yield say("{player} scores {points:,} in {box}", player=player, points=points, box=name)
        case "shut" | "choose":
            yield say("{points:,} {name}", points=points, name=name) if points else name
        case "pass":
            yield say("{player} passes", player=player)
        case "start":
            yield say("A game of {game}", game=game.title)
        case "undo":
            yield notice.text or say("Undone")
        case "redo":
            yield notice.text or say("Redone")
        case _:
            yield notice.text


def _throw(notice: Notice, game: Game) -> str:
    player, faces = notice.details["player"], notice.details["faces"]
    if not faces:
        return say("that was no throw")
    if len(faces) > _MOST_FACES_CALLED:
        return say("{player} throws {count} dice", player=player, count=len(faces))
    if not game.dice.faces_matter:
        return say("{player} drops {count}", player=player, count=len(faces))
    names = joined(", ", (face_name(face, game) for face in faces))
    return say("{player} throws {faces}", player=player, faces=names)


def _worth(notice: Notice, game: Game) -> Iterator[str]:
    name, points, cue = (notice.details.get(key) for key in ("name", "points", "cue"))
    if name and not game.card and notice.details["faces"] != [str(points)]:
        # A name like "6 + 4 + 3" only lists the dice again.
        if game.endless or re.fullmatch(r"\w+( \+ \w+)+", name):
            yield say("That is {points:,}", points=points)
        else:
            yield say("{name}, {points:,}", name=_with_and(name), points=points) if points else name
    if name and cue and cue not in name.lower():
        yield say("{cheer}!", cheer=Cue(cue).text)


def _with_and(name: str) -> str:
    """Join the parts of a score's name with "and", since a voice would read "+" as "plus"."""
    if not (isinstance(name, Message) and " + " in name.code):
        return name
    return listed(name.arguments.values())


def _turn_so_far(moment: Moment) -> str:
    view, game = moment.view, moment.game
    if view.offer:
        return (
            say("Best is {points:,} in {box}", points=view.points, box=view.offer.title) if game.card else ""
        )
    is_adding_up = hasattr(game.rules, "target") and len(moment.throws) > 1
    return say("{points:,} this turn", points=game.turn_points) if is_adding_up else ""


def _standing(player: str, moment: Moment) -> Iterator[str]:
    game, turn = moment.game, moment.turns[-1] if moment.turns else {}
    seat = next((seat for seat in game.seats if player in seat.members), None)
    if seat and not game.endless and not (game.rolling_off or turn.get("rolling_off")):
        if "pot" in game.status:
            yield plural(
                "{side} has {count:,} chip", "{side} has {count:,} chips", seat.score, side=seat.name
            )
        else:
            yield say("{side} has {points:,}", side=seat.name, points=seat.score)
    if result := turn.get("result"):
        yield result["news"]


def _whose_turn(moment: Moment, *, has_played: bool) -> str:
    game = moment.game
    if game.over:
        return plural(
            "{winners} wins!", "{winners} share the win!", len(game.winners), winners=listed(game.winners)
        )
    if moment.view.question or (game.in_turn and has_played) or (game.endless and len(game.seats) == 1):
        return ""
    if game.in_turn:
        return say("{player} is playing", player=game.to_play)
    return say("{player} to throw", player=game.to_play)


def event_for_a_page(notice: Notice) -> dict[str, object]:
    cue = notice.details.get("cue")
    cheer = {"cheer": say("{cheer}!", cheer=capital(cue.text))} if cue else {}
    return {"event": notice.event, **notice.details, **cheer}
