"""`make soak` takes too long to be the first to notice that the monkey has fallen behind the product."""

import random
from contextlib import ExitStack

from dicetray_core.command_table import COMMANDS
from soak.monkeying.client import FIRST_STEPS, QUERIES, WEIGHTS, RandomClient
from soak.monkeying.coverage import ROUTE_NAMES, Coverage
from soak.monkeying.loop import CheckedLoop
from soak.monkeying.monkey import play_session


def test_a_short_session_finds_no_fault():
    play_session(1, 60, coverage := Coverage())
    assert coverage.total("actions") > 50


def test_the_monkey_has_a_body_for_just_the_commands_that_take_one(tmp_path):
    with ExitStack() as opened:
        loop = CheckedLoop(tmp_path, rng := random.Random(0), Coverage(), opened)
        bodies = RandomClient(loop, rng, opened).bodies()
    assert set(bodies) == {
        name
        for name, command in COMMANDS.items()
        for each in command.parameters.values()
        if each.kind is each.KEYWORD_ONLY or each.name == "content"
    }


def test_the_monkey_names_only_commands_and_routes_that_exist():
    assert {*WEIGHTS, *QUERIES, *FIRST_STEPS} <= set(COMMANDS)
    assert {route for route, _ in FIRST_STEPS.values()} <= set(ROUTE_NAMES)
