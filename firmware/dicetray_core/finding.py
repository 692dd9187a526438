from dataclasses import dataclass

from dicetray_messages import say_in

CAMERA, FOCUS, LIGHT = say_in("check", "camera"), say_in("check", "focus"), say_in("check", "light")
BUTTONS, LEDS = say_in("check", "buttons"), say_in("check", "SPI and LEDs")


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool | None
    """None when it could not be tried here."""
    words: str
    """What was found and, for a failure, the fix."""

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FIX", None: "-"}[self.ok]
        return f"{verdict:<4}{self.check:<12} {self.words}"
