"""Keeps the dice that are chosen, which are no move yet, across a restart."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from dicetray_core.core import Update
from dicetray_core.table import Table, View
from dicetray_core.table.turns import Tentative

FILE = "chosen.json"


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1]
    chosen: Tentative


class TentativeFile:
    """A listener. A lost choice is quickly made again, so the file is not synced and faults are ignored."""

    def __init__(self, table: Table, data: Path) -> None:
        self._table, self._path = table, data / FILE
        self._view: View | None = None
        self._written: Tentative | None = None
        with suppress(OSError, ValueError):
            content = self._path.read_bytes()
            self._written = _File.model_validate_json(content).chosen
            table.restore(self._written)

    def __call__(self, update: Update) -> None:
        if update.view == self._view:
            return
        self._view, chosen = update.view, self._table.tentative
        if chosen == self._written:
            return
        self._written = chosen
        with suppress(OSError):
            if chosen:
                self._path.write_text(_File(version=1, chosen=chosen).model_dump_json())
            else:
                self._path.unlink(missing_ok=True)
