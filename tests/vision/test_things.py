"""Finding things in a watched picture, and knowing them again."""

from dataclasses import replace

import numpy as np
import pytest

from dicetray_vision import Reader
from dicetray_vision.reader import scanner_of
from dicetray_vision.reading.finder import Detection, Finding
from dicetray_vision.throws.activity import thumbnail
from dicetray_vision.throws.missed import MOST_PLACES, missed_dice
from dicetray_vision.throws.observation import Observation
from dicetray_vision.throws.past import Past
from dicetray_vision.throws.things import Things


@pytest.fixture
def scanner():
    return scanner_of(Reader())


@pytest.fixture(scope="module")
def picture(throw):
    return throw("pips", 1)[0]


def still(picture, t):
    small = thumbnail(picture)
    return Observation(t, (), small.shape[:2], small.shape[1] / picture.shape[1], b"", b"")


def test_a_die_that_is_found_again_off_centre_is_still_the_same_thing(scanner, picture):
    things, past = Things(), Past(picture, thumbnail(picture), 0)
    things.add(picture, scanner.search(picture).first()[:1], 0)
    things.read([picture], scanner, still(picture, 1), past)
    (die,) = things.showing
    assert things.add(picture, [replace(die.at, x=die.at.x - 0.52 * die.at.size, score=0.99)], 2)
    things.read([picture], scanner, still(picture, 3), past)
    assert [(each.key, each.die.face) for each in things.showing] == [(die.key, die.die.face)]


def test_a_clear_die_is_not_crowded_out_by_places_that_have_changed_more(scanner, picture, monkeypatch):
    die, seen = scanner.search(picture).first()[0], still(picture, 1)
    specks = [Detection(10, 10 + number, die.size, 0.1) for number in range(MOST_PLACES)]
    monkeypatch.setattr(scanner, "find", lambda *_: Finding([*specks, die], 1))
    news = np.full(seen.shape, 8.0)
    news[:, :6] = 200
    (found,) = missed_dice(picture, scanner, seen, news, [], die.size)
    assert found.detection.apart(die) < 0.2


def test_a_die_that_matches_its_template_but_shows_another_face_is_a_new_thing(scanner, picture, monkeypatch):
    things, past = Things(), Past(picture, thumbnail(picture), 0)
    things.add(picture, scanner.search(picture).first()[:1], 0)
    things.read([picture], scanner, still(picture, 1), past)
    (die,), as_read = things.showing, scanner.die
    things.add_missed(picture, scanner.look_at([picture], [die.at])[0], 2)
    monkeypatch.setattr(scanner, "die", lambda *given, **more: replace(as_read(*given, **more), face="1"))
    for t in (2, 3):
        things.read([picture], scanner, still(picture, t), past)
    assert [(each.key == die.key, each.die.face) for each in things.showing] == [(False, "1")]
