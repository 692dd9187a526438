import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Journal, Source
from dicetray_core.store import Store
from dicetray_core.table import Table
from dicetray_firmware.cli.options import FOLDER, json_option, print_json, users_data_folder
from dicetray_firmware.devices.terminal import Terminal
from dicetray_firmware.host.demo import play_by_itself, short_game
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.host.outputs import Events, draw_game, log_warnings

PAUSE_SECONDS = 1.0


@click.command()
@click.argument("game", default="bones")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Another gives other throws.")
@click.option(
    "--data", type=FOLDER, metavar="DIR", help="Save the game in this folder. [default: a temporary one]"
)
@json_option
def demo(game: str, seed: int, data: Path | None, as_json: bool) -> None:
    """Watch a short game play itself on the virtual tray.

    \b
    Examples:
      dicetray demo
      dicetray demo moguls --seed 3
    """
    # Own games are found in the usual data folder, even though nothing is saved there.
    catalogue = Catalogue(data or Path(os.environ.get("DICETRAY_DATA") or users_data_folder()))
    table = Table(Journal(short_game(catalogue.find_or_read(game))), Source.VIRTUAL)
    with ExitStack() as stack:
        folder = data or Path(stack.enter_context(TemporaryDirectory()))
        loop = Loop(table, stack.enter_context(Store(folder)))
        loop.listeners += [log_warnings, Events(print_json)] if as_json else [log_warnings]
        terminal = stack.enter_context(Terminal(None))
        for update in play_by_itself(loop, folder, seed):
            if not as_json:
                draw_game(terminal, update)
                time.sleep(PAUSE_SECONDS if sys.stdout.isatty() else 0)
    if as_json:
        print_json({"event": "end", **table.view().summary()})
