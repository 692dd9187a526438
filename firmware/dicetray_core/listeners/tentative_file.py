"""Keeps what is no move yet across a restart: the dice that are chosen, and the throws in question."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from dicetray_core.core import Update
from dicetray_core.table import Table, View
from dicetray_core.table.tentative import Tentative
from dicetray_core.table.unscored import Unscored

FILE = "chosen.json"


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1, 2] = 2
    chosen: Tentative | None = None
    unscored: Unscored | None = None


class TentativeFile:
    """A listener. A press must not wait for the disk, so the file is not synced and faults are ignored."""

    def __init__(self, table: Table, data: Path) -> None:
        self._table, self._path = table, data / FILE
        self._view: View | None = None
        self._written: tuple[Tentative | None, Unscored | None] = None, None
        with suppress(OSError, ValueError):
            saved = _File.model_validate_json(self._path.read_bytes())
            self._written = saved.chosen, saved.unscored
            if saved.chosen:
                saved.chosen.restore(table.turns)
            if saved.unscored:
                saved.unscored.restore(table.turns.log)

    def __call__(self, update: Update) -> None:
        if update.view == self._view:
            return
        self._view, turns = update.view, self._table.turns
        chosen, unscored = Tentative.of(turns), Unscored.of(turns.log)
        if (chosen, unscored) == self._written:
            return
        self._written = chosen, unscored
        with suppress(OSError):
            if chosen or unscored:
                self._path.write_text(_File(chosen=chosen, unscored=unscored).model_dump_json(), "utf-8")
            else:
                self._path.unlink(missing_ok=True)
