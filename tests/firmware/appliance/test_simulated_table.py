"""A few of the games that `make soak` plays a thousand throws of."""

import pytest

from soak.table import play


@pytest.mark.parametrize("number", [0, 1], ids=["bones", "moguls"])
def test_no_throw_is_missed_or_misplaced(tmp_path, number):
    tally = play(tmp_path, 1, number, throws=8)
    assert not tally.faults, tally.faults[0]
    assert tally.throws == 8
