"""Frames of a simulated table, through the real models."""

import json
import math

import numpy as np
import pytest

from dicetray_training.simulation.evenings import evening
from dicetray_training.simulation.places import Props
from dicetray_training.simulation.stage import Stage
from dicetray_vision import Reader, Rest, Rolling, Watcher, video_frames
from dicetray_vision.reader import scanner_of
from dicetray_vision.reading.hand_finder import HandFinder


class Watched:
    def __init__(self, seed=0):
        self.watcher, self.sights, self.frames = Watcher(Reader()), [], []
        self.stage = Stage(np.random.default_rng([8, seed]), Props(), "pips", 5, self.see)

    def see(self, t, frame):
        self.frames.append((t, frame))
        self.sights += self.watcher.see(frame, t)

    def throw(self, numbers, wait=0.6):
        self.stage.wait(0.3)
        self.stage.launch(numbers)
        self.stage.settle()
        self.stage.wait(wait)
        return sorted(self.stage.face(number) for number in numbers)

    @property
    def rests(self):
        return [sight for sight in self.sights if isinstance(sight, Rest)]

    @property
    def throws(self):
        return [sorted(die.face for die in rest.landed) for rest in self.rests if rest.landed]


@pytest.fixture
def tray():
    return Watched()


def test_a_throw_is_announced_and_then_read_once_and_soon(tray):
    faces = tray.throw([0, 1, 2, 3, 4])
    assert tray.throws == [faces]
    assert isinstance(tray.sights[0], Rolling)
    assert tray.rests[-1].t <= tray.stage.stopped + 0.3


def test_fidgeting_is_no_throw_and_dice_keep_their_ids(tray):
    faces, stage = tray.throw([0, 1, 2]), tray.stage
    ids = {die.id for die in tray.rests[-1].landed}
    for fidget in (
        stage.pass_shadow,
        stage.bump,
        stage.switch_lamp,
        stage.rest_hand,
        lambda: stage.slide_aside(0),
    ):
        fidget()
        stage.withdraw()
        stage.wait(0.5)
    assert tray.throws == [faces]
    assert {die.id for die in tray.rests[-1].dice} == ids


def test_dice_on_an_open_palm_do_not_count(tray):
    tray.stage.wait(0.3)
    tray.stage.rest_hand(holding=[0, 1, 2])
    tray.stage.wait(0.5)
    assert tray.throws == []


@pytest.mark.parametrize("hand_is_filmed", [True, False])
def test_lifted_dice_are_no_throw_and_only_new_ones_land(tray, hand_is_filmed):
    first, stage = tray.throw([0, 1, 2, 3]), tray.stage
    stage.dark_until = 0 if hand_is_filmed else math.inf
    stage.lift([0, 1])
    stage.withdraw()
    stage.dark_until = 0
    second = tray.throw([0, 1])
    assert tray.throws == [first, second]
    assert sum(len(rest.lifted) for rest in tray.rests) == len(tray.rests[-1].lying) == 2


def test_dice_scooped_up_at_once_still_count(tray):
    faces = tray.throw([0, 1, 2], wait=0)
    tray.stage.lift([0, 1, 2], hurried=True)
    tray.stage.withdraw()
    tray.stage.wait(0.5)
    assert tray.throws == [faces]


def test_a_picture_that_freezes_as_the_dice_leave_the_hand_is_no_rest(tray):
    faces = tray.throw([0, 1, 2])
    thrown = next(sight.t for sight in tray.sights if isinstance(sight, Rolling))
    frozen = next(number for number, (t, _) in enumerate(tray.frames) if t == thrown) - 1
    for at in (frozen, frozen + 1):
        again = Watched()
        for number, (t, frame) in enumerate(tray.frames):
            for pause in (0, 0.1, 0.2, 0.3) if number == at else (0.3 * (number > at),):
                again.see(t + pause, frame)
        assert again.throws == [faces]


def test_after_a_break_the_dice_lying_there_are_no_throw(tray):
    tray.stage.wait(0.5)
    tray.stage.dark_until = math.inf
    tray.throw([0, 1])
    tray.stage.dark_until = 0
    tray.watcher.forget()
    tray.stage.wait(0.6)
    assert tray.throws == []
    assert len(tray.rests[-1].lying) == 2


def test_dice_that_land_outside_the_trays_outline_are_no_throw(tray):
    faces = tray.throw([0])
    tray.watcher.reader = Reader(area=[(0, 0), (0.05, 0), (0, 0.05)])
    tray.throw([1, 2])
    assert tray.throws == [faces]


def test_the_very_same_throw_twice_is_two_throws(tray):
    faces = tray.throw([0, 1, 2])
    for t, frame in list(tray.frames):
        tray.see(tray.stage.t + t, frame)
    assert tray.throws == [faces, faces]


@pytest.mark.parametrize("dark_frames", [0, 10])
def test_dice_lying_there_at_start_up_are_no_throw(tray, dark_frames):
    tray.stage.dark_until = math.inf
    tray.throw([0, 1])
    tray.stage.dark_until = 0
    for number in range(dark_frames):
        tray.see(number / 10, np.zeros((432, 768, 3), np.uint8))
    tray.stage.wait(0.6)
    assert tray.throws == []
    assert len(tray.rests[-1].lying) == 2


