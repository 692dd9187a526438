"""Upgrade a large store of format 1, whole and with kills on the way. Is every row still there?"""

import os
import random
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from dicetray_core.history import History
from dicetray_core.store import Store, copies, database

SAMPLE = Path(__file__).parents[1] / "tests/firmware/history/samples/backup-1.sqlite"
_KEPT = {
    "games": "id, game, setup, played, over, recency, started_at, played_at, counted_from",
    "moves": "*",
    "results": "game_id, player, team, score, won",
    "turns": "*",
    "faces": "*",
}
"""The columns of format 1."""


def multiplied(sample: Path, folder: Path, games: int) -> Path:
    """A store with the sample's games over and over, each copy a day later."""
    folder.mkdir()
    with closing(sqlite3.connect(shutil.copy(sample, folder / database.FILE))) as store:
        store.execute("PRAGMA journal_mode = WAL")
        (step,) = store.execute("SELECT max(id) FROM games").fetchone()
        later = {"recency": "recency + n * 1000", "started_at": "started_at + n * 86400"}
        with store:
            for table in ("games", "moves", "results", "turns", "faces"):
                key, *rest = (column for _, column, *_ in store.execute(f"PRAGMA table_info({table})"))
                store.execute(
                    "WITH RECURSIVE copies(n) AS (SELECT ?1 UNION ALL SELECT n + ?1 FROM copies WHERE n < ?2)"
                    f" INSERT INTO {table} SELECT {key} + n, {', '.join(later.get(c, c) for c in rest)}"
                    f" FROM copies, {table} WHERE {key} <= ?1 AND {key} + n <= ?2",
                    [step, games],
                )
    return folder


def digest(path: Path) -> dict[str, int]:
    """A hash of each table's rows, without what format 2 adds."""
    with closing(sqlite3.connect(path)) as store:
        stayed = "WHERE NOT gone" if database.version_of(store, path) > 1 else ""
        return {
            table: sum(
                map(hash, store.execute(f"SELECT {kept} FROM {table} {stayed * (table == 'results')}"))
            )
            for table, kept in _KEPT.items()
        }


def _start_and_kill(folder: Path, seconds: float) -> str:
    """Returns how far the start had come."""
    if not (child := os.fork()):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # It ends the process at once, inside SQLite too.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        Store(folder).close()
        os._exit(0)
    if os.waitpid(child, 0)[1] == 0:
        return "not killed"
    with closing(database.open_as_it_is(folder / database.FILE)) as store:
        version = database.version_of(store, folder)
    return f"killed at format {version}, with {len(copies.existing(folder))} own backups"


@click.command()
@click.option("--games", default=5000)
@click.option("--kills", default=10)
@click.option("--sample", type=click.Path(exists=True, path_type=Path), default=SAMPLE, help="Of format 1.")
def main(games: int, kills: int, sample: Path) -> None:
    rng, faults, killed = random.Random(0), 0, 0
    with TemporaryDirectory() as scratch:
        old = multiplied(sample, Path(scratch, "old"), games) / database.FILE
        data, seconds, wanted = Path(scratch, "data"), 0.0, digest(old)
        for trial in range(kills + 1):
            shutil.rmtree(data, ignore_errors=True)
            shutil.copytree(old.parent, data)
            # One kill in each equal share of the time that a whole start takes.
            how = _start_and_kill(data, seconds * (trial - rng.random()) / kills) if trial else "no kill"
            killed += how.startswith("killed")
            began = time.process_time()
            with Store(data) as store:
                seconds = seconds or time.process_time() - began
                news = store.damage or store.warning
            lost = [table for table, rows in digest(data / database.FILE).items() if rows != wanted[table]]
            faults += bool(lost or news)
            click.echo(f"{how}: {History(data).count():,} games, tables that differ: {lost or 'none'} {news}")
        click.echo(f"{old.stat().st_size / 1e6:.0f} MB: the first start takes {seconds:.1f} s of CPU time")
        began = time.process_time()
        with Store(data):
            click.echo(f"a later start: {time.process_time() - began:.2f} s")
        os.truncate(data / database.FILE, old.stat().st_size // 2)
        began = time.process_time()
        with Store(data) as store:
            click.echo(f"cut in half, and mended in {time.process_time() - began:.1f} s: {store.damage}")
        faults += digest(data / database.FILE) != wanted
    click.echo(f"{killed} kills, {faults} faults")
    raise SystemExit(bool(faults or killed < kills / 2))  # A kill that comes after the upgrade shows nothing.


if __name__ == "__main__":
    main()
