"""Hints, chances of winning and a look back at the game, all worked out away from the loop's thread."""
