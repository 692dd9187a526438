import contextlib
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dicetray_firmware.cli.options import data_folder, data_option, json_option, print_json

if TYPE_CHECKING:
    from dicetray_firmware.checkup.finding import Finding
    from dicetray_firmware.settings import Settings


class _AtTheKeyboard:
    def tell(self, words: str) -> None:
        click.echo(words, err=True)

    def confirms(self, question: str) -> bool:
        return click.confirm(question, default=None, err=True)


@click.command()
@click.option("--camera", metavar="SOURCE", help="pi, virtual, a webcam's number or a video. [default: pi]")
@click.option(
    "--report",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Also write what a bug report needs. [default: report.txt in the data folder]",
)
@data_option
@json_option
def doctor(camera: str | None, report: str | None, data: Path | None, as_json: bool) -> int:
    """Try every part of the tray, and name the fix for each fault.

    In a terminal on a Pi it asks you to look at the LEDs and press each button. A game in progress
    pauses meanwhile. The status is 1 if something needs fixing.

    \b
    Example:
      dicetray doctor --report /tmp/report.txt
    """
    from dicetray_firmware.checkup.finding import Finding
    from dicetray_firmware.checkup.software import describe_system
    from dicetray_firmware.settings import load_settings

    data = data_folder(data)
    faults: list[str] = []
    settings = load_settings(data, faults.append)
    first = [Finding("settings", False, fault) for fault in faults] or [Finding("settings", True, "valid")]
    findings = []
    for group in (first, _checks(data, camera, settings)):
        for finding in group:
            findings.append(finding)
            if as_json:
                print_json(asdict(finding))
            else:
                click.echo(finding)
    if report is not None:
        path = Path(report) if report else data / "report.txt"
        lines = [*describe_system(), "", *map(str, findings), "", json.dumps(asdict(settings))]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        click.echo(f"The report is in {path}.", err=as_json)
    return int(any(finding.ok is False for finding in findings))


def _checks(data: Path, source: str | None, settings: "Settings") -> Iterator["Finding"]:
    from dicetray_firmware import devices
    from dicetray_firmware.checkup import hardware, software
    from dicetray_firmware.checkup.finding import Finding
    from dicetray_firmware.devices.cameras import has_pi_camera
    from dicetray_firmware.devices.sharing import borrow_devices, lit

    person = _AtTheKeyboard() if sys.stdin and sys.stdin.isatty() else None
    with contextlib.ExitStack() as borrowed:
        try:
            borrowed.enter_context(borrow_devices(data))
        except devices.DeviceError as error:
            yield Finding("devices", False, str(error))
        if source := source or ("pi" if devices.is_pi() or has_pi_camera() else None):
            with lit(settings):
                yield hardware.check_camera(source, settings)
            yield software.check_calibration(data, source, settings)
        else:
            yield Finding("camera", None, "there is no Pi camera; --camera 0 tries a webcam")
        if devices.is_pi():
            yield hardware.check_leds(settings, person)
            yield hardware.check_light(settings, person)
            yield hardware.check_buzzer(settings, person)
            yield from hardware.check_buttons(settings, person)
        else:
            yield Finding("SPI and LEDs", None, "this is no Pi, so the terminal shows them")
            yield Finding("buttons", None, "this is no Pi, so keys stand in for them")
        yield from software.check_model(data)
        yield software.check_store(data)
    yield software.check_power()
    yield software.check_temperature()
