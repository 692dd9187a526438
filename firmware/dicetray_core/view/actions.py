"""What may be done now, as the buttons of a page. The page draws them, and decides nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from dicetray_core.games.journal import Source
from dicetray_core.table import Question
from dicetray_core.view.moment import Moment
from dicetray_messages import joined, plural, say, say_in
from dicetray_scorer import Bank, Game, Pass


@dataclass(frozen=True)
class Action:
    label: str
    key: str
    """The key that does the same on a keyboard."""
    command: str = ""
    """The path to post the `arguments` to. Without one, it opens a `dialog`."""
    arguments: Mapping[str, object] = field(default_factory=dict)
    dialog: Literal["", "correct", "enter", "new-game"] = ""
    dialog_if_refused: str = ""
    note: str = ""
    look: Literal["", "primary", "gold"] = ""
    open: bool = True
    """Whether the action can be used now. If not, its button is disabled but keeps its place."""
    once: bool = False
    """Whether the page ignores a second quick tap, as a slip."""


def _tap(label: str, button: str) -> Action:
    return Action(label, button[0], "/api/press", {"button": button})


def _answer(label: str) -> Action:
    return replace(_tap(label, "keep"), look="primary", once=True)


def _ending(label: str, note: str = "") -> Action:
    return replace(_tap(label, "bank"), note=note, look="gold", once=True)


def actions(moment: Moment) -> list[Action]:
    view, game = moment.view, moment.game
    fix = Action(say("Correct"), "c", dialog="correct", open=bool(view.places) and not moment.rolling)
    if moment.teaching:
        take = replace(_tap(say("Take the picture"), "keep"), look="primary")
        return [take, _tap(say("Skip this face"), "bank"), _tap(say("Give up"), "undo")]
    if view.prompt and view.prompt.title:
        return _in_the_menu(moment)
    if view.question:
        back = say("Undo") if moment.is_correcting else say("Drop this throw")
        return [*_answers(moment, fix), replace(_tap(back, "undo"), once=True)]
    undo = replace(_tap(say("Undo"), "undo"), open=moment.can_undo and _is_still(moment), once=True)
    redo = Action(say("Redo"), "y", "/page/redo", open=moment.can_redo, once=True)
    if game.over:
        rematch = Action(say("Rematch"), "k", "/page/rematch", look="primary", open=not moment.has_just_ended)
        # A rematch is refused if too few players are left, and the page then offers a new game.
        main = [rematch if moment.kiosk else replace(rematch, dialog_if_refused="new-game")]
    else:
        main = [replace(each, open=each.open and not view.computer_plays) for each in _in_a_turn(moment)]
    return [*main, fix, undo, redo]


def may_choose_an_offer(moment: Moment) -> bool:
    return not (moment.rolling or moment.view.computer_plays) and moment.view.question in (
        None,
        Question.WHOSE,
    )


def is_first_choice(moment: Moment) -> bool:
    """Whether the menu is at the choice of game, as it is when a tray starts with no game to resume."""
    return bool(moment.view.prompt and moment.view.prompt.title == "Game" and not moment.can_undo)


def _in_the_menu(moment: Moment) -> list[Action]:
    throw = [_throwing(moment)] if moment.source is not Source.REAL and not moment.game.over else []
    leave = say("Play {game}", game=moment.game.title) if is_first_choice(moment) else say("Close the menu")
    return [*throw, Action(say("New game"), "n", dialog="new-game", look="gold"), _tap(leave, "bank")]


def _answers(moment: Moment, fix: Action) -> list[Action]:
    view, game = moment.view, moment.game
    match view.question:
        case Question.WHOSE if game.offers and not game.card:
            return [_banking(moment)]
        case Question.WHOSE:
            same = replace(_answer(say("Same player’s")), note=game.to_play or "")
            same = replace(same, open=len(view.places) in game.counts)
            return [same, _ending(say("Next player’s"), view.next_player or "")]
        case Question.WHICH:
            return [_answer(say("These were kept")), fix]
        case Question.COUNT:
            return [_throwing(moment), *([] if game.counts else [_banking(moment)]), fix]
    return [replace(_answer(say("Yes, score it")), open=not moment.is_miscounted), fix]


def _in_a_turn(moment: Moment) -> list[Action]:
    game, found = moment.game, [_throwing(moment)]
    # Virtual bones cannot be caught, so claiming them all would be points for nothing.
    if game.bank_word and (game.dice.faces_matter or moment.source is not Source.VIRTUAL):
        found.append(_banking(moment))
    if game.allows(Pass()):
        held = {"button": "bank", "held": True}
        found.append(
            Action(say_in("button", "Pass"), "p", "/api/press", held, open=_is_still(moment), once=True)
        )
    return found


def _throwing(moment: Moment) -> Action:
    view, game = moment.view, moment.game
    is_open = bool(game.counts) and not moment.rolling
    if moment.source is Source.VIRTUAL:
        is_choosing = game.choosing and not view.question and game.dice.count > 1
        left = sum(not place.is_held for place in view.places) if is_choosing else None
        label = plural("Throw {count} die", "Throw {count} dice", left) if left else say_in("button", "Throw")
        return Action(
            label, " ", "/api/throw", look="primary", open=is_open and not (left == 0 and view.offer)
        )
    is_blind = moment.source is Source.TYPED or "camera" in view.troubles
    if view.question and not is_blind:
        return Action(say("Enter by hand"), "e", dialog="enter")
    if is_blind or game.tiles or not game.has_choices:
        label = say("Enter a throw") if game.dice.faces_matter else say("Enter the dropped")
        return Action(label, "e", dialog="enter", look="primary", open=is_open)
    return replace(_tap(say_in("button", "Keep"), "keep"), look="primary", open=bool(game.choosing))


def _banking(moment: Moment) -> Action:
    view, game, offer = moment.view, moment.game, moment.view.offer
    label, note = game.bank_word, ""
    if not game.card and (offer or game.tiles):
        label = joined(" ", [label, offer.title if offer else ""])
    else:
        if game.in_turn and "pot" not in game.status:
            label = say("{verb} {points:,}", verb=label, points=view.points if offer else _bank_points(game))
        if offer:
            note = say("in {box}", box=offer.title)
        elif game.in_turn and "round" in game.status and moment.throws and moment.throws[-1].get("name"):
            note = say("on {hand}", hand=moment.throws[-1]["name"])
    return replace(_ending(label, note), open=game.bank_move is not None and _is_still(moment))


def _bank_points(game: Game) -> int:
    """The points that a bank would score. They may exceed what was kept, as it takes every scoring die."""
    banked = game.play(Bank()).last if game.allows(Bank()) else None
    return banked.score.points if banked else game.turn_points


def _is_still(moment: Moment) -> bool:
    return not (moment.rolling and moment.source is Source.VIRTUAL)
