import cv2
import numpy as np
import pytest

from dicetray_vision import Die
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.known import Known
from dicetray_vision.throws.observation import Look, Observation
from dicetray_vision.throws.templates import Template


def test_a_thing_that_is_hard_to_see_is_lost_once_and_not_again_and_again():
    rng = np.random.default_rng(0)
    clear, other = (np.kron(rng.uniform(0, 255, (20, 20, 3)), np.ones((5, 5, 1))) for _ in range(2))
    template, found = Template(clear.astype(np.uint8), Detection(50, 50, 30, 0.8)), []
    for noise in (0.4, 0, 0.4, 1):
        template.follow((clear * (1 - noise) + other * noise).astype(np.uint8))
        found.append(template.matches)
    assert found == [False, True, True, False]


def test_a_thing_that_has_slid_far_since_it_was_read_is_read_again():
    frame = np.kron(np.random.default_rng(0).uniform(0, 255, (20, 20, 3)), np.ones((5, 5, 1))).astype(
        np.uint8
    )
    look = Look(Die("3", 1, (0, 0, 37, 37)), 9, -9)
    known, due = Known(Template(frame, Detection(35, 50, 30, 0.8)), 0, 0, read=1, look=look, hand=4), []
    for right in range(0, 24, 4):
        known.template.follow(np.roll(frame, right, 1))
        due.append(known.is_due(Observation(2, (), (1, 1), 1, b"\0", b"\0")))
    assert due == [False] * 4 + [True] * 2


def drawn_die(pips, pip_level=0, right=0.0):
    large = np.full((800, 800, 3), 60, np.uint8)
    middle = round(400 + 8 * right)
    cv2.rectangle(large, (middle - 160, 240), (middle + 160, 560), (240,) * 3, -1)
    for x, y in pips:
        cv2.circle(large, (middle + 90 * x, 400 + 90 * y), 32, (pip_level,) * 3, -1)
    return cv2.resize(large, (100, 100), interpolation=cv2.INTER_AREA)


THREE = [(-1, -1), (0, 0), (1, 1)]
FIVE = [*THREE, (-1, 1), (1, -1)]


@pytest.mark.parametrize("right", [0, 0.75, 1, 1.5, 3.25])
def test_a_die_is_followed_to_a_fraction_of_a_pixel_as_the_camera_sways(right):
    template = Template(drawn_die(FIVE), Detection(50, 50, 40, 0.8))
    template.follow(drawn_die(FIVE, right=right))
    assert (template.at.x, template.at.y) == pytest.approx((50 + right, 50), abs=0.3)
    assert template.likeness > 0.98


@pytest.mark.parametrize(("pips", "is_due"), [(FIVE, False), (THREE, True)])
def test_a_die_with_faint_pips_that_turns_over_after_an_early_reading_is_read_again(pips, is_due):
    template = Template(drawn_die(FIVE, 90), Detection(50, 50, 40, 0.8))
    known = Known(template, 0, 0, read=0.06, look=Look(Die("5", 1, (0, 0, 37, 37)), 9, -9), hand=4)
    template.follow(drawn_die(pips, 90))
    assert template.matches
    assert known.is_due(Observation(0.12, (), (1, 1), 1, b"\0", b"\0")) is is_due
