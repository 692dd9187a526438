"""Break things around a real `dicetray play`. Does it name the cause, play on and lose nothing?"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from soak.trials import device_trials, file_trials, store_trials
from soak.trials.trial import CannotTry

TRIALS = store_trials.TRIALS | file_trials.TRIALS | device_trials.TRIALS
_UNSHARE = ["unshare", "--map-root-user", "--mount"]


def _start_again_with_own_mounts() -> None:
    """A small disk mounted there needs no privilege, is seen by no other process, and goes with this one."""
    if "SOAK_OWN_MOUNTS" in os.environ or not shutil.which("unshare"):
        return
    if subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode == 0:
        os.execvpe("unshare", [*_UNSHARE, *sys.orig_argv], os.environ | {"SOAK_OWN_MOUNTS": "1"})


@click.command()
@click.option("--only", default="", help="The trials with this in their names.")
def main(only: str) -> None:
    _start_again_with_own_mounts()
    chosen = {name: trial for name, trial in TRIALS.items() if only in name}
    faults = untried = 0
    for name, trial in chosen.items():
        with TemporaryDirectory() as data:
            try:
                outcome = trial(Path(data)).replace(data, "DATA")
            except CannotTry as reason:
                outcome, untried = f"NOT TRIED: {reason}", untried + 1
            except Exception as fault:
                outcome, faults = f"FAULT: {fault!r}", faults + 1
        click.echo(f"{name}\n    {outcome}")
    click.echo(f"{len(chosen)} trials, {untried} not tried, {faults} faults")
    raise SystemExit(bool(faults or untried or not chosen))


if __name__ == "__main__":
    main()
