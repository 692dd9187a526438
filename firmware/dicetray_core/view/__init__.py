"""A view, as the page's state, as LED frames, as lines of text and as tunes. All are pure functions."""
