import itertools
import math
from collections import Counter

import cv2
import numpy as np
import pytest

from dicetray_firmware.devices.virtual import VirtualTray, scene
from dicetray_firmware.devices.virtual.motion import plan_throw
from dicetray_firmware.devices.virtual.tray import pick_faces
from dicetray_vision import Reader, Rest, Watcher

RATES = {
    "pips": dict.fromkeys("123456", 1 / 6),
    "moguls": {"green": 1 / 3, "blue": 1 / 3, "black": 1 / 6, "double": 1 / 6},
    "astragali": {"flat": 0.4, "concave": 0.4, "convex": 0.1, "sinuous": 0.1},
}


def bodies(frame):
    """The boxes (x, y, width, height) of pale things, from left to right."""
    mask = (frame.min(axis=2) > 110).astype(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask)
    return sorted(tuple(box[:4]) for box in stats[1:].tolist() if box[4] > 500)


@pytest.mark.parametrize(
    ("kind", "chances", "rates"),
    [(kind, None, rates) for kind, rates in RATES.items()]
    + [("astragali", {"flat": 70, "convex": 30}, {"flat": 0.7, "convex": 0.3})],
)
def test_every_face_comes_up_at_its_stated_rate(kind, chances, rates):
    dice = 60_000
    counts = Counter(pick_faces(np.random.default_rng(1), kind, dice, chances))
    assert counts.keys() == rates.keys()
    for face, rate in rates.items():
        assert counts[face] / dice == pytest.approx(rate, abs=3.5 * math.sqrt(rate * (1 - rate) / dice))


@pytest.mark.parametrize(("count", "size"), [(12, 28), (6, 39)])
def test_dice_come_from_outside_and_rest_apart_on_the_floor(count, size):
    for seed in range(10):
        paths = plan_throw(np.random.default_rng(seed), 0, count, size, [])
        for path in paths:
            assert abs(path.pose(path.thrown).x) > scene.WIDTH / 2 / scene.SCALE + size / 2
            assert abs(path.rest.x) + size / 2 < scene.FLOOR[0]
            assert abs(path.rest.y) + size / 2 < scene.FLOOR[1]
            assert path.pose(path.stops - 1e-6).roll == pytest.approx(0, abs=1e-3)
        for one, other in itertools.combinations(paths, 2):
            assert math.dist((one.rest.x, one.rest.y), (other.rest.x, other.rest.y)) >= size


def test_rethrown_dice_leave_the_tray_rests_and_kept_dice_stay_put():
    now = 0.0
    tray = VirtualTray(1, lambda: now)
    assert bodies(tray.frame_at(0)) == []
    tray.throw("pips", 5)
    now = 5.0
    first = bodies(tray.frame_at(now))
    assert len(first) == 5
    assert min(min(box[2:]) for box in first) >= 46

    tray.throw("pips", 3, keep=(0, 3))
    assert bodies(tray.frame_at(5.2)) != first
    assert bodies(tray.frame_at(5.4)) == [first[0], first[3]]
    assert tray.frame_at(5.4) is tray.frame_at(5.9)
    second = bodies(tray.frame_at(tray.still_from))
    assert (len(second), set(first) & set(second)) == (5, {first[0], first[3]})

    tray.clear()
    assert bodies(tray.frame_at(tray.still_from)) == []


def test_a_throw_made_while_dice_roll_waits_until_they_have_rested():
    tray = VirtualTray(2, lambda: 0.0)
    tray.throw("moguls", 3)
    rested = tray.still_from
    tray.throw("moguls", 2)
    assert len(bodies(tray.frame_at(rested))) == 3
    assert tray.frame_at(rested) is tray.frame_at(rested + 0.5)
    assert len(bodies(tray.frame_at(tray.still_from))) == 2


def test_a_seed_repeats_a_throw():
    def thrown(seed):
        tray = VirtualTray(seed, lambda: 0.0)
        tray.throw("astragali", 4)
        return tray.frame_at(9).tobytes()

    assert thrown(4) == thrown(4) != thrown(5)


def test_it_is_a_camera_that_ends_when_closed():
    with VirtualTray() as tray:
        frames = tray.frames()
        assert next(frames)[1].shape == (648, 1152, 3)
    assert list(frames) == []


def test_an_impossible_throw_is_refused():
    with pytest.raises(ValueError, match="green"):
        VirtualTray().throw("pips", 1, faces=["green"])


@pytest.mark.parametrize("kind", RATES)
def test_the_real_model_sees_every_face_thrown_and_then_a_rethrow(kind):
    now, faces = 0.0, tuple(RATES[kind])
    tray, watcher, landed = VirtualTray(6, lambda: now), Watcher(Reader(kind)), []
    for thrown, keep in ((faces, ()), (faces[:2], (1,))):
        tray.throw(kind, len(thrown), keep=keep, faces=thrown)
        while now < tray.still_from + 1.2:
            rests = [sight for sight in watcher.see(tray.frame_at(now), now) if isinstance(sight, Rest)]
            landed += [tuple(die.face for die in rest.landed) for rest in rests if rest.landed]
            now += 1 / 15
    assert landed == [faces, faces[:2]]
