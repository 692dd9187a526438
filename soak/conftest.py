"""The long checks. One runs alone as in `pytest soak/test_kills.py --share 0.1 -s`."""

import math

import pytest

from soak.trials.trial import save_some_games


def pytest_addoption(parser):
    parser.addoption("--share", type=float, default=1.0, help="Of each check's usual amount of work.")
    parser.addoption("--seed", type=int, help="Another gives other moves, kills and frames.")
    table = parser.getgroup("the simulated table, which draws a fresh seed unless it is given one")
    table.addoption("--throws", default=1000, type=int, help="At least so many, in whole games.")
    table.addoption("--first", default=0, type=int, help="The number of the first game.")
    table.addoption("--oracle", help="The stage that is told the truth: arrivals or sights.")


@pytest.fixture
def some(request):
    """Scales an amount of work by `--share`."""
    return lambda usual: math.ceil(usual * request.config.getoption("share"))


@pytest.fixture
def seed(request):
    return request.config.getoption("seed") or 0


@pytest.fixture
def data(tmp_path):
    """A data folder with an evening's games."""
    save_some_games(tmp_path / "data")
    return tmp_path / "data"
