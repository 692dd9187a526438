"""The doctor's checks of camera, LEDs, buttons, buzzer and light. The last three need a person."""

import itertools
import queue
import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from dicetray_core.finding import BUTTONS, CAMERA, LEDS, LIGHT, Finding
from dicetray_core.settings import Settings
from dicetray_firmware.devices import DeviceError
from dicetray_firmware.devices.buttons import Buttons
from dicetray_firmware.devices.buzzer import Buzzer
from dicetray_firmware.devices.cameras import open_camera
from dicetray_firmware.devices.gpio import PinFactory
from dicetray_firmware.devices.light import Light
from dicetray_firmware.devices.matrix import Matrix, numbered_blocks
from dicetray_messages import message_of, say, say_in

LEAST_FRAME_RATE = 12
PRESS_SECONDS = 15.0


class Person(Protocol):
    def tell(self, words: str) -> None: ...
    def confirms(self, question: str) -> bool: ...


def check_camera(source: str, settings: Settings) -> Finding:
    times, picture = [], None
    try:
        with open_camera(source, settings) as camera:
            for t, latest in itertools.islice(camera.frames_or_fail(), 16):
                times.append(t)
                picture = latest
    except DeviceError as error:
        return Finding(CAMERA, False, message_of(error))
    if picture is None or picture.max() < 30:
        return Finding(CAMERA, False, say("the picture is black: take the film off the lens, and add light"))
    rate = (len(times) - 1) / max(times[-1] - times[0], 1e-6)
    parts = {"size": f"{picture.shape[1]}×{picture.shape[0]}", "rate": rate}
    if rate < LEAST_FRAME_RATE:
        words = say(
            "{size} at {rate:.0f} frames a second is too slow: add light, so that it needs less exposure",
            **parts,
        )
        return Finding(CAMERA, False, words)
    return Finding(CAMERA, True, say("{size} at {rate:.0f} frames a second", **parts))


def check_leds(settings: Settings, person: Person | None, spi: Any = None) -> Finding:
    def show() -> Matrix:
        matrix = Matrix(settings, spi)
        matrix.show(numbered_blocks())
        return matrix

    question = say("Do the LEDs show 1 to 12 in reading order, upright, each over a line?")
    fix = say(
        "if dark, check their 5 V and the shifter; if jumbled, change the LEDs' layout, under [display]"
    )
    return _try(LEDS, show, person, question, fix)


def check_buzzer(settings: Settings, person: Person | None, pins: PinFactory = None) -> Finding:
    def beep() -> Buzzer:
        buzzer = Buzzer(settings, pins)
        buzzer.play([(880, 0.15), (1320, 0.15), (0, 0.7)] * 10)
        return buzzer

    fix = say(
        "check GPIO{pin} and what it drives, and that the piezo is a passive one", pin=settings.pins.buzzer
    )
    return _try(say_in("check", "buzzer"), beep, person, say("Do you hear two rising notes?"), fix)


def check_light(settings: Settings, person: Person | None, pins: PinFactory = None) -> Finding:
    fix = say("check GPIO{pin}, the MOSFET, and which way round the strips are", pin=settings.pins.light)
    return _try(LIGHT, lambda: Light(settings, pins), person, say("Are both lamps on?"), fix)


def check_buttons(settings: Settings, person: Person | None, pins: PinFactory = None) -> Iterator[Finding]:
    presses: queue.SimpleQueue[str] = queue.SimpleQueue()
    try:
        buttons = Buttons(settings, lambda name, down: presses.put(name) if down else None, pins)
    except DeviceError as error:
        yield Finding(BUTTONS, False, message_of(error))
        return
    with buttons:
        time.sleep(0.05)  # The pull-ups need a moment to charge the wires.
        stuck = buttons.down
        for name, pin in settings.pins.buttons.items():
            check = say("button {name}", name=name)
            if name in stuck:
                yield Finding(
                    check, False, say("stuck down: look for a short from GPIO{pin} to ground", pin=pin)
                )
            elif person is None:
                yield Finding(check, None, say("not stuck; the guided check tries it (page or terminal)"))
            else:
                while not presses.empty():
                    presses.get()
                numbered = say("Press {button}, counting from the left.", button=name)
                person.tell(numbered if name.isdigit() else say("Press {button}.", button=name.upper()))
                yield Finding(check, *_await_press(presses, name, pin))


def _await_press(presses: "queue.SimpleQueue[str]", name: str, pin: int) -> tuple[bool, str]:
    try:
        pressed = presses.get(timeout=PRESS_SECONDS)
    except queue.Empty:
        return False, say("no press seen: check its wires to GPIO{pin} and to ground", pin=pin)
    if pressed != name:
        return False, say("it acts as {button}: move its wire to GPIO{pin}", button=pressed.upper(), pin=pin)
    return True, say("works")


def _try(
    check: str, start: Callable[[], Matrix | Buzzer | Light], person: Person | None, question: str, fix: str
) -> Finding:
    """Start an output and ask the person if it works, since LEDs, buzzer and light report nothing back."""
    try:
        with start():
            if person is None:
                return Finding(
                    check, None, say("can be driven; the guided check shows it (page or terminal)")
                )
            works = person.confirms(question)
            return Finding(check, works, say("works") if works else fix)
    except DeviceError as error:
        return Finding(check, False, message_of(error))
