"""The formats of a match: who plays next, what the result of a turn does to the scores, and who wins."""
