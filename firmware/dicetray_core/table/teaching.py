"""Teaching from the menu: the owner lays the dice out with one face up after another."""

from dicetray_core.table.events import Teach
from dicetray_core.table.view import Place, Prompt
from dicetray_scorer import IllegalMove
from dicetray_scorer.dice import Dice
from dicetray_scorer.messages import say, term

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
            raise IllegalMove("KEEP takes the picture")
        self._looking = True
        return [Teach("show", self._faces[0])]

    def shown(self, dice_found: int) -> list[Teach]:
        self._showings += self._looking and dice_found > 0
        self._looking = False
        return self._next_face() if self._showings == SHOWINGS else []

    def places(self) -> tuple[Place, ...]:
        return (Place(self._faces[0]),) * self._count

    def prompt(self) -> Prompt:
        text = (
            f"Lay the dice out afresh with {self._faces[0]} up, and press KEEP "
            f"({self._showings + 1} of {SHOWINGS}). BANK skips this face; UNDO gives up."
        )
        plain = say(
            "Lay all the dice out afresh with {face} up, for picture {number} of {all}.",
            face=term("face", self._faces[0]),
            number=self._showings + 1,
            all=SHOWINGS,
        )
        return Prompt(f"KEEP {self._showings + 1}/{SHOWINGS}", text, f"Lay {self._faces[0]}", plain=plain)

    def _next_face(self) -> list[Teach]:
        self._faces.pop(0)
        self._showings, self._looking = 0, False
        return [] if self._faces else [Teach("finish")]
