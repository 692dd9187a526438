"""Runs the core on a computer: its loop and threads, and what feeds it and shows it."""
