"""Changes of players or target, which may come while a throw is in question.

A throw that is not scored yet has no owner but the order of play, so no adjustment may hand it to another.
"""

from collections.abc import Sequence
from dataclasses import replace

from dicetray_firmware.journal import Entry
from dicetray_firmware.opponents import strength_of
from dicetray_firmware.table.adjustment_news import news_of_undoing
from dicetray_firmware.table.counts import may_be_next_players
from dicetray_firmware.table.editor import JournalEditor
from dicetray_firmware.table.pending import PendingThrow
from dicetray_firmware.table.throw_queue import ThrowQueue
from dicetray_scorer import Change, Game, IllegalMove, Leave, Rename, ScorerError
from dicetray_scorer.moves import Adjustment

_ANSWER_FIRST = "answer the tray's question first, or drop that throw"


class Adjuster:
    def __init__(self, editor: JournalEditor, queue: ThrowQueue) -> None:
        self._editor, self._queue = editor, queue

    @property
    def latest(self) -> Adjustment | None:
        """The last move, if it is an adjustment."""
        journal = self._editor.journal
        move = journal.entries[journal.played - 1].move if journal.played else None
        return move if isinstance(move, Adjustment) else None

    def make(self, move: Adjustment) -> None:
        editor, entry, before = self._editor, Entry(move), self._editor.game
        after = before.play(move)
        self._require_no_line(move, before, after)
        if (throw := self._open_throw) and not is_same_turn(move, before, after):
            if not isinstance(move, Leave) or may_be_next_players(len(throw.faces), before):
                raise IllegalMove(_ANSWER_FIRST)
            self._queue.drop()
            editor.play(entry)
            editor.tell("message", text=f"{move.name} leaves, and the throw in question does not count")
        else:
            self._put_last(editor.journal.played, [entry])
            editor.announce(entry, before)

    def take_back(self) -> None:
        """The `latest`. Unlike UNDO, this leaves a throw in question where it is."""
        journal, move = self._editor.journal, self.latest
        if move is None:
            raise IllegalMove("the game has gone on since the last change of players or target")
        before, after = journal.states[-2:]
        self._require_no_line(move, before, after)
        if self._open_throw and not is_same_turn(move, before, after):
            raise IllegalMove(_ANSWER_FIRST)
        self._put_last(journal.played - 1, [])
        self._editor.tell("undo", **news_of_undoing(move, before))

    @property
    def _open_throw(self) -> PendingThrow | None:
        """A correction is left out, because its throw stands in the journal and so has an owner."""
        pending = self._queue.pending
        return None if pending is None or pending.stage.is_correction else pending

    def _require_no_line(self, move: Adjustment, before: Game, after: Game) -> None:
        """Whose the throws in line are depends on how those before them end, which nobody knows yet."""
        is_waiting = self._queue.early or self._queue.throws_waiting
        if isinstance(move, Rename):
            keeps_order = _computers(before) == _computers(after)
        else:
            keeps_order = isinstance(move, Change)
        if is_waiting and not keeps_order:
            raise IllegalMove("a throw is waiting in line, and must be scored or dropped first")

    def _put_last(self, start: int, entries: Sequence[Entry]) -> None:
        """In place of the moves from `start` on. Those that a reopened throw took back still follow them."""
        editor, journal, pending = self._editor, self._editor.journal, self._queue.pending
        replaces = pending and pending.replaces
        taken_back = journal.entries[journal.played : replaces.played] if replaces else []
        try:
            editor.rewrite(start, [*entries, *taken_back])
        except ScorerError:
            raise IllegalMove(_ANSWER_FIRST) from None
        if pending and replaces:
            self._queue.put(replace(pending, replaces=replace(replaces, played=journal.played)))
        journal.rewind(start + len(entries))


def is_same_turn(move: Adjustment, before: Game, after: Game) -> bool:
    """Whether a throw would count for the same side after it, and at the same point of the game."""
    if after.over or bool(strength_of(before.to_play)) != bool(strength_of(after.to_play)):
        return False
    if not isinstance(move, Leave):
        return True
    return _place_in(before) == _place_in(after)


def _place_in(game: Game) -> tuple[object, ...]:
    return game.queue[0], game.in_turn, game.rolling_off


def _computers(game: Game) -> list[bool]:
    return [bool(strength_of(member)) for member in game.members]
