import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

from dicetray_firmware.cli.options import camera_option, data_folder, data_option, json_option, print_json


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
def doctor(camera: str | None, report: str | None, data: Path | None, as_json: bool) -> int:
    """Try every part of the tray, and name the fix for each fault.

    In a terminal on a Pi it asks you to look at the LEDs and press each button. A game in progress
    pauses meanwhile. The status is 1 if something needs fixing.

    \b
    Example:
      dicetray doctor --report /tmp/report.txt
    """
    from dicetray_core.settings import load_settings
    from dicetray_core.settings.camera_sources import public_name
    from dicetray_core.settings.schema import changed, site_of
    from dicetray_firmware.checkup.doctor import check_everything
    from dicetray_firmware.checkup.software import describe_system

    data = data_folder(data)
    person = _AtTheKeyboard() if sys.stdin and sys.stdin.isatty() else None
    findings = []
    for finding in check_everything(data, camera, person):
        findings.append(finding)
        if as_json:
            print_json(asdict(finding))
        else:
            click.echo(finding)
    if report is not None:
        settings = load_settings(data, warn=lambda _: None)  # Its faults are among the findings.
        source = settings.camera.source and public_name(settings.camera.source)
        webhooks = [site_of(address) for address in settings.web.webhooks]
        settings = changed(settings, {"camera.source": source, "web.webhooks": webhooks})
        path = Path(report) if report else data / "report.txt"
        lines = [*describe_system(), "", *map(str, findings), "", json.dumps(asdict(settings))]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        click.echo(f"The report is in {path}.", err=as_json)
    return int(any(finding.ok is False for finding in findings))
