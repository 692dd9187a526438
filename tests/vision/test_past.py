"""What the earlier views of a table say of a thing."""

import numpy as np
import pytest

from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.activity import thumbnail
from dicetray_vision.throws.past import Past
from dicetray_vision.throws.templates import Template

AT = Detection(400, 200, 32, 0.8)


def table(thing=None, shift=0):
    picture = np.full((432, 768, 3), (60, 110, 70), np.uint8)
    if thing is not None:
        pattern = np.random.default_rng(thing).integers(0, 255, (4, 4, 3))
        picture[184:216, 384 + shift : 416 + shift] = np.kron(pattern, np.ones((8, 8, 1)))
    return picture


def past_of(*views):
    """They are three seconds apart, and the last is the present frame."""
    past = Past(views[0], thumbnail(views[0]), 0)
    for number, view in enumerate(views[1:], 1):
        past.small = thumbnail(view)
        if view is not views[-1]:
            past.age(view, 3 * number - 1, 3 * number)
    return past


def compared(*views):
    return past_of(*views).compare(Template(views[-1], AT), 100)


def test_a_thing_has_been_there_since_the_first_of_the_unbroken_views_that_show_it():
    assert compared(table(1), table(1, shift=7), table(1)).since == 0
    assert compared(table(), table(1), table(1)).since == 3
    assert compared(table(1), table(2), table(1)).since == 100


def test_a_thing_that_was_hidden_for_a_while_is_still_familiar():
    assert compared(table(1), table(2), table(1)).familiar > 0.9
    assert compared(table(), table(2), table(1)).familiar < 0.6


def test_a_camera_that_fills_one_array_again_does_not_change_the_past():
    frame = table()[:300, :500].copy()
    past = Past(frame, thumbnail(frame), 0)
    frame[:] = table(1)[:300, :500]
    assert past.compare(Template(frame, AT), 100).since == 100


@pytest.mark.parametrize(
    ("gains", "is_changed"), [(0.6, False), (1.7, False), ((2, 1.3, 3), True), (0.1, True)]
)
def test_the_ground_is_changed_by_a_palm_or_a_black_glove_but_not_by_a_shadow(gains, is_changed):
    now = table(1)
    now[130:270, 330:470] = (now[130:270, 330:470] * np.array(gains)).clip(0, 255)
    assert (compared(table(), now).ground > 0.3) == is_changed


def test_a_new_thing_is_far_more_news_than_one_that_has_only_swayed():
    new, swayed = (past_of(before, table(1)).news(100).sum() for before in (table(), table(1, shift=5)))
    assert new > 3 * swayed


def test_the_view_of_the_very_frame_in_which_a_thing_is_found_does_not_make_it_familiar():
    past, template = past_of(table(), table(1), table(1)), Template(table(1), AT)
    assert past.compare(template, 3).familiar < 0.6 < 0.9 < past.compare(template, 3.1).familiar
