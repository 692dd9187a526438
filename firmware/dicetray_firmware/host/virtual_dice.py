"""The vision worker's jobs on the virtual tray."""

import random

from dicetray_core.table.events import LayDice, ThrowDice
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_vision import Die, Watcher


def throw_dice(tray: VirtualTray, job: ThrowDice, kind: str, seen: tuple[Die, ...]) -> None:
    keep = [place for place, die in enumerate(seen) if die.id in job.leave]
    tray.throw(kind, random.choice(job.counts), keep=keep, chances=job.chances)


def lay_dice(
    tray: VirtualTray, job: LayDice, watcher: Watcher, seen: tuple[Die, ...], t: float
) -> tuple[Die, ...]:
    """Lay dice out, and return those that then lie in the tray, with the ids that the table knows."""
    wanted = {(die.id, die.face) for die in job.thrown + job.aside}
    if tray.is_still and wanted == {(die.id, die.face) for die in seen}:
        return seen
    laid = tray.lay(watcher.reader.kind, job.thrown, job.aside, seen)
    # Laid dice must not count as a throw, and a real one may come before the next frame. So the watcher
    # starts afresh from this picture.
    watcher.forget()
    watcher.see(tray.frame_at(t), t)
    return laid
