"""Teaching from the menu: the owner lays the dice out with one face up after another."""

from dicetray_core.table.events import Teach
from dicetray_core.table.view import Place, Prompt
from dicetray_messages import face_in_words, say, say_in
from dicetray_scorer import IllegalMove
from dicetray_scorer.dice import Dice

SHOWINGS = 5


class Teaching:
    def __init__(self, dice: Dice) -> None:
        self._faces = list(dice.faces)
        self._count = dice.count
        self._showings = 0
        self._looking = False

    @property
    def done(self) -> bool:
        return not self._faces

    def press(self, button: str) -> list[Teach]:
        if button == "undo":
            self._faces.clear()
            return [Teach("cancel")]
        if self._looking and button == "keep":
            return []
        if button == "bank":
            return self._next_face()
        if button != "keep":
            raise IllegalMove(say("KEEP takes the picture"))
        self._looking = True
        return [Teach("show", self._faces[0])]

    def shown(self, dice_found: int) -> list[Teach]:
        self._showings += self._looking and dice_found > 0
        self._looking = False
        return self._next_face() if self._showings == SHOWINGS else []

    def places(self) -> tuple[Place, ...]:
        return (Place(self._faces[0]),) * self._count

    def prompt(self) -> Prompt:
        parts = {"face": face_in_words(self._faces[0]), "number": self._showings + 1, "all": SHOWINGS}
        text = say(
            "Lay the dice out afresh with {face} up, and press KEEP ({number} of {all}). "
            "BANK skips this face; UNDO gives up.",
            **parts,
        )
        plain = say("Lay all the dice out afresh with {face} up, for picture {number} of {all}.", **parts)
        # Translators: while teaching. The dice are to be laid out with this face up.
        title = say_in("LEDs", "Lay {face}", **parts)
        return Prompt(say_in("LEDs", "KEEP {number}/{all}", **parts), text, title, plain=plain)

    def _next_face(self) -> list[Teach]:
        self._faces.pop(0)
        self._showings, self._looking = 0, False
        return [] if self._faces else [Teach("finish")]
