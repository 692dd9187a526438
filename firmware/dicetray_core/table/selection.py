"""Which dice of the hand on show are marked as kept: by the game's suggestion, or by a player."""

from dataclasses import dataclass

from dicetray_core.table.counts import fits
from dicetray_core.table.hand import Hand, faces_of, ids, places_showing
from dicetray_core.table.histories import Attempt
from dicetray_messages import face_in_words, say
from dicetray_scorer import IllegalMove
from dicetray_scorer.moves import Faces
from dicetray_vision.dice import Die


@dataclass(frozen=True)
class Selection:
    hand: Hand
    places: frozenset[int]
    by_player: bool = False

    @classmethod
    def of_faces(cls, hand: Hand, faces: Faces) -> "Selection":
        """Select dice with these faces. Among equal faces, dice that were kept already are chosen first."""
        open_places = sorted(range(len(hand.open)), key=lambda place: place < len(hand.thrown))
        return cls(hand, frozenset(places_showing(faces, hand.faces, open_places)))

    @classmethod
    def likeliest_before(cls, throw: Attempt, hand: Hand) -> "Selection":
        """The answer to offer when the keep is unclear."""
        lying = cls(hand, frozenset(at for at, die in enumerate(hand.open) if die.id in ids(throw.lying)))
        marked = cls.of_faces(
            hand, hand.game.preselected if throw.landing.marks is None else throw.landing.marks
        )
        guesses = (cls(hand, lying.places | marked.places), lying)
        fitting = (each for each in guesses if fits(each.faces, len(throw.dice), hand.game))
        return next(fitting, lying if throw.landing.marks is None else marked)

    @property
    def faces(self) -> Faces:
        return faces_of(die for at, die in enumerate(self.hand.open) if at in self.places)

    @property
    def kept_dice(self) -> list[Die]:
        return [*(die for at, die in enumerate(self.hand.open) if at in self.places), *self.hand.fixed]

    @property
    def keepable_places(self) -> list[int]:
        keepable = self.hand.game.keepable
        return [place for place, die in enumerate(self.hand.open) if die.face in keepable]

    def toggled(self, places: range) -> frozenset[int]:
        """One die is chosen or dropped. Several that share a button go through their combinations."""
        keepable = [place for place in self.keepable_places if place in places]
        if not keepable:
            raise IllegalMove(
                say("that {face} does not score", face=face_in_words(self.hand.faces[places[0]]))
            )
        chosen = set(self.places)
        for place in keepable:
            chosen ^= {place}
            if place in chosen:
                break
        return frozenset(chosen)
