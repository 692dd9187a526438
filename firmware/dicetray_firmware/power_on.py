"""What the service runs first, with its data folder: a greeting on the LEDs, and the way back into a tray.

Holding KEEP and BANK unlocks a kiosk and unpairs every device. The tray reads its files only afterwards.
Holding UNDO lets the buttons match the LED boards.
"""

import queue
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from dicetray_core.languages import Translator
from dicetray_core.settings import Settings, change_settings, load_settings
from dicetray_firmware.checkup.led_layout import match_leds
from dicetray_firmware.devices.buttons import Buttons
from dicetray_firmware.devices.device import DeviceError, Leds
from dicetray_firmware.devices.gpio import PinFactory
from dicetray_firmware.devices.matrix import Matrix
from dicetray_firmware.devices.terminal import log
from dicetray_messages import say_in

RESET_BUTTONS, LAYOUT_BUTTONS = {"keep", "bank"}, {"undo"}
LET_GO_SECONDS = 20.0
POLL_SECONDS = 0.05

_PICTURE = """
................................
................................
....#########......#########....
...#.........#....#.........#...
...#.##...##.#....#.##......#...
...#.##...##.#....#.##......#...
...#.........#....#.........#...
...#.........#....#.........#...
...#.........#....#.........#...
...#.##...##.#....#......##.#...
...#.##...##.#....#......##.#...
...#.........#....#.........#...
....#########......#########....
................................
................................
................................
.##..#..##.###...###.##...#..#.#
.#.#.#.#...#......#..#.#.#.#.#.#
.#.#.#.#...##.....#..##..###..#.
.#.#.#.#...#......#..#.#.#.#..#.
.##..#..##.###....#..#.#.#.#..#.
................................
................................
................................
"""
SPLASH = np.array([[dot == "#" for dot in row] for row in _PICTURE.split()])


def power_on(data: Path, spi: Any = None, pins: PinFactory = None) -> None:
    settings, frame = load_settings(data, warn=lambda _: None), SPLASH
    presses: queue.SimpleQueue[str] = queue.SimpleQueue()
    try:
        with Buttons(settings, lambda name, down: presses.put(name) if down else None, pins) as buttons:
            time.sleep(POLL_SECONDS)  # The pull-ups need a moment to charge the wires.
            held = set(buttons.down)
            if held == RESET_BUTTONS and _are_let_go(buttons, settings, spi):
                _reset(data, settings)
                # Translators: the kiosk's PIN and the paired devices have been forgotten.
                frame = _notice(say_in("LEDs", "CLEARED"), settings)
            elif held == LAYOUT_BUTTONS and not settings.kiosk:
                match_leds(data, presses, spi)
    except (DeviceError, OSError) as error:
        log(str(error))
    _show(frame, load_settings(data, warn=lambda _: None), spi)


def _are_let_go(buttons: Buttons, settings: Settings, spi: Any) -> bool:
    """Without this, two buttons that had stuck would unlock a kiosk at every start."""
    log("KEEP and BANK are held: let go, to clear the kiosk's PIN and the pairings")
    _show(_notice(say_in("LEDs", "let go"), settings), settings, spi)
    deadline = time.monotonic() + LET_GO_SECONDS
    while buttons.down and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return not buttons.down


def _reset(data: Path, settings: Settings) -> None:
    # The import is here because it would delay every greeting.
    from dicetray_firmware.web import kiosk_pin, pairing

    # The devices go first, so that a power cut cannot leave a visitor's phone as the owner's.
    (data / pairing.FILE).unlink(missing_ok=True)
    if settings.kiosk:
        change_settings(data, {"kiosk": False})
    (data / kiosk_pin.FILE).unlink(missing_ok=True)
    log("the kiosk's PIN and the pairings are cleared")


def _notice(words: str, settings: Settings) -> Leds:
    from dicetray_firmware.display.frames import notice

    return notice(Translator(settings.language)(words))


def _show(frame: Leds, settings: Settings, spi: Any) -> None:
    with suppress(DeviceError), Matrix(settings, spi) as matrix:  # The tray names the fault when it is up.
        matrix.show(frame)
        matrix.stay_lit()


if __name__ == "__main__":
    power_on(Path(sys.argv[1]))
