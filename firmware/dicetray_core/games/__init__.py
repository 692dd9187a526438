"""The games on offer, a game in progress, and who plays it."""