def test_dice_from_under_a_cup_are_a_throw_each_time(tray):
    stage, thrown = tray.stage, []
    for _ in range(2):
        stage.wait(0.3)
        assert stage.throw_from_a_cup([0, 1, 2, 3])
        stage.wait(0.6)
        thrown.append(sorted(map(stage.face, range(4))))
        stage.lift(range(4))
        stage.withdraw()
    assert tray.throws == thrown


@pytest.mark.parametrize(
    "name", ["clips/red-1", "clips/red-2", "clips/dim-webcam", "handheld/wood", "handheld/quilt"]
)
def test_real_clips_give_each_throw_once_and_soon(shared, name):
    video = shared / f"{name}.mp4"
    labels = map(json.loads, video.with_name("labels.jsonl").read_text().splitlines())
    throws = next(label["throws"] for label in labels if label["video"] == video.name)
    watcher = Watcher(Reader())
    sights = [sight for t, frame in video_frames(video) for sight in watcher.see(frame, t)]
    rests = [sight for sight in sights if isinstance(sight, Rest) and sight.landed]
    assert [sorted(die.face for die in rest.dice) for rest in rests] == [throw["faces"] for throw in throws]
    assert all(die.sure and not die.cocked for rest in rests for die in rest.landed)
    assert all(rest.t <= throw["rest_s"] + 0.3 for rest, throw in zip(rests, throws, strict=True))


def test_dice_are_found_on_top_of_something_large_that_is_no_die(shared):
    game = evening(shared, 6, 40, mischief=2.5)
    game.play(1)
    assert game.tray.throws == game.thrown == [("Ann", 6)]


@pytest.mark.parametrize(("number", "throws"), [(107, 3), (164, 1), (334, 3)])
def test_a_die_on_a_playing_card_is_found_because_the_view_has_changed_there(shared, number, throws):
    game = evening(shared, 758102224, number)
    game.play(throws)
    assert game.tray.throws == game.thrown


@pytest.mark.parametrize(("number", "throws"), [(11, 2), (214, 2), (238, 2), (286, 3)])
def test_one_die_on_a_palm_is_no_throw_on_a_cluttered_or_shaded_table(shared, number, throws):
    game = evening(shared, 413270254, number)
    game.play(throws)
    assert game.tally.counts["habit: dice on an open palm"]
    assert game.tray.throws == game.thrown


def test_a_die_that_a_slow_camera_shows_at_rest_only_once_is_not_lost(shared):
    game = evening(shared, 758102224, 204)
    game.play(5)
    assert game.tray.throws == game.thrown


@pytest.mark.parametrize(
    ("number", "throws"),
    [
        pytest.param(216, 6, id="a thrown die stops first and passes for a struck one"),
        pytest.param(84, 5, id="a hand takes a die between two slow frames"),
        pytest.param(44, 9, id="a cup shows a face that cannot be kept twice"),
    ],
)
def test_a_thrown_die_is_not_taken_for_a_moved_one(shared, number, throws):
    game = evening(shared, 610411749, number)
    game.play(throws)
    assert (game.tally.throws, game.tally.silent_faults) == (throws, 0)


@pytest.mark.parametrize(("number", "is_cocked"), [(17, False), (42, False), (201, True)])
def test_the_first_flat_dice_of_a_game_already_show_which_are_cocked(shared, number, is_cocked):
    game = evening(shared, 610411749, number)
    game.play(3)
    assert bool(game.tally.counts["throws with a cocked die"]) is is_cocked
    assert bool(game.tally.counts["asked: cocked"]) is is_cocked


@pytest.mark.parametrize(
    ("seed", "number", "throws"),
    [
        pytest.param(610411749, 177, 3, id="it is scooped up soon after a search that it rolled through"),
        pytest.param(88120457, 224, 2, id="likewise on a slow camera"),
    ],
)
def test_a_die_that_the_finder_misses_on_a_busy_table_is_found(shared, seed, number, throws):
    game = evening(shared, seed, number)
    game.play(throws)
    assert (game.tally.throws, game.tally.silent_faults) == (throws, 0)


def test_a_die_that_pauses_at_the_fingertips_is_no_throw(shared):
    game = evening(shared, 88120457, 14)
    game.play(2)
    assert (game.tally.throws, game.tally.silent_faults) == (2, 0)


def test_a_palm_with_dice_on_it_is_found_alike_either_way_up(tray):
    tray.stage.wait(0.1)
    tray.stage.rest_hand(holding=[0, 1, 2])
    pair = [tray.frames[number][1][:384, :512] for number in (len(tray.frames) // 2, 0)]
    upright, turned = (HandFinder().find(*(each[::way, ::way] for each in pair)) for way in (1, -1))
    assert upright.mean() > 0.05
    assert np.array_equal(upright, turned[::-1, ::-1])


def test_a_card_that_lay_there_all_along_does_not_set_the_size_of_the_dice(shared):
    game = evening(shared, 610411749, 106)
    game.play(1)
    assert game.tray.watcher._observer._things.die_size < 60


def test_a_picture_that_comes_again_after_a_break_does_not_hide_the_break(tray):
    tray.throw([0, 1])
    (t, frame), observer = tray.frames[-1], tray.watcher._observer
    scanner = scanner_of(tray.watcher.reader)
    observer.see(frame, t + 2, scanner)
    assert observer.see(frame[::-1].copy(), t + 2.05, scanner)[-1].gap == pytest.approx(2.05)
