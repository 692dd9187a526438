"""`make soak` takes too long to be the first to notice that the monkey has fallen behind the routes."""

from collections import defaultdict

from soak.monkey import try_session
from soak.monkeying.client import WEIGHTS
from soak.monkeying.coverage import ROUTE_NAMES, route_of


def test_the_monkey_knows_the_path_of_every_route():
    paths = (route.format_map(defaultdict(lambda: "1")) for route in WEIGHTS)
    known = {route_of(method, path) for path in paths for method in ("GET", "POST")}
    assert set(ROUTE_NAMES) - known == set()


def test_a_short_session_finds_no_fault():
    assert try_session(seed=1, number=0, actions=60).fault == ""
