"""`make soak` takes too long to be the first to notice that the monkey has fallen behind the product."""

from soak.monkeying.coverage import Coverage
from soak.monkeying.monkey import play_session


def test_a_short_session_finds_no_fault():
    play_session(1, 60, coverage := Coverage())
    assert coverage.total("actions") > 50
