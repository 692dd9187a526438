import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from dicetray_core.finding import Finding
from dicetray_core.settings import load_settings
from dicetray_firmware.checkup.doctor import check_everything
from dicetray_firmware.checkup.hardware import check_camera
from dicetray_firmware.checkup.report import report_text
from dicetray_firmware.cli.options import camera_option, data_option, json_option, print_result
from dicetray_firmware.host.playing_tray import PlayingTray

POLL_SECONDS = 0.2


class _AtTheKeyboard:
    def tell(self, words: str) -> None:
        click.echo(words, err=True)

    def confirms(self, question: str) -> bool:
        return click.confirm(question, default=None, err=True)


@click.command()
@camera_option
@click.option(
    "--report",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Also write what a bug report needs. [default: report.txt in the data folder]",
)
@data_option
@json_option
def doctor(camera: str | None, report: str | None, data: Path, as_json: bool) -> int:
    """Try every part of the tray, and name the fix for each fault.

    In a terminal on a Pi it asks you to look at the LEDs and press each button. A game in progress
    pauses meanwhile. The status is 1 if something needs fixing.

    \b
    Example:
      dicetray doctor --report /tmp/report.txt
    """
    person = _AtTheKeyboard() if sys.stdin and sys.stdin.isatty() else None
    findings, tray = [], PlayingTray.find(data)
    for finding in (
        _by_the_tray(tray, data, camera, person) if tray else check_everything(data, camera, person)
    ):
        findings.append(finding)
        print_result(asdict(finding), finding, as_json)
    if report is not None:
        path = Path(report) if report else data / "report.txt"
        path.write_text(report_text(data, findings), encoding="utf-8")
        click.echo(f"The report is in {path}.", err=as_json)
    return int(any(finding.ok is False for finding in findings))


def _by_the_tray(
    tray: PlayingTray, data: Path, camera: str | None, person: _AtTheKeyboard | None
) -> Iterator[Finding]:
    if camera and not tray.has_camera(camera):
        yield check_camera(camera, load_settings(data, warn=lambda _: None))
    tray.ask("/page/doctor", {"step": "guide" if person else "check"})
    count, told, answered, running = 0, "", "", True
    with tray.watching("/page/doctor"):
        while running:
            time.sleep(POLL_SECONDS)
            report = tray.ask("/page/doctor")
            yield from (Finding(**each) for each in report["findings"][count:])
            count, running = len(report["findings"]), report["running"]
            if person and report["instruction"] not in ("", told):
                person.tell(told := report["instruction"])
            if person and report["question"] not in ("", answered):
                answered = report["question"]
                yes = person.confirms(answered)
                tray.ask("/page/doctor", {"step": "yes" if yes else "no", "question": answered})
