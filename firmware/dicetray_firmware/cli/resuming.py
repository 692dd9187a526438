"""`play --resume`, and the way back to a game that `play` has put aside."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from dicetray_core.games.journal import Journal
    from dicetray_core.store import Store
    from dicetray_firmware.host.loop import Loop

LAST = 0
"""The value of `--resume` when it is given no id. No game has this id."""

resume_option = click.option(
    "--resume",
    type=int,
    is_flag=False,
    flag_value=LAST,
    metavar="[ID]",
    help="Play on in this game of the history. With no ID, in the last one if it is unfinished, even if"
    " a GAME is named.",
)


def resumed(store: "Store", game_id: int | None) -> "tuple[Journal, Journal | None] | None":
    """The game that `--resume` asks for, if any, and the one before it."""
    if game_id is None:
        return None
    latest = store.latest()
    is_played = bool(latest and latest.entries)
    if latest and (game_id == store.id_of(latest) or game_id == LAST) and is_played and not latest.game.over:
        return latest, store.latest(back=1)
    if game_id == LAST:
        return None
    journal, previous = store.unfinished(game_id), latest if is_played else store.latest(back=1)
    return journal, previous if previous and store.id_of(previous) != game_id else None


def tell_the_way_back(loop: "Loop", store: "Store", game_id: int | None, *, aloud: bool) -> None:
    """Say how to resume an unfinished game that this start puts aside. `aloud` prints the command too."""
    from dicetray_core.table.events import Said
    from dicetray_core.table.put_aside import unfinished, way_back

    table = loop.table
    takes_the_table = game_id or store.id_of(table.journal) is None
    if takes_the_table and table.previous and unfinished(table.previous) and not table.preferences.kiosk:
        if aloud:
            click.echo(f"{unfinished(table.previous)}: dicetray play --resume {store.id_of(table.previous)}")
        loop.post(Said(loop.clock(), way_back(table.previous), about="put_aside"))
