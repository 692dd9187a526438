"""Which dice of the hand on show are kept: by the game's preselection, by button, or by what was thrown."""

from dataclasses import dataclass

from dicetray_firmware.table.counts import fits
from dicetray_firmware.table.hand import Hand, ids, places_showing
from dicetray_firmware.table.pending import PendingThrow
from dicetray_scorer import Game, IllegalMove
from dicetray_scorer.moves import Faces
from dicetray_vision import Die


@dataclass(frozen=True)
class Selection:
    hand: Hand
    game: Game
    """As it was straight after the throw, when the choice was open."""
    places: frozenset[int]
    by_button: bool = False

    @classmethod
    def of_faces(cls, hand: Hand, game: Game, faces: Faces) -> "Selection":
        """Of dice that are alike, those kept already stay kept."""
        open_places = sorted(range(len(game.choosing)), key=lambda place: place < len(hand.thrown))
        return cls(hand, game, frozenset(places_showing(faces, hand.faces, open_places)))

    @property
    def faces(self) -> Faces:
        return self._faces_at(self.places)

    @property
    def kept_dice(self) -> list[Die]:
        """With those from earlier throws that are no longer open to choice."""
        open_places = len(self.game.choosing or self.hand.thrown)
        return [die for at, die in enumerate(self.hand.dice) if at in self.places or at >= open_places]

    @property
    def keepable_places(self) -> list[int]:
        keepable = self.game.keepable
        return [place for place, face in enumerate(self.game.choosing) if face in keepable]

    def toggled(self, places: range) -> frozenset[int]:
        """One die is chosen or dropped. Several that share a button go through their combinations."""
        keepable = [place for place in self.keepable_places if place in places]
        if not keepable:
            raise IllegalMove(f"that {self.game.choosing[places[0]]} does not score")
        chosen = set(self.places)
        for place in keepable:
            chosen ^= {place}
            if place in chosen:
                break
        return frozenset(chosen)

    def left_lying(self, throw: PendingThrow) -> Faces:
        return tuple(sorted(self._faces_at(self.hand.places_of(throw.lying))))

    def implied_by(self, throw: PendingThrow) -> Faces | None:
        """The keep that came before this throw, or None if the players have to be asked."""
        game, count, lying = self.game, len(throw.faces), self.left_lying(throw)
        if fits(throw.keep, count, game):
            return throw.keep
        keeps = game.keeps(count, lying)
        if keeps != [lying] and self.by_button and fits(self.faces, count, game):
            return self.faces
        if len(keeps) == 1:
            return keeps[0]
        # Someone who leaves kept dice lying has not also swapped one for a die that was out of the tray.
        out = (die.id for die in self.hand.aside if die.id not in self.hand.lying)
        with_those_out = self._faces_at(self.hand.places_of(throw.lying.union(out)))
        leaves_some = bool(throw.lying & ids(self.hand.thrown))
        return with_those_out if leaves_some and fits(with_those_out, count, game) else None

    def best_guess(self, throw: PendingThrow) -> frozenset[int]:
        """The answer to offer when the keep is unclear."""
        lying = self.hand.places_of(throw.lying)
        with_chosen = lying | self.places
        return with_chosen if fits(self._faces_at(with_chosen), len(throw.faces), self.game) else lying

    def overruled_by(self, throw: PendingThrow) -> Faces | None:
        """The keep that was really made, if the dice show that it is not the one confirmed with KEEP."""
        game, count, lying = self.game, len(throw.faces), self.left_lying(throw)
        if count == game.dice.count:  # KEEP said whose handful this is, whatever was preselected.
            untouched = sorted(self.faces) == sorted(game.preselected)
            real = next(iter(game.keeps(count)), None) if untouched else None
        else:
            all_there = len(self.hand.places_of(throw.lying)) + count == game.dice.count
            real = lying if all_there and game.keeps(count, lying) == [lying] else None
        return None if real is None or sorted(real) == sorted(self.faces) else real

    def likeliest_kept(self, throw: PendingThrow) -> list[Die]:
        """All the dice, beginning with those that were most surely not thrown again."""
        lying, open_places = self.hand.places_of(throw.lying), len(self.game.choosing)
        order = sorted(
            range(len(self.hand.dice)),
            key=lambda at: (at < open_places, at not in lying, at not in self.places),
        )
        return [self.hand.dice[place] for place in order]

    def _faces_at(self, places: frozenset[int]) -> Faces:
        return tuple(face for place, face in enumerate(self.game.choosing) if place in places)
