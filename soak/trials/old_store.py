"""A store of format 1, as large as is wanted."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from dicetray_core.store import database

SAMPLE = Path(__file__).parents[2] / "tests/firmware/history/samples/backup-1.sqlite"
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
