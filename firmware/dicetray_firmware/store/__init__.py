"""Saved games, in SQLite."""

from dicetray_firmware.store.database import StoreError
from dicetray_firmware.store.games import Store

__all__ = ["Store", "StoreError"]
