"""The browser's processes, as Linux tells of them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def renderer() -> Path:
    """The process that runs the page and its workers. It is by far the largest below this one."""
    parents = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parents[process] = Path("/proc", _facts(process)[1])
    ours = [Path("/proc/self").resolve()]
    for parent in ours:
        ours += [child for child in parents if parents[child] == parent]
    return max(ours[1:], key=megabytes)


def _facts(process: Path) -> list[str]:
    return (process / "stat").read_text().rpartition(")")[2].split()


def megabytes(process: Path, which: str = "RssAnon") -> float:
    """By default its private memory, as in Chromium's task manager, without shared code and caches."""
    return int((process / "status").read_text().partition(f"{which}:")[2].split()[0]) / 1000


@contextmanager
def sampled_memory(process: Path) -> Iterator[list[float]]:
    samples, done = [megabytes(process)], threading.Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(megabytes(process))

    (sampler := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def cpu_seconds(process: Path) -> float:
    return sum(map(int, _facts(process)[11:13])) / 100
