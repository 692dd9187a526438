"""What a frame of the virtual tray costs, and how the model reads its throws."""

import time

import numpy as np

from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.virtual.tray import FRAME_SECONDS, pick_faces
from dicetray_vision import Reader

HANDFULS = {"pips": 5, "moguls": 3, "astragali": 4}
THROWS = 200


def thrown(seed: int, kind: str) -> tuple[VirtualTray, tuple[str, ...]]:
    faces = tuple(pick_faces(np.random.default_rng(seed), kind, HANDFULS[kind]))
    tray = VirtualTray(seed, lambda: 0.0)
    tray.throw(kind, len(faces), faces=faces)
    return tray, faces


def milliseconds(tray: VirtualTray, start: float, end: float) -> float:
    times = np.arange(start, end, 1 / 30)
    tray.frame_at(start)
    began = time.process_time()
    for t in times:
        tray.frame_at(t)
    return 1000 * (time.process_time() - began) / len(times)


def main() -> None:
    """It fails if a frame cannot be drawn in its time, or a throw would be scored wrongly."""
    missed = False
    for kind, count in HANDFULS.items():
        tray, _ = thrown(0, kind)
        rolling, still = milliseconds(tray, 0.7, tray.still_from), milliseconds(tray, 5, 65)
        reader, exact, asked, wrong_while_sure = Reader(kind), 0, 0, 0
        for seed in range(THROWS):
            tray, faces = thrown(seed, kind)
            reading = reader.read(tray.frame_at(tray.still_from))
            exact += reading.faces == faces
            asked += not reading.sure
            wrong_while_sure += reading.sure and reading.faces != faces
        print(
            f"{count} {kind}: {rolling:.1f} ms CPU a frame rolling, {still:.3f} still; of {THROWS} throws "
            f"{exact} exact, {asked} asked, {wrong_while_sure} wrong and sure"
        )
        missed |= rolling > 1000 * FRAME_SECONDS or wrong_while_sure > 0
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
