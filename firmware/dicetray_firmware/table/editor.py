"""Every change to the journal: it plays, corrects and takes back moves, and gives notice of each."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.opponents import by_computer
from dicetray_firmware.table.adjustment_news import news_of
from dicetray_firmware.table.counts import expected_counts
from dicetray_firmware.table.events import Effect, Notice
from dicetray_firmware.table.hand import Hand, ids, unseen_dice
from dicetray_firmware.table.pending import LaterMove, PendingThrow, Replacement
from dicetray_firmware.table.selection import Selection
from dicetray_scorer import Bank, Fill, Game, IllegalMove, Keep, Pass, Throw
from dicetray_scorer.moves import Adjustment, Faces
from dicetray_vision import Die

REMEMBERED_THROWS = 20
"""Older ones can still be corrected, but their close-ups are gone and teach nothing."""


class JournalEditor:
    def __init__(self, journal: Journal, effects: list[Effect]) -> None:
        self.journal = journal
        self._effects = effects
        self._hands: deque[tuple[Entry, Hand]] = deque(maxlen=REMEMBERED_THROWS)
        self._chosen: tuple[Entry, frozenset[int]] | None = None
        """A throw, and the places that were chosen from it by button."""

    @property
    def game(self) -> Game:
        return self.journal.game

    def emit(self, effect: Effect) -> None:
        self._effects.append(effect)

    def tell(self, event: str, **details: object) -> None:
        self.emit(Notice(event, details))

    # The throw on show.

    def shown_number(self) -> int | None:
        """The entry of the latest throw, unless a turn without any throw has passed since."""
        for number in reversed(range(self.journal.played)):
            move = self.journal.entries[number].move
            if isinstance(move, Throw):
                return number
            if isinstance(move, Bank | Pass) and not self.journal.states[number].in_turn:
                break
        return None

    def shown_entry(self) -> Entry | None:
        number = self.shown_number()
        return None if number is None else self.journal.entries[number]

    def hand(self) -> Hand | None:
        number = self.shown_number()
        return None if number is None else self._hand_after(number)

    def selection(self) -> Selection | None:
        """The dice that are kept, or would be on KEEP, while a turn is open."""
        number, journal = self.shown_number(), self.journal
        if number is None or not self.game.in_turn:
            return None
        hand, game = self._hand_after(number), journal.states[number + 1]
        if self._chosen and self._chosen[0] is journal.entries[number]:
            return Selection(hand, game, self._chosen[1], by_button=True)
        since = (entry.move for entry in reversed(journal.entries[number : journal.played]))
        kept = next((move.faces for move in since if isinstance(move, Keep)), game.preselected)
        return Selection.of_faces(hand, game, kept)

    def selected_faces(self) -> Faces:
        selection = self.selection()
        return selection.faces if selection and self.game.choosing else ()

    def choose(self, places: frozenset[int] | None) -> None:
        """None goes back to the game's own choice."""
        entry = self.shown_entry()
        self._chosen = None if entry is None or places is None else (entry, places)

    def just_kept(self) -> bool:
        return self.game.in_turn and isinstance(self.journal.entries[self._last_of_a_turn()].move, Keep)

    def is_latest(self, entry: Entry) -> bool:
        """Whether nothing but adjustments has followed it."""
        return (number := self._last_of_a_turn()) >= 0 and self.journal.entries[number] is entry

    def _last_of_a_turn(self) -> int:
        """The latest entry that is no adjustment."""
        entries, numbers = self.journal.entries, reversed(range(self.journal.played))
        return next((number for number in numbers if not isinstance(entries[number].move, Adjustment)), -1)

    def could_have_had(self, count: int) -> bool:
        """Whether the camera's latest throw, which nothing has followed, could have been of this many."""
        hand, number = self.hand(), self._last_of_a_turn()
        if not hand or hand.source is Source.TYPED or self.shown_number() != number:
            return False
        if by_computer(self.journal, number) or self.journal.step_start(number) < self.journal.sealed:
            return False
        before = self.before_shown()
        # It may be the next player's handful, unless these are just kept dice tossed back after the turn.
        one_more = count == len(hand.thrown) + 1
        next_players = bool(before.choosing) and not hand.lying and (one_more or self.game.in_turn)
        return count in (expected_counts(before) if next_players else before.counts)

    def before_shown(self) -> Game:
        """The game before the throw on show, and before the keep that it implied."""
        number = self.shown_number()
        assert number is not None
        return self.journal.states[self.journal.step_start(number)]

    # Going forward.

    def play(self, entry: Entry, event: str = "") -> None:
        before = self.game
        self.journal.play(entry)
        self.announce(entry, before, event)

    def announce(self, entry: Entry, before: Game, event: str = "") -> None:
        move = entry.move
        details: dict[str, object] = (
            news_of(move, self.game) if isinstance(move, Adjustment) else {"player": before.to_play}
        )
        if isinstance(move, Throw | Keep):
            details["faces"] = list(move.faces)
        if entry.inferred:
            details["inferred"] = True
        if (last := self.game.last) and last is not before.last and not isinstance(move, Adjustment):
            details |= {"points": last.score.points, "name": last.score.name, "cue": last.score.cue}
        self.tell(event or str(move).split()[0], **details)
        if self.game.over and not before.over:
            self.tell("win", winners=list(self.game.winners))

    def score(self, throw: PendingThrow, keep: Faces | None) -> None:
        selection = self.selection()
        if keep is not None:
            self.play(Entry(Keep(keep), inferred=True))
        entry = Entry(Throw(throw.faces), throw.source)
        self.play(entry, "correction" if throw.replaces else "throw")
        aside, earlier = (
            self._aside_after(self.journal.played - 1),
            selection.likeliest_kept(throw) if selection else (),
        )
        self._hands.append((entry, Hand.of(throw.dice, aside, earlier, throw.source, throw.lying)))
        self.play_later_moves(throw)

    def play_later_moves(self, throw: PendingThrow) -> None:
        """Make the moves that followed a corrected throw. If it was none, only adjustments stand."""
        dropped = []
        for later in throw.replaces.later if throw.replaces else ():
            belongs = later.is_adjustment or (later.same_turn and throw.faces and self.game.in_turn)
            if belongs and self.game.allows(later.entry.move):
                self.play(replace(later.entry))
            elif later.is_adjustment:
                dropped.append(f'"{later.entry.move}" cannot stand')
            elif isinstance(later.entry.move, Bank | Fill | Pass):
                ending = "pass" if isinstance(later.entry.move, Pass) else self.game.bank_word.lower()
                ending = "box" if isinstance(later.entry.move, Fill) else ending
                dropped.append(f"the {ending} that followed does not count")
        if dropped:  # It is said last, or the news of a move that was made again would replace it.
            self.tell("message", text=f"after that correction, {', and '.join(dropped)}")

    def redo(self) -> None:
        move = self.journal.redo().move
        self.choose(None)
        words = (
            {"text": f"redone: {news_of(move, self.game)['text']}"} if isinstance(move, Adjustment) else {}
        )
        self.tell("redo", move=str(move), **words)

    # Going back.

    def undo(self) -> Entry:
        """UNDO is for the moves of people, so it steps over the computer's."""
        played = self.journal.played
        while played > self.journal.sealed and by_computer(self.journal, played - 1):
            played -= 1
        if played == self.journal.sealed:
            raise IllegalMove("there is nothing to undo")
        self.journal.rewind(played)
        return self.journal.undo()

    def take_back_keep(self) -> Entry:
        """The one that was `just_kept`. Any adjustments since then stand."""
        journal, number = self.journal, self._last_of_a_turn()
        keep, later = journal.entries[number], journal.entries[number + 1 : journal.played]
        self.rewrite(number, later)
        return keep

    def reopen(self, throw: PendingThrow, later: tuple[LaterMove, ...] | None = None) -> PendingThrow:
        """Take back the throw on show and all that followed, so that `throw` can stand in for it."""
        journal, number = self.journal, self.shown_number()
        assert number is not None
        if later is None:
            numbers = range(number + 1, journal.played)
            later = tuple(LaterMove(journal.entries[n], journal.states[n].in_turn) for n in numbers)
        replaces, start = Replacement(journal.played, later), journal.step_start(number)
        first = journal.entries[start].move
        journal.rewind(start)
        self.choose(None)
        return replace(throw, keep=first.faces if isinstance(first, Keep) else None, replaces=replaces)

    def give_up(self, throw: PendingThrow) -> None:
        """Restore the moves that were taken back for it."""
        while throw.replaces and self.journal.played < throw.replaces.played and self.journal.can_redo:
            self.journal.redo()

    def rewrite(self, start: int, entries: Sequence[Entry]) -> None:
        """Put these in place of all that came after `start` moves, or change nothing if one is illegal."""
        game = self.journal.states[start]
        for entry in entries:
            game = game.play(entry.move)
        self.journal.rewind(start)
        for entry in entries:
            self.journal.play(entry)

    def turn_start(self) -> int:
        """How many moves came before the turn of the throw on show."""
        number = self.shown_number()
        assert number is not None
        while self.journal.states[number].in_turn:
            number -= 1
        return number

    def correct_kept(self, die: Die) -> None:
        """Give a die from an earlier throw of the turn this face, in that throw and in each keep since."""
        journal, number = self.journal, self.shown_number()
        assert number is not None
        entries: list[Entry] = []
        hands: list[tuple[Entry, Hand]] = []
        for at in reversed(range(journal.played)):
            entry, move = journal.entries[at], journal.entries[at].move
            if isinstance(move, Throw):
                hand = self._hand_after(at).with_face(die.id, die.face)
                move = Throw(hand.faces[: len(hand.thrown)])
            elif isinstance(move, Keep):
                move = Keep(self._corrected_keep(at, move.faces, die))
            entries.insert(0, replace(entry, move=move))
            if isinstance(move, Throw):
                hands.append((entries[0], hand))
                if die.id in ids(hand.thrown):
                    break
        try:
            self.rewrite(journal.played - len(entries), entries)
        except IllegalMove:
            raise IllegalMove("the turn could not have gone on so: UNDO back to that throw") from None
        self._hands += hands
        self.tell("correction", player=journal.states[number].to_play, faces=list(hands[0][1].faces))

    def _corrected_keep(self, number: int, faces: Faces, die: Die) -> Faces:
        hand, kept = self._hand_after(self._throw_before(number)), list(faces)
        on_offer = hand.dice[: len(self.journal.states[number].choosing)]
        if was := next((each.face for each in on_offer if each.id == die.id and each.face in kept), None):
            kept[kept.index(was)] = die.face
        return tuple(kept)

    def _throw_before(self, number: int) -> int:
        return next(n for n in reversed(range(number)) if isinstance(self.journal.entries[n].move, Throw))

    def _hand_after(self, number: int) -> Hand:
        entry, aside = self.journal.entries[number], self._aside_after(number)
        assert isinstance(entry.move, Throw)
        for remembered, hand in reversed(self._hands):
            if remembered is entry and hand.faces == entry.move.faces + aside:
                return hand
        earlier = self._hand_after(self._throw_before(number)).dice[::-1] if aside else ()
        return Hand.of(unseen_dice(entry.move.faces), aside, earlier, entry.source)

    def _aside_after(self, number: int) -> Faces:
        move, last = self.journal.entries[number].move, self.journal.states[number + 1].last
        return last.hand[len(move.faces) :] if last and isinstance(move, Throw) else ()
