"""A moment of play, as the data and the words that a page draws. All are pure functions."""
