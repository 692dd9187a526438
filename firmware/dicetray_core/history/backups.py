"""Backups: making one, and adding what it holds to what is here."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from dicetray_core.errors import SettingsError
from dicetray_core.files import write_safely
from dicetray_core.history.connections import mend, writing
from dicetray_core.history.merging import Merger, MergeResult
from dicetray_core.store import DiskError, StoreError, copies, database
from dicetray_core.store.checks import check
from dicetray_core.store.errors import cause_of, is_damage
from dicetray_core.store.rescue import Rescue
from dicetray_core.store.salvage import SalvageReader
from dicetray_messages import joined, message_of, plural, say
from dicetray_scorer.errors import listed

_FILES = "CREATE TABLE files (name TEXT NOT NULL, content BLOB NOT NULL)"
"""Files are named by their paths in the data folder, and compressed with zlib."""


@dataclass(frozen=True)
class Restored:
    added: int
    """The number of new games, plus those counted in `extended` and `parted`."""
    present: int
    damaged: int
    extended: int = 0
    parted: int = 0
    files: tuple[str, ...] = ()
    """The kinds of file that were restored."""
    notes: tuple[str, ...] = ()

    @property
    def concerns_a_playing_tray(self) -> bool:
        """Whether a playing tray must reload. It reads own games and presets afresh each time anyway."""
        return bool(set(self.files) - {"own games", "presets"})

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        counts = {"present": self.present, "damaged": self.damaged}
        parts = [
            plural(
                "Restored {count} game; {present} already here, and {damaged} could not be read.",
                "Restored {count} games; {present} already here, and {damaged} could not be read.",
                self.added,
                **counts,
            )
            if self.damaged
            else plural(
                "Restored {count} game; {present} already here.",
                "Restored {count} games; {present} already here.",
                self.added,
                **counts,
            ),
            self.extended
            and plural(
                "{count} game here went further in the backup.",
                "{count} games here went further in the backup.",
                self.extended,
            ),
            self.parted
            and plural(
                "{count} game went differently here and in the backup: both are kept.",
                "{count} games went differently here and in the backup: both are kept.",
                self.parted,
            ),
            self.files and say("Also restored: {files}.", files=listed(self.files)),
        ]
        return joined(" ", filter(None, [*parts, *self.notes]))


def backup_of(folder: Path, games: sqlite3.Connection | None = None) -> bytes:
    """Make a backup in memory, since a backup matters most when the disk is full.

    `games` stand in for the folder's. The backup of a damaged store holds what a rescue would save.
    """
    # That module loads pydantic, which is slow, and which a list of games can do without.
    from dicetray_core.history.data_files import packed

    files = list(packed(folder))
    if not (games or files or (folder / database.FILE).exists() or copies.existing(folder)):
        raise StoreError(say("there are no saved games in {folder}", folder=str(folder)))
    with closing(games or _sound_games(folder)) as saved, closing(database.copy_in_memory(saved)) as copy:
        with copy:
            copy.execute("DROP TABLE IF EXISTS files")  # The store may once have been a backup.
            copy.execute(_FILES)
            copy.executemany("INSERT INTO files VALUES (?, ?)", files)
        return copy.serialize()


def back_up(folder: Path, file: Path, games: sqlite3.Connection | None = None) -> None:
    """Write a backup to a new file. An existing file is never overwritten."""
    content = backup_of(folder, games)
    if file.exists():
        raise StoreError(f"{file} exists already: name a new file")
    if not file.parent.is_dir():
        raise StoreError(f"there is no folder {file.parent}")
    try:
        write_safely(file, content)
    except SettingsError as error:
        raise DiskError(f"cannot write {file}: {cause_of(error.__cause__ or error, file)}") from None


def restore(
    folder: Path,
    file: Path,
    progress: Callable[[float], object] = lambda _: None,
    *,
    hardware: bool = False,
    called: str = "",
) -> Restored:
    """Add what the backup has that is not here, each game checked move by move. Nothing here is lost."""
    from dicetray_core.history.data_files import Unpacker

    file.open("rb").close()  # This names a missing or forbidden file, which SQLite's error would not.
    with closing(SalvageReader(file)) as backup:
        headers = sorted(
            (header for header in backup.headers if header.played), key=lambda header: header.listed_at
        )
        if not (backup.is_sound or headers or backup.unreadable):
            raise StoreError(
                say("{file} is not a dicetray backup, or is damaged beyond reading", file=called or file.name)
            )
        notes = [mend(folder, check_at_once=True)]
        results = Counter({MergeResult.DAMAGED: backup.unreadable})
        with writing(folder) as saved:
            saved.execute("PRAGMA synchronous = NORMAL")
            merger = Merger(saved)
            for done, header in enumerate(headers, start=1):
                results[merger.merge(backup.game(header))] += 1
                progress(done / len(headers))
        unpacker = Unpacker(folder, hardware=hardware)
        is_sound = unpacker.put_all(backup) and backup.is_sound
    if not is_sound:
        notes.append(say("The backup is damaged, so more may be missing."))
    if lacking := results[MergeResult.NOT_INSTALLED]:
        notes.append(
            plural(
                "Left out: {count} game whose package is not installed. Install it, and restore again.",
                "Left out: {count} games whose package is not installed. Install it, and restore again.",
                lacking,
            )
        )
    if unpacker.set_aside:
        notes.append(
            say("Files here were kept. The backup's differ: {files}.", files=listed(unpacker.set_aside))
        )
    if unpacker.left_out:
        left_out = listed(dict.fromkeys(unpacker.left_out))
        notes.append(
            say(
                "Left out, as belonging to one tray: its {parts}. They come only when asked for.",
                parts=left_out,
            )
        )
    notes += unpacker.notes
    return Restored(
        results[MergeResult.ADDED] + results[MergeResult.EXTENDED] + results[MergeResult.DIVERGED],
        results[MergeResult.PRESENT],
        results[MergeResult.DAMAGED],
        results[MergeResult.EXTENDED],
        results[MergeResult.DIVERGED],
        tuple(dict.fromkeys(unpacker.restored)),
        tuple(filter(None, notes)),
    )


def _sound_games(folder: Path) -> sqlite3.Connection:
    path = folder / database.FILE
    try:
        if path.exists():
            check(path)
            return database.open_for_reading(path)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if not is_damage(error):
            raise DiskError(
                say("cannot read {path}: {cause}", path=str(path), cause=message_of(error))
            ) from None
    return Rescue(folder).games
