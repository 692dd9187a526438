"""What happened over many games."""

from collections import Counter
from dataclasses import dataclass, field

from dicetray_scorer import Game
from dicetray_training.simulation.tray import Tray

TRAY, TABLE = "the tray", "a table"
MISREAD = "misread: a face"
UNNOTICED = "misread: a die that was cocked, or a bone on its end"
MISCOUNTED = "misread: the number of knucklebones"
MISREADINGS = (MISREAD, UNNOTICED, MISCOUNTED)
"""Without a question. The throw was found, and went to the right player."""
HARMLESS = "silent faults that left every score and the turn as they should be"
ASKED = "throws that landed whole and flat, and brought a question about faces or counts"


@dataclass
class Tally:
    place: str
    throws: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    """From the last die's stopping to the score, for unquestioned throws at 30 frames a second."""

    @property
    def silent_faults(self) -> int:
        return len(self.faults) + sum(self.counts[each] for each in MISREADINGS)

    def add(self, other: "Tally") -> None:
        self.throws += other.throws
        self.counts.update(other.counts)
        self.faults += other.faults
        self.questions += other.questions
        self.delays += other.delays


def fault_of(tray: Tray, game: Game, thrown: list[tuple[str | None, int]]) -> str | None:
    """How the tray differs from the players' own `game`, and from who really threw how many."""
    scored = tray.throws
    if len(scored) != len(thrown):
        return "throw missed" if len(scored) < len(thrown) else "throw counted twice"
    if [player for player, _ in scored] != [player for player, _ in thrown]:
        return "turn given to the wrong player"
    if scored != thrown:
        return "dice miscounted"
    return "wrong score" if tray.table.game.summary() != game.summary() else None
