"""A state machine of all that people do to a tray. Hypothesis orders its steps, and shortens a faulty run."""

import random
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from soak.monkeying.client import RandomClient
from soak.monkeying.coverage import Coverage
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.players import RandomPlayers
from soak.monkeying.way_out import find_way_out, situation

WEIGHTS = Counter(
    wait=1, press=18, press_likely=22, browse=5, throw=22, mishandle=8, type=10, adjust=6, call=15
)
ACTS = st.sampled_from(list(WEIGHTS.elements()))
LUCK = st.binary(min_size=4, max_size=4)
"""It seeds the details of a step, which are too many for Hypothesis to hold."""
LAST_STEPS = 25


def play_session(number: int, steps: int, coverage: Coverage) -> None:
    """Each session is a run of its own, because Hypothesis would fill a long one with variations of a few."""
    # Its first example is always the simplest, in which people only wait.
    options = settings(max_examples=2, stateful_step_count=steps, deadline=None, database=None)
    options = settings(options, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(seed(number)(lambda: Monkey(number, coverage)), settings=options)  # type: ignore[arg-type]


class Monkey(RuleBasedStateMachine):
    """`CheckedLoop` checks the tray after every event."""

    def __init__(self, session: int, coverage: Coverage) -> None:
        super().__init__()
        self._coverage, self._rng = coverage, random.Random(session)
        self._situations: set[str] = set()
        with ExitStack() as opened:
            folder = Path(opened.enter_context(TemporaryDirectory()))
            self._loop = CheckedLoop(folder, self._rng, coverage, opened)
            self._players = RandomPlayers(self._loop, self._rng)
            self._client = RandomClient(self._loop, self._rng, opened)
            self._opened = opened.pop_all()

    def teardown(self) -> None:
        if fault := sys.exception():
            fault.add_note("\n".join(self._loop.steps[-LAST_STEPS:]))
        self._opened.close()

    @rule(act=ACTS, luck=LUCK)
    def take_a_step(self, act: str, luck: bytes) -> None:
        """It is one rule, because Hypothesis leaves several out of each run, and a game needs them all."""
        rng = self._rng
        rng.seed(luck)
        self._loop.wait(rng.choices([rng.random(), 3, 12, 70, 400], [75, 22, 2.6, 0.3, 0.1])[0])
        self._players.do_jobs()
        if act != "wait":
            getattr(self._client if act == "call" else self._players, act)()
            self._coverage.add("actions", act)

    @invariant()
    def there_is_a_way_out(self) -> None:
        """Looking for it plays on, so only some states are tried, and new situations more often."""
        here = situation(self._loop)
        if self._rng.random() < (1 / 200 if here in self._situations else 1 / 10):
            self._situations.add(here)
            self._coverage.add("ways out", here)
            find_way_out(self._loop, self._players)
