"""Pictures to dice."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dicetray_models import FINDER
from dicetray_vision.dice import NO_DIE, Die, Picture, Reading, check_picture
from dicetray_vision.reading.judge import is_shown, may_be_missed
from dicetray_vision.reading.scanner import Scanner
from dicetray_vision.teaching.adapter import fit_adapter
from dicetray_vision.teaching.examples import Example, ExampleStore
from dicetray_vision.teaching.tonight import TonightsDice


class Reader:
    """Reads one kind of dice: "pips", "moguls" or "astragali".

    `data` is the tray's data folder, which holds what it has been taught. `area` is the tray's outline,
    as fractions of the picture's width and height; dice outside it do not count.
    """

    def __init__(
        self,
        kind: str = "pips",
        data: Path | None = None,
        *,
        area: Sequence[tuple[float, float]] | None = None,
        _models: Path = FINDER.parent,
        _tonight: TonightsDice | None = None,
    ) -> None:
        self._scanner = Scanner(kind, area, _models)
        self._store = ExampleStore(Path(data), kind) if data else None
        self.kind, self.faces = kind, self._scanner.classifier.faces
        self._tonight = _tonight or TonightsDice()
        self._scanner.is_vouched_for = partial(self._tonight.vouch_for, self._scanner.classifier)
        self._adapt()
        self.warning = self._store.warning if self._store else None

    def read(self, picture: Picture) -> Reading:
        check_picture(picture)
        candidates = self._scanner.scan(picture)
        dice = [self._scanner.die(each, picture) for each in candidates if is_shown(each)]
        sure = not any(map(may_be_missed, candidates)) and all(die.sure and not die.cocked for die in dice)
        return Reading(tuple(sorted(dice, key=lambda die: die.centre)), sure)

    def learn(self, die: Die, face: str) -> None:
        """Remembers that this die showed `face`, or was `NO_DIE`, whatever was said of it before."""
        if face != NO_DIE:
            self._scanner.classifier.check(face)
        if self._store and die.crop is not None:
            self._store.add([Example(die.crop, face, corrected=True)])
            self._adapt()

    def confirm(self, die: Die, face: str) -> None:
        """It really showed `face`. If that was the guess, dice like it will be sure. Nothing is saved."""
        self._scanner.classifier.check(face)
        self._tonight.confirm(self._scanner.classifier, die, face)

    def unlearn(self, die: Die) -> None:
        """Takes back what `learn` and `confirm` were told of this die."""
        if die.crop is not None:
            self._tonight.withdraw(die.crop)
        if self._store and die.crop is not None and self._store.withdraw(die.crop):
            self._adapt()

    def _adapt(self) -> None:
        if self._store:
            adapter = fit_adapter(self._store, self._scanner.classifier)
            plain = self._tonight.plain_faces if self.kind == "pips" else None
            self._scanner.adapt = partial(adapter.applied, plain=plain)


def scanner_of(reader: Reader) -> Scanner:
    """For the `Watcher`. As an attribute of the reader it would be promised to other programs."""
    return reader._scanner  # noqa: SLF001
