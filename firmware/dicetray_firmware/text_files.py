"""Reading the text files that users name: records, house rules and presses."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from dicetray_scorer import ScorerError

MAX_BYTES = 10_000_000

Parsed = TypeVar("Parsed")


def parse_file(path: Path, parse: Callable[[bytes], Parsed]) -> Parsed:
    """Any fault is a `ScorerError` that names the file."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ScorerError(f"too large: the limit is {MAX_BYTES // 1_000_000} MB")
        return parse(data)
    except OSError as error:
        raise ScorerError(f"{path}: {error.strerror}") from None
    except ScorerError as error:
        raise ScorerError(f"{path}: {error}") from None
