"""Outcomes as tables, with each reader's row under the others'."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from dicetray_training.evaluation.outcomes import Outcome

Readers = Mapping[str, Sequence[Outcome]]


def _markdown(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        yield (
            "| " + " | ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        )


def _share(count: int, total: int) -> str:
    return f"{count} ({count / total:.1%})"


def pictures(readers: Readers) -> Iterator[str]:
    groups: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for reader, results in readers.items():
        for result in results:
            groups[result.exam.group][reader].append(result)
    rows: list[Sequence[object]] = [
        (
            "Pictures",
            "Reader",
            "Count",
            "Exact",
            "Wrong while sure",
            "Asked",
            "Dice lost",
            "Phantoms",
            "Sure ones",
            "ms",
        )
    ]
    for group, by_reader in sorted(groups.items()):
        for reader, own in by_reader.items():
            tests = ((each.exact, each.wrong_while_sure, not each.reading.sure) for each in own)
            shares = (_share(sum(column), len(own)) for column in zip(*tests, strict=True))
            counts = (
                sum(each.lost for each in own),
                sum(each.phantoms for each in own),
                sum(map(_sure_phantoms, own)),
            )
            rows.append(
                (group, reader, len(own), *shares, *counts, f"{statistics.median(e.ms for e in own):.1f}")
            )
    return _markdown(rows)


def _sure_phantoms(result: Outcome) -> int:
    true_ones = sum(die.sure for die in result.found.values()) if result.exam.dice else len(result.exam.faces)
    return max(0, sum(die.sure for die in result.reading.dice) - true_ones)


def dice(readers: Readers) -> Iterator[str]:
    """Die by die, for those without pips. Their photos have several sorts, and always bring a question."""
    rows: list[Sequence[object]] = [("Dice", "Reader", "Count", "Found", "Right", "Sure", "Wrong while sure")]
    sorts = {true.sort for results in readers.values() for each in results for true in each.exam.dice} - {
        "pips"
    }
    for sort in sorted(sorts):
        for reader, results in readers.items():
            own = [
                (true, each.found.get(true))
                for each in results
                for true in each.exam.dice
                if true.sort == sort
            ]
            tests = [
                (True, die.face == true.face, die.sure, die.sure and die.face != true.face)
                for true, die in own
                if die
            ]
            counts = np.reshape(tests, (-1, 4)).sum(0)
            rows.append((sort, reader, len(own), *(_share(int(count), len(own)) for count in counts)))
    return _markdown(rows) if sorts else iter(())


def calibration(results: Iterable[Outcome]) -> Iterator[str]:
    """Whether confidence means what it says. A picture's is the product of its dice's."""
    bands = (0, 0.5, 0.8, 0.95, 0.995, 1.01)
    pairs = np.array(
        [(np.prod([die.confidence for die in each.reading.dice]), each.exact) for each in results]
    )
    for low, high in pairwise(bands):
        band = pairs[(low <= pairs[:, 0]) & (pairs[:, 0] < high)]
        if len(band):
            said, right = band.mean(0)
            yield f"confidence from {low:.3f}: {len(band)} pictures, {said:.2%} claimed, {right:.2%} exact"
