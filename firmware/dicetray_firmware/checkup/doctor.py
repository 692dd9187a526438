"""All of the doctor's checks, in the order in which a person at the tray meets them."""

from collections.abc import Generator
from pathlib import Path

from dicetray_core.finding import BUTTONS, CAMERA, LEDS, Finding
from dicetray_core.settings import load_settings
from dicetray_core.settings.camera_sources import Kind
from dicetray_firmware import devices
from dicetray_firmware.checkup import hardware, software
from dicetray_firmware.devices.cameras import fixed_source, lit
from dicetray_messages import say, say_in


def check_everything(
    data: Path, source: str | None, person: hardware.Person | None
) -> Generator[Finding, None, None]:
    """Run every check. This opens the devices, so a playing tray must have closed them first."""
    faults: list[str] = []
    settings = load_settings(data, faults.append)
    for words in faults or [say("valid")]:
        yield Finding(say_in("check", "settings"), not faults, words)
    source = source or settings.camera.source or fixed_source(settings)
    if source == Kind.NONE:
        yield Finding(CAMERA, None, say("none is used, so throws are entered by hand or photographed"))
    elif source == Kind.PHONE:
        yield Finding(CAMERA, None, say("a phone is tried on the page, as you aim it"))
    elif source:
        with lit(settings):
            yield hardware.check_camera(source, settings)
        yield software.check_calibration(data, source, settings)
    else:
        yield Finding(CAMERA, None, say("there is no Pi camera; --camera 0 tries a webcam"))
    if devices.is_pi():
        yield hardware.check_leds(settings, person)
        yield hardware.check_light(settings, person)
        yield hardware.check_buzzer(settings, person)
        yield from hardware.check_buttons(settings, person)
    else:
        yield Finding(LEDS, None, say("this is no Pi, so the terminal shows them"))
        yield Finding(BUTTONS, None, say("this is no Pi, so keys stand in for them"))
    yield from software.check_model(data)
    yield software.check_store(data)
    yield software.check_power()
    yield software.check_temperature()
