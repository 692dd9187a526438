"""Upgrading a store from format 1 to format 2."""

import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress

from dicetray_core.store import rows, schema, summary
from dicetray_core.store.errors import Damaged
from dicetray_core.store.rows import Header, StoredGame
from dicetray_messages import message_of

RESUMABLE = 2
"""The number of latest games that may be resumed. Where they have no checksum, they are checked by replay."""


def upgrade(saved: sqlite3.Connection) -> None:
    """Upgrade in one transaction, so that a kill or a full disk leaves the file as it was."""
    with saved:
        saved.execute("BEGIN IMMEDIATE")
        if saved.execute("PRAGMA user_version").fetchone() != (1,):  # Another process was first.
            return
        for step in schema.FORMAT_2:
            saved.execute(step)
        for header in upgraded(rows.headers(saved)):
            checked = header.with_checksum(rows.stored_sum(saved, header.id))
            rows.update_header(saved, checked, ("uid", "listed_at", "checksum"))
        for header in rows.headers(saved, f"{rows.LATEST_FIRST} LIMIT {RESUMABLE}"):
            try:
                StoredGame.read(saved, header).journal()
            except ValueError as error:
                raise Damaged(message_of(error)) from None
        someone_left = "EXISTS (SELECT * FROM moves WHERE game_id = games.id AND line GLOB 'leave *')"
        for header in rows.headers(saved, f"WHERE over AND {someone_left}"):
            game = StoredGame.read(saved, header)
            with suppress(ValueError):  # One that does not replay stays as it is.
                summary.write(
                    saved, header.id, summary.Summary().figures(game.journal(), header.counted_from)
                )


def upgraded(headers: Iterable[Header]) -> Iterator[Header]:
    """The headers with their format 2 columns. Every copy of a game is given the same uid."""
    latest = -math.inf
    for header in sorted(headers, key=lambda header: header.recency):
        listed_at = header.played_at
        if header.recency > 0:  # In format 1 a restored game has no positive recency, whatever its date.
            listed_at = latest = max(listed_at, latest + rows.INSTANT)
        yield (
            header
            if header.uid
            else header._replace(uid=f"{header.id}@{header.started_at!r}", listed_at=listed_at)
        )
