"""How throws of each kind and typed moves reach the log. One that is not legal raises `IllegalMove`."""

from dataclasses import replace

from dicetray_core.games.journal import Entry, Source
from dicetray_core.table.counts import fits, wanted
from dicetray_core.table.events import MOST_VIRTUAL_DICE, Photographed, ThrowDice
from dicetray_core.table.hand import unseen_dice
from dicetray_core.table.happenings import Landing
from dicetray_core.table.histories import Question
from dicetray_core.table.turns import Turns
from dicetray_messages import say
from dicetray_scorer import Fill, IllegalMove, Keep, Move, Throw
from dicetray_vision.dice import Die
from dicetray_vision.sights import Rest


def see_rest(turns: Turns, rest: Rest) -> None:
    landing = Landing.of_rest(rest, turns.source)
    if landing.dice and not turns.is_editing:
        turns.dice.draft = None  # Real dice overrule a half-entered throw.
    turns.add(landing)


def see_photo(turns: Turns, photo: Photographed) -> None:
    turns.require_free()
    turns.dice.draft = None
    is_sent_again = turns.game.in_turn and _spots(photo.dice) == turns.photographed
    is_sure = photo.sure and all(die.sure for die in photo.dice) and not is_sent_again
    turns.photographed = _spots(photo.dice)
    turns.add(Landing(photo.dice, Source.REAL, pictured=True, doubted=not is_sure))


def see_found(turns: Turns, dice: tuple[Die, ...]) -> None:
    turns.add(Landing(dice, turns.source, pictured=True, doubted=True, unproven=True))
    text = say("these dice came while the camera was away: UNDO if they are no throw")
    turns.announcer.tell("message", text=text)


def toss(turns: Turns) -> None:
    """Keep the marked dice, and have the virtual tray throw the others."""
    turns.require_free()
    keep = Keep(turns.marked) if turns.game.choosing else None
    if not (after := turns.game.play(keep) if keep else turns.game).counts:
        raise IllegalMove(wanted(after))
    if not (counts := tuple(count for count in after.counts if count <= MOST_VIRTUAL_DICE)):
        raise IllegalMove(
            say(
                "the virtual tray holds {most} dice: enter this throw, or choose a camera",
                most=MOST_VIRTUAL_DICE,
            )
        )
    turns.drop_throw()
    if keep:
        turns.log.play(Entry(keep))
    game, selection, leave = turns.game, turns.dice.selection, frozenset[int]()
    if selection and game.dice.count not in game.counts:
        leave = frozenset(die.id for die in selection.kept_dice)
    turns.announcer.effects.append(ThrowDice(counts, leave, game.chances))


def play_typed(turns: Turns, move: Move, *, by_hand: bool = False) -> None:
    if isinstance(move, Fill) and turns.question is Question.WHOSE:
        turns.log.play(Entry(move), is_answer=True)  # Naming a box says that the turn was over.
        return
    turns.require_free()
    if isinstance(move, Throw):
        _enter(turns, move, by_hand=by_hand)
        return
    turns.game.play(move)
    turns.drop_throw()
    turns.log.play(Entry(move))
    if isinstance(move, Keep):
        turns.dice.mark(None)


def _enter(turns: Turns, throw: Throw, *, by_hand: bool) -> None:
    """Play a typed throw, keeping the marked dice. One that does not fit is asked about if `by_hand`."""
    game, marks, count = turns.game, turns.players_marks, len(throw.faces)
    is_marked = bool(game.choosing) and fits(turns.marked, count, game)
    is_plain = marks is None and (game.allows(throw) or not (by_hand or (turns.marked and is_marked)))
    if is_plain or count not in game.counts or not game.choosing:
        game.play(throw)
    game.dice.check(throw.faces)
    turns.drop_throw()
    if is_plain or not game.choosing:
        turns.log.play(Entry(throw))
    else:
        landing = Landing(unseen_dice(throw.faces), Source.TYPED, confirmed=True)
        turns.log.add(
            replace(landing, marks=turns.marked if is_marked else marks, claimed=is_marked or marks is None)
        )


def _spots(dice: tuple[Die, ...]) -> object:
    return [(die.face, die.box) for die in dice]
