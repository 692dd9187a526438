"""Random presses, throws, moves and requests at a whole tray: does anything break, or get stuck?"""

from soak.monkeying.coverage import Coverage
from soak.monkeying.monkey import play_session


def test_nothing_breaks_and_everything_is_reached(some, seed):
    coverage = Coverage()
    for number in range(1000 * seed, 1000 * seed + some(200)):
        print(f"Session {number}")
        play_session(number, 500, coverage)
    print(*coverage.lines(), f"{coverage.total('actions'):,} actions", sep="\n")
    assert coverage.total("actions") > some(95_000), "Hypothesis has cut the sessions short"
    assert coverage.missed() == []
