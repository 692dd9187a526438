import numpy as np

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
