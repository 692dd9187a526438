"""The long checks. One runs alone as in `pytest soak/test_kills.py --share 0.1 -s`."""

import math

import pytest


def pytest_addoption(parser):
    parser.addoption("--share", type=float, default=1.0, help="Of each check's usual amount of work.")
    parser.addoption("--seed", type=int, default=0, help="Another gives other moves, kills and frames.")


@pytest.fixture
def some(request):
    """Scales an amount of work by `--share`."""
    return lambda usual: math.ceil(usual * request.config.getoption("share"))


@pytest.fixture
def seed(request):
    return request.config.getoption("seed")


@pytest.fixture
def data(tmp_path):
    """An empty data folder."""
    (tmp_path / "data").mkdir()
    return tmp_path / "data"
