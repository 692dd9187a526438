"""The dice and the box that are chosen after a throw. They are in no record until KEEP or BANK."""

from dataclasses import dataclass

from dicetray_core.table.turns import Turns


@dataclass(frozen=True)
class Tentative:
    number: int
    """The throw's number among the journal's moves."""
    faces: tuple[str, ...]
    places: frozenset[int] | None
    box: str | None

    @classmethod
    def of(cls, turns: Turns) -> "Tentative | None":
        selection, box = turns.dice.selection, turns.boxes.stepped_to
        if selection is None or not (selection.by_player or box):
            return None
        places = selection.places if selection.by_player else None
        return cls(selection.hand.number, selection.hand.faces, places, box)

    def restore(self, turns: Turns) -> None:
        """Unless it is about another throw than the one on show."""
        selection, places = turns.dice.selection, self.places
        if selection and (self.number, self.faces) == (selection.hand.number, selection.hand.faces):
            turns.dice.mark(None if places is None else places.intersection(selection.keepable_places))
            turns.boxes.step_to(self.box)
