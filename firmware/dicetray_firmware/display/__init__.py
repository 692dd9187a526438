"""A view, as LED frames, as lines of text and as tunes. All are pure functions."""
