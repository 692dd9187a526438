"""What the buzzer plays."""

from collections.abc import Iterable

from dicetray_core.table.events import Effect, Notice
from dicetray_scorer import Cue

Tune = tuple[tuple[float, float], ...]
"""Hertz, or 0 for a rest, and seconds."""

_BEAT = 0.07
_SEMITONES_FROM_A = {"C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2}


def _tune(notes: str) -> Tune:
    """Each dash holds a note for one more beat, and a dot is a rest."""

    def hertz(note: str) -> float:
        return 0.0 if note[0] == "." else 440 * 2 ** (int(note[1]) - 4 + _SEMITONES_FROM_A[note[0]] / 12)

    return tuple((hertz(note), _BEAT * (1 + note.count("-"))) for note in notes.split())


# When several of these happen at once, only the one that is listed first is played.
TUNES: dict[object, Tune] = {
    "win": _tune("C5- E5- G5- C6-- . G5- C6-----"),
    "waiting": _tune("A3-- . A3--"),
    "question": _tune("E5- A5--"),
    "refused": _tune("A3-"),
    "warning": _tune("F4-- . F4-- . F4--"),
    Cue.MOGUL: _tune("C5 G5 E5 C6 G5 E6---"),
    Cue.VENUS: _tune("E5 A5 B5 E6---"),
    Cue.MAGIC_CARPET: _tune("C6 B5 A5 G5 F5 E5 D5 C5--"),
    Cue.BUST: _tune("G4- E4- C4----"),
    Cue.HOT_DICE: _tune("G5 C6 E6 G6 E6 G6--"),
    Cue.BANK: _tune("B5 E6---"),
    "bank": _tune("B5 E6"),
    **dict.fromkeys(("score", "shut", "choose"), _tune("E5 B4")),
    "throw": _tune("C6"),
    "correction": _tune("C6"),
    "keep": _tune("G5"),
    "pass": _tune("E5 C5"),
    "undo": _tune("G5 E5"),
    "redo": _tune("E5 G5"),
    "start": _tune("C5 E5 G5"),
}


def tune_for(effects: Iterable[Effect]) -> Tune:
    notices = [effect for effect in effects if isinstance(effect, Notice)]
    happened = {key for notice in notices for key in (notice.event, notice.details.get("cue"))}
    return next((tune for key, tune in TUNES.items() if key in happened), ())
