"""The steps of `hardware/install.sh` that need the program. It runs them in the tray's data folder."""

from pathlib import Path

import click

from dicetray_core.settings import change_settings, load_settings
from dicetray_firmware.checkup.software import check_model


@click.group()
def steps() -> None:
    pass


@steps.command()
def read_trial_dice() -> None:
    """Fails if this version cannot read here. It opens no data, which the old version is still using."""
    finding = next(check_model(Path("none")))
    click.echo(finding)
    raise SystemExit(not finding.ok)


@steps.command()
def name_the_camera() -> None:
    """Settings that name no camera would start the virtual tray whenever the ribbon is loose."""
    faults: list[str] = []
    if load_settings(Path(), faults.append).camera.source is None and not faults:
        change_settings(Path(), {"camera.source": "pi"})
    for fault in faults:
        click.echo(fault)


if __name__ == "__main__":
    steps()
