"""One line on the terminal that says how far long work has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_WIPE = "\r\x1b[K"


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that rewrites the line. Rewrite it with nothing before printing anything else."""
    showing = ""

    def show(words: str) -> None:
        nonlocal showing
        if words != showing and sys.stderr and sys.stderr.isatty():
            click.echo(_WIPE + words, nl=False, err=True)
            showing = words

    try:
        yield show
    finally:
        show("")
