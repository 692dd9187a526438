"""A few of the games that `make soak` plays a thousand throws of."""

import pytest

from dicetray_training.scenes.compose import Stock
from soak.simulation.tally import Tally
from soak.table import evenings


@pytest.mark.parametrize("first", [0, 1], ids=["bones", "moguls"])
def test_no_throw_is_missed_or_misplaced(first):
    tally = Tally()
    evening = next(evenings(Stock(), 1, tally, first))
    evening.play(8)
    assert not tally.faults, tally.faults[0]
    assert len(evening.thrown) == 8
