"""What is taken for a hand, whatever the networks say."""

import cv2
import numpy as np
import pytest

from dicetray_vision.reading.finder import Detection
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


def marked(cover, picture, by_the_networks):
    found = STILL.copy()
    found[PATCH] = by_the_networks
    cover.update(picture, lambda *_: found, [])
    return round(cover.mask[PATCH].mean())


def test_a_shadow_on_a_table_of_the_colour_of_skin_is_no_hand(table):
    shadow = 1 - 0.45 * cv2.blur(with_hand(np.zeros(table.shape), 1), (9, 9))
    assert marked(Cover(table, 1, 0), (table * shadow).astype(np.uint8), True) == 0


def test_a_hand_that_the_networks_lose_stays_until_the_table_shows(table):
    cover = Cover(table, 1, 0)
    views = [(with_hand(table), False), (with_hand(table), True), (with_hand(table), False), (table, False)]
    assert [marked(cover, *view) for view in views] == [0, 1, 1, 0]


def test_a_hand_that_lay_still_for_long_leaves_no_mark_when_it_goes(table):
    cover, sleeve = Cover(table, 1, 0), with_hand(table, (200, 90, 60))
    assert marked(cover, sleeve, False) == 1
    cover.age(sleeve, STILL, FURNITURE + 1)
    assert [marked(cover, picture, False) for picture in (sleeve, table)] == [0, 0]


@pytest.mark.parametrize(("rows", "is_a_hand"), [(13, False), (42, True)])
def test_a_die_with_its_shadow_is_no_hand_though_the_networks_say_so(table, rows, is_a_hand):
    cover, picture, found = Cover(table, 1, 0), table.copy(), STILL.copy()
    picture[30 : 30 + rows, 50:60], found[30 : 30 + rows, 50:60] = (30, 40, 50), True
    cover.update(picture, lambda *_: found, [Detection(55, 33, 6, 0.8)])
    assert cover.mask.any() == is_a_hand
