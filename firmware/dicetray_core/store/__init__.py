"""Saved games, in SQLite."""

from dicetray_core.store.errors import DiskError, StoreError
from dicetray_core.store.games import Store

__all__ = ["DiskError", "Store", "StoreError"]
