"""The commands that need no device. Importing them enters them in the table."""

from dicetray_core.commands import games, history, language, photos, play, taught

__all__ = ["games", "history", "language", "photos", "play", "taught"]
