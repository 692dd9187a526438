"""The journal as the players see it: the throw on show, the dice picked from it, and word of each move."""

from collections import Counter, deque
from dataclasses import replace

from dicetray_firmware.journal import Entry, Journal, Source
from dicetray_firmware.opponents import by_computer
from dicetray_firmware.table.events import Effect, Notice
from dicetray_firmware.table.held import Held, expected_counts, fits, made_up
from dicetray_scorer import Bank, Game, IllegalMove, Join, Keep, Leave, Pass, Throw
from dicetray_scorer.moves import Faces

REMEMBERED_THROWS = 20
"""Older ones can still be corrected, but their close-ups are gone and teach nothing."""


class Sheet:
    def __init__(self, journal: Journal, effects: list[Effect]) -> None:
        self.journal = journal
        self.picked: frozenset[int] | None = None
        """The places chosen by button, if any button was pressed."""
        self._effects = effects
        self._throws: deque[tuple[Entry, Held]] = deque(maxlen=REMEMBERED_THROWS)

    @property
    def game(self) -> Game:
        return self.journal.game

    def tell(self, event: str, **details: object) -> None:
        self._effects.append(Notice(event, details))

    def shown_number(self) -> int | None:
        """The entry of the latest throw, unless a turn without any throw has passed since."""
        for number in reversed(range(self.journal.played)):
            move = self.journal.entries[number].move
            if isinstance(move, Throw):
                return number
            if isinstance(move, Bank | Pass) and not self.journal.states[number].in_turn:
                break
        return None

    def shown(self) -> Held | None:
        number = self.shown_number()
        if number is None:
            return None
        entry = self.journal.entries[number]
        assert isinstance(entry.move, Throw)
        for remembered, held in reversed(self._throws):
            if remembered is entry:
                return held
        return Held(tuple(made_up(face, -1 - n) for n, face in enumerate(entry.move.faces)), entry.source)

    def selection(self) -> frozenset[int]:
        """The places of the shown throw that are kept, or would be on KEEP."""
        shown = self.shown()
        if shown is None or not self.game.in_turn:
            return frozenset()
        if self.picked is not None:
            return self.picked
        left = Counter(self.game.preselected or self._kept())
        places = set()
        for place, face in enumerate(shown.faces):
            if left[face]:
                left[face] -= 1
                places.add(place)
        return frozenset(places)

    def selected_faces(self) -> Faces:
        return tuple(face for place, face in enumerate(self.game.choosing) if place in self.selection())

    def toggle(self, place: int) -> None:
        game = self.game
        if game.choosing[place] not in game.keepable:
            raise IllegalMove(f"that {game.choosing[place]} does not score")
        self.picked = self.selection() ^ {place}

    def places_lying(self, held: Held) -> frozenset[int]:
        shown = self.shown()
        return frozenset(
            place for place, die in enumerate(shown.dice if shown else ()) if die.id in held.lying
        )

    def keep_before(self, held: Held) -> Faces | None:
        """The keep that this throw implies, or None if the players have to be asked."""
        game, count = self.game, len(held.faces)
        if fits(held.keep, count, game):
            return held.keep
        # A kept die has the face that it was scored with, whatever it shows after being struck.
        lying = tuple(sorted(game.choosing[place] for place in self.places_lying(held)))
        keeps = game.keeps(count, lying)
        if keeps != [lying] and self.picked is not None and fits(self.selected_faces(), count, game):
            return self.selected_faces()
        return keeps[0] if len(keeps) == 1 else None

    def score(self, held: Held, keep: Faces | None) -> None:
        if keep is not None:
            self.play(Entry(Keep(keep), inferred=True))
        entry = Entry(Throw(held.faces), held.source)
        self.play(entry, "correction" if held.announced else "throw")
        self._throws.append((entry, Held(held.dice, held.source, held.lying)))
        self.play_again_after(held)

    def play_again_after(self, held: Held) -> None:
        """Make the moves that followed a corrected throw. If it was none, only comings and goings stand."""
        for later, same_turn in held.followed_by:
            belongs = isinstance(later.move, Join | Leave) or (same_turn and held.faces and self.game.in_turn)
            if belongs and self.game.allows(later.move):
                self.play(replace(later))

    def play(self, entry: Entry, event: str = "") -> None:
        move, before = entry.move, self.game
        self.journal.play(entry)
        if not isinstance(move, Keep | Join) and (
            before.choosing != self.game.choosing or isinstance(move, Throw)
        ):
            self.picked = None
        details: dict[str, object] = {"player": before.to_play}
        if isinstance(move, Join | Leave):
            details["player"] = move.name
        if isinstance(move, Throw | Keep):
            details["faces"] = list(move.faces)
        if entry.inferred:
            details["inferred"] = True
        if (last := self.game.last) and last is not before.last and not isinstance(move, Join | Leave):
            details |= {"points": last.score.points, "name": last.score.name, "cue": last.score.cue}
        self.tell(event or str(move).split()[0], **details)
        if self.game.over:
            self.tell("win", winners=list(self.game.winners))

    def reopened(self, held: Held, number: int) -> Held:
        """Take back the throw with this number and all that followed, so that `held` can stand in for it."""
        entries, states = self.journal.entries, self.journal.states
        start = self.journal.step_start(number)
        first = entries[start].move
        later = tuple((entries[n], states[n].in_turn) for n in range(number + 1, self.journal.played))
        held = replace(
            held, corrects=None, announced=True, taken_back_from=self.journal.played, followed_by=later
        )
        self.journal.rewind(start)
        self.picked = None
        return replace(held, keep=first.faces if isinstance(first, Keep) else None)

    def could_have_had(self, count: int) -> bool:
        """Whether the camera's latest throw, which nothing has followed, could have been of this many."""
        journal, shown = self.journal, self.shown()
        if not shown or shown.source is Source.TYPED or self.shown_number() != journal.played - 1:
            return False
        if by_computer(journal, journal.played - 1):
            return False
        before = journal.states[journal.step_start(journal.played - 1)]
        # It may be the next player's handful, unless these are just kept dice tossed back after the turn.
        one_more = count == len(shown.dice) + 1
        next_players = bool(before.choosing) and not shown.lying and (one_more or self.game.in_turn)
        return count in (expected_counts(before) if next_players else before.counts)

    def take_back_computers_moves(self) -> None:
        """UNDO is for the moves of people, so it steps over these."""
        played = self.journal.played
        while played and by_computer(self.journal, played - 1):
            played -= 1
        if not played:
            raise IllegalMove("there is nothing to undo")
        self.journal.rewind(played)

    def just_kept(self) -> bool:
        journal = self.journal
        return self.game.in_turn and isinstance(journal.entries[journal.played - 1].move, Keep)

    def kept_by_leaving(self, held: Held) -> bool:
        """KEEP was pressed with no die chosen, but the dice that were not thrown again still lie there."""
        lying = len(self.places_lying(held))
        whole = lying and lying + len(held.faces) == self.game.dice.count and held.corrects is None
        return bool(whole) and self.just_kept() and not self.selection()

    def fits_without_keep(self, held: Held) -> bool:
        return self.just_kept() and len(held.faces) in self.journal.states[-2].counts

    def _kept(self) -> Faces:
        since = self.journal.entries[self.shown_number() : self.journal.played]
        return next((entry.move.faces for entry in since if isinstance(entry.move, Keep)), ())
