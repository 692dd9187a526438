"""A few of the games that `make soak` plays a thousand throws of."""

import pytest

from dicetray_training.simulation.evenings import evening
from soak.test_table import is_too_many


@pytest.mark.parametrize("number", [0, 1], ids=["bones", "moguls"])
def test_no_throw_is_missed_or_misplaced(tmp_path, number):
    game = evening(tmp_path, 1, number)
    game.play(8)
    tally = game.tally
    assert not tally.faults, tally.faults[0]
    assert tally.throws == 8


@pytest.mark.parametrize(("faults", "fails"), [(3, False), (8, False), (9, True)])
def test_the_soak_fails_on_a_count_that_one_in_a_thousand_would_seldom_give(faults, fails):
    assert is_too_many(faults, 3000, 0.001) is fails
