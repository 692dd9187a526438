"""The odds of any game, from its turn and its format."""
