"""What is taken for a hand."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from dicetray_vision.reading.finder import Detection
from dicetray_vision.reading.hand_finder import HandFinder
from dicetray_vision.throws.cover import FURNITURE, Cover

PATCH = np.s_[30:, 50:80]
STILL = np.zeros((72, 128), bool)


@pytest.fixture
def table():
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 30, (72, 128)), (3, 3), 0)
    return ((150 + grain)[..., None] * (0.6, 0.8, 1)).astype(np.uint8)


def with_hand(table, colour=(30, 40, 50)):
    picture = table.copy()
    picture[PATCH] = colour
    return picture


def with_sleeve(table, colour):
    """It has folds, as a large die has not."""
    folds = 1 - 0.2 * np.sin(np.add.outer(np.arange(42) / 3, np.arange(30) / 9)) ** 2
    return with_hand(table, folds[..., None] * colour)


def marked(cover, picture):
    cover.update(picture, HandFinder(), [])
    return round(cover.mask[PATCH].mean())


def test_a_shadow_on_a_table_of_the_colour_of_skin_is_no_hand(table):
    shadow = 1 - 0.45 * cv2.blur(with_hand(np.zeros(table.shape), 1), (9, 9))
    assert marked(Cover(table, 1, 0), (table * shadow).astype(np.uint8)) == 0


@pytest.mark.parametrize("colour", [(60, 35, 30), (200, 90, 60), (110, 140, 200), (240, 240, 240)])
def test_a_sleeve_of_any_colour_covers_the_table_until_it_goes(table, colour):
    cover = Cover(table, 1, 0)
    assert [marked(cover, picture) for picture in (with_sleeve(table, colour), table)] == [1, 0]


def test_a_hand_that_lay_still_for_long_leaves_no_mark_when_it_goes(table):
    cover, sleeve = Cover(table, 1, 0), with_sleeve(table, (200, 90, 60))
    assert marked(cover, sleeve) == 1
    cover.age(sleeve, STILL, FURNITURE + 1)
    assert [marked(cover, picture) for picture in (sleeve, table)] == [0, 0]


@pytest.mark.parametrize(("rows", "is_a_hand"), [(13, False), (42, True)])
def test_a_die_with_its_shadow_is_no_hand_though_the_network_says_so(table, rows, is_a_hand):
    cover, found = Cover(table, 1, 0), STILL.copy()
    found[30 : 30 + rows, 50:60] = True
    cover.update(table, SimpleNamespace(find=lambda *_: found), [Detection(55, 33, 6, 0.8)])
    assert cover.mask.any() == is_a_hand
