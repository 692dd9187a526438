"""Changes of players or target, which may come while a throw is in question.

Only the order of play says whose an unscored throw is, so a change that would hand it to another is refused.
"""

from dicetray_core.games.journal import Entry
from dicetray_core.games.opponents import strength_of
from dicetray_core.table.adjustment_news import news_of_undoing
from dicetray_core.table.counts import may_be_next_players
from dicetray_core.table.draft import Purpose
from dicetray_core.table.turns import Turns
from dicetray_messages import say
from dicetray_scorer import Change, Game, IllegalMove, Leave, Rename
from dicetray_scorer.moves import Adjustment

_ANSWER_FIRST = say("answer the question first, or drop that throw")


def latest_adjustment(turns: Turns) -> Adjustment | None:
    """The last move, if it changed the players or the target."""
    played = turns.log.reading.agreed[-1].played
    move = turns.log.journal.entries[played - 1].move if played else None
    return move if isinstance(move, Adjustment) else None


def adjust(turns: Turns, move: Adjustment) -> None:
    before, throw = turns.game, turns.dice.in_question
    after = before.play(move)
    _require_no_line(turns, move, before, after)
    is_lost = (
        throw and throw.purpose in (Purpose.ANSWER, Purpose.ENTRY) and not is_same_turn(move, before, after)
    )
    if throw and is_lost:
        if not isinstance(move, Leave) or may_be_next_players(len(throw.accepted), before):
            raise IllegalMove(_ANSWER_FIRST)
        turns.drop_throw()
    turns.log.play(Entry(move))
    if is_lost and isinstance(move, Leave):
        text = say("{player} leaves, and the throw in question does not count", player=move.name)
        turns.announcer.tell("message", about="leave", text=text)


def take_back_adjustment(turns: Turns) -> None:
    """Take back the last adjustment. Unlike UNDO, this keeps any throw that is in question."""
    if (move := latest_adjustment(turns)) is None:
        raise IllegalMove(say("the game has gone on since the last change of players or target"))
    played = turns.log.reading.agreed[-1].played
    before, after = turns.log.journal.states[played - 1 : played + 1]
    _require_no_line(turns, move, before, after)
    if turns.question and not is_same_turn(move, before, after):
        raise IllegalMove(_ANSWER_FIRST)
    turns.log.take_back_last(type(move))
    turns.announcer.tell("undo", **news_of_undoing(move, before))


def is_same_turn(move: Adjustment, before: Game, after: Game) -> bool:
    """Whether a throw would count for the same side after the move, and at the same point of the game."""
    if after.over or bool(strength_of(before.to_play)) != bool(strength_of(after.to_play)):
        return False
    return not isinstance(move, Leave) or _place_in(before) == _place_in(after)


def _require_no_line(turns: Turns, move: Adjustment, before: Game, after: Game) -> None:
    """Refuse to change the order while throws wait in line, since it is not yet known whose they are."""
    keeps_order = (
        _computers(before) == _computers(after) if isinstance(move, Rename) else isinstance(move, Change)
    )
    if turns.throws_waiting and not keeps_order:
        raise IllegalMove(say("a throw is waiting in line, and must be scored or dropped first"))


def _place_in(game: Game) -> tuple[object, ...]:
    return game.queue[0], game.in_turn, game.rolling_off


def _computers(game: Game) -> list[bool]:
    return [bool(strength_of(member)) for member in game.members]
