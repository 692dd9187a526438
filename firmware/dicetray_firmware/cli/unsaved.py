"""What `play` does, as it ends, with games that it could never save."""

import tempfile
import time
from pathlib import Path

import click

from dicetray_core.history import back_up
from dicetray_core.store import Store, StoreError
from dicetray_messages import plural


def hand_over_unsaved(store: Store, folder: Path) -> None:
    """Back the games up on another disk, or else print them. Raises `StoreError`, which says which."""
    games = plural("{count} game", "{count} games", len(store.unsaved))
    lost = f"{games} could not be saved in {folder}"
    try:
        file = Path(tempfile.mkdtemp(prefix="dicetray-"), time.strftime("unsaved-%Y-%m-%d.sqlite"))
        back_up(folder, file, store.with_unsaved())
    except (OSError, StoreError):
        for journal in store.unsaved:
            click.echo(journal.record().text(), err=True)
        raise StoreError(f"{lost}, nor anywhere else: their records are printed above") from None
    raise StoreError(f"{lost}. Once it can be written, run: dicetray history restore {file}")
