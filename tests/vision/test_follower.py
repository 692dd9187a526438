"""Observations to throws, with no pixels: the tracker, the ledger, the fitted costs and the state machine."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from dicetray_vision import NO_DIE, Die, Rest, Rolling
from dicetray_vision.reading.finder import Detection
from dicetray_vision.throws.costs import fitted_costs
from dicetray_vision.throws.evidence import THROWN
from dicetray_vision.throws.expectation import Expectation
from dicetray_vision.throws.follower import Follower, State
from dicetray_vision.throws.observation import Look, Observation, Thing, near, packed

EDGE, SCALE, SHAPE = 30, 1 / 6, (72, 128)


class Script:
    """Dice go by name. Places are in die edges."""

    def __init__(self, costs=fitted_costs):
        self.t, self.things, self.hand, self.expected, self.sights = 0.0, {}, None, (), []
        self.keepable = None
        self._keys, self._moving = count(), np.zeros(SHAPE, bool)
        self._covered = self._moving.copy()
        first = replace(self._observation(), is_first=True)
        self.follower = Follower(first, bones=False, costs=costs)
        self.follower.see(first, Expectation())

    def _observation(self, gap=1 / 30):
        covered = np.zeros(SHAPE, bool)
        if self.hand:
            x, y = (int(side * EDGE * SCALE) for side in self.hand)
            covered[y - 10 :, x - 12 : x + 12] = True
        things, self._moving, self._covered = (
            tuple(self.things.values()),
            self._moving | (covered ^ self._covered),
            covered,
        )
        return Observation(self.t, things, SHAPE, SCALE, packed(covered), packed(self._moving), gap=gap)

    def wait(self, seconds, gap=1 / 30):
        for _ in range(max(1, round(seconds / gap))):
            self.t += gap
            self.sights += self.follower.see(
                self._observation(gap), Expectation(frozenset(self.expected), self.keepable)
            )
            self._moving[:] = False

    def put(self, name, x, y, face=None, sure=True):
        """With no face, it is on the move and has not been read."""
        at = Detection(x * EDGE, y * EDGE, EDGE, 0.8)
        look = face and Look(Die(face, 0.99, (0, 0, 37, 37), sure, guesses=(face, "1", NO_DIE)), 8, -8)
        old = self.things.get(name)
        key = old.key if face and old and old.at == at else next(self._keys)
        self.things[name] = Thing(key, at, look=look)
        self._moving[near(at, 1, SCALE)] |= not old or old.key != key

    def roll(self, **faces):
        for y in (13, 11, 9.2, 7.8, 6.8, 6.2, 6):
            for name in faces:
                self.put(name, column(name), y)
            self.wait(0)
        self.wait(0)
        for name, face in faces.items():
            self.put(name, column(name), 6, face.rstrip("?"), sure="?" not in face)

    def lift(self, *names):
        for name in names:
            self.hand = column(name), 6
            del self.things[name]
            self.wait(0.2)
        self.hand = None
        self.wait(0.5)

    @property
    def rests(self):
        return [each for each in self.sights if isinstance(each, Rest)]

    @property
    def throws(self):
        faces = (["?" * (not die.sure) + die.face for die in rest.landed] for rest in self.rests)
        return ["".join(each) for each in faces if each]


def column(name):
    return 4 + 6 * "abcd".index(name)


@pytest.fixture
def script():
    script = Script()
    script.wait(0.3)
    script.roll(a="3", b="5")
    script.wait(0.5)
    return script


def test_dice_roll_settle_and_rest():
    script, states = Script(), []
    script.roll(a="3", b="5")
    stopped = script.t - 1 / 30
    for _ in range(8):
        script.wait(0)
        states.append(script.follower.state)
    assert [type(each) for each in script.sights] == [Rolling, Rest]
    assert script.throws == ["35"]
    assert script.rests[0].t - stopped < 0.15
    assert (states[0], states[-1]) == (State.SETTLING, State.AT_REST)


def test_the_same_faces_in_the_same_places_are_another_throw(script):
    script.lift("a", "b")
    script.roll(a="3", b="5")
    script.wait(0.5)
    assert script.throws == ["35", "35"]


def test_a_kept_die_lies_on_under_its_id_and_a_lifted_one_is_reported(script):
    three, five = script.rests[-1].landed
    script.lift("a")
    script.roll(c="5")
    script.wait(0.5)
    assert script.throws == ["35", "5"]
    assert [die.id for rest in script.rests for die in rest.lifted] == [three.id]
    assert [die.id for die in script.rests[-1].lying] == [five.id]


def test_a_die_under_a_resting_hand_is_hidden_and_not_lifted(script):
    hidden, script.hand = script.things.pop("a"), (column("a"), 6)
    script.wait(3)
    script.things["a"], script.hand = hidden, None
    script.wait(1)
    assert len(script.rests) == 1


def test_a_die_that_a_hand_carries_aside_is_the_same_die(script):
    three = script.rests[-1].landed[0]
    del script.things["a"]
    for y in (6, 5, 4, 3, 2):
        script.hand = column("a"), y
        script.wait(0.1)
    script.hand = column("a"), 4.8
    script.put("a", column("a"), 2)
    script.wait(0.07)
    script.hand = None
    script.put("a", column("a"), 2, "3")
    script.wait(1)
    assert script.throws == ["35"]
    assert script.rests[-1].lying[0].id == three.id


def test_an_unexpected_count_waits_for_a_straggler():
    script = Script()
    script.expected = {3}
    script.roll(a="3", b="5")
    script.wait(0.7)
    script.roll(c="2")
    script.wait(0.3)
    assert script.throws == ["352"]


def test_an_unsure_die_under_a_finger_is_reported_as_covered_and_then_as_clear():
    script = Script()
    script.roll(a="3", b="5?")
    script.hand = column("b"), 8.3
    script.wait(0.8)
    assert script.throws == []
    script.wait(0.4)
    asked = script.rests[-1].landed[1]
    script.hand = None
    script.put("b", column("b"), 6, "6")
    script.wait(0.3)
    clear = script.rests[-1].lying[1]
    assert (asked.sure, asked.covered) == (False, True)
    assert (clear.id, clear.face, clear.sure, clear.covered) == (asked.id, "6", True, False)


def test_a_close_call_is_asked_about_and_a_clear_face_does_not_withdraw_it():
    def even(change):
        costs = np.full((len(change.new), 2 + len(change.missing)), 0.9)
        costs[:, THROWN] = 0.5
        return costs

    script = Script(even)
    script.roll(a="3")
    script.wait(2)
    script.roll(c="4")
    script.wait(1)
    (asked,) = script.rests[0].landed
    assert (asked.sure, asked.guesses[:2], asked.may_be_old) == (False, ("3", NO_DIE), True)
    assert not script.rests[-1].lying[0].sure


def test_a_throw_made_while_no_frames_came_is_whole_though_it_shares_a_face_with_the_last(script):
    script.expected = {2}
    script.things.clear()
    for face in (None, "5"):
        script.put("c", 14, 3, face)
        script.put("d", 20, 9, face and "1")
        script.wait(0, gap=1 / 30 if face else 3)
    script.wait(1)
    assert script.throws == ["35", "51"]


@pytest.mark.parametrize("gap", [0.2, 0.35, 0.5])
def test_a_kept_die_that_is_struck_between_two_frames_of_a_slow_camera_was_not_thrown(script, gap):
    script.lift("b")
    script.expected = {1, 2}
    for is_read in (False, True):
        script.put("a", column("a") + 1, 4, (is_read and "3") or None)
        script.put("c", column("a") + 2, 7, (is_read and "6") or None)
        script.wait(0, gap=gap)
    script.wait(1.5, gap=gap)
    assert script.throws == ["35", "6"]


def test_dice_that_are_all_shaken_up_with_no_hand_are_another_throw(script):
    for y in (6.8, 7.8, 9, 10, 10.8, 11.2):
        for name in "ab":
            script.put(name, column(name), y)
        script.wait(0)
    script.put("a", column("a"), 11.2, "3")
    script.put("b", column("b"), 11.2, "1")
    script.wait(0.5)
    assert script.throws == ["35", "31"]


def test_a_die_is_not_lost_for_good_behind_a_hand_that_stays(script):
    script.lift("a", "b")
    script.expected = {2}
    script.roll(a="4")
    script.wait(0.4)
    script.hand = column("a"), 6
    del script.things["a"]
    script.wait(2.5)
    script.roll(c="1", d="2")
    script.wait(0.5)
    assert script.throws == ["35", "4", "12"]


def test_a_die_that_was_taken_for_none_counts_once_it_reads_as_one():
    script = Script()
    script.roll(a="3")
    die = script.things["a"]
    script.things["a"] = replace(die, look=replace(die.look, is_die=-3.9, die=replace(die.die, sure=False)))
    script.wait(0.2)
    script.things["a"] = die
    script.wait(0.7)
    assert script.throws == ["3"]


def test_dice_that_are_scooped_up_one_by_one_by_an_unseen_hand_are_one_whole_throw():
    script = Script()
    script.expected = {3}
    script.roll(a="3", b="5", c="2?")
    script.wait(0.2)
    for name in "cab":
        del script.things[name]
        script.wait(0.12)
    script.wait(1)
    assert (script.throws, script.rests[0].glimpsed) == (["35?2"], True)


def test_a_close_call_is_asked_about_though_a_hand_stays_on_the_rim():
    script = Script(lambda change: -np.log(np.tile([0.4, 0.6], (len(change.new), 1))))
    script.hand = 22, 11
    script.roll(a="3")
    script.wait(2.3)
    assert script.throws == ["?3"]


def plainly_thrown(change):
    costs = np.full((len(change.new), 2 + len(change.missing)), 9.0)
    costs[:, THROWN] = 0
    return costs


def scoop(script, name):
    script.hand = column(name), 6
    script.things.clear()
    script.wait(0.4, gap=0.2)
    script.hand = None
    script.wait(1, gap=0.2)


@pytest.mark.parametrize(("expected", "throws"), [({1}, ["3"]), ({4}, [])])
def test_a_die_that_is_read_only_as_the_hands_shadow_comes_counts_if_it_is_the_whole_throw(expected, throws):
    script = Script(plainly_thrown)
    script.expected = expected
    script.put("a", column("a"), 6)
    script.wait(0, gap=0.2)
    script.put("a", column("a"), 6, "3")
    script.put("shadow", column("c"), 10)
    script.wait(0, gap=0.2)
    scoop(script, "a")
    script.wait(2)
    assert script.throws == throws


def test_a_plain_throw_counts_though_it_was_not_seen_to_roll_and_is_scooped_up_at_once():
    script = Script(plainly_thrown)
    script.expected = {1}
    script.put("a", column("a"), 6)
    script.wait(0.07)
    script.put("a", column("a"), 6, "3")
    script.wait(0)
    scoop(script, "a")
    assert script.throws == ["3"]


def test_a_thing_that_no_longer_reads_as_a_die_does_not_swallow_a_thrown_one():
    script = Script()
    script.roll(a="2?")
    script.wait(1)
    phantom = script.things["a"]
    script.things["a"] = replace(phantom, look=replace(phantom.look, is_die=-0.5))
    script.wait(0)
    del script.things["a"]
    script.roll(b="2", c="5", d="6")
    script.wait(1.5)
    assert [die.face for die in script.rests[-1].landed] == ["2", "5", "6"]


@pytest.mark.parametrize(("since", "throws"), [(0.1, ["35"]), (np.inf, ["35", "2"])])
def test_a_die_that_an_earlier_view_shows_is_in_no_later_throw(script, since, throws):
    script.follower._costs = plainly_thrown
    script.wait(2)
    script.put("c", column("c"), 6, "2")
    script.things["c"] = replace(script.things["c"], since=since)
    script.wait(1.5)
    assert script.throws == throws
    assert len(script.rests[-1].dice) == 3


def test_a_whole_throw_that_was_never_seen_to_lie_still_is_asked_about_once_it_has_gone():
    script = Script(plainly_thrown)
    script.expected = {1}
    script.put("a", column("a"), 6)
    script.wait(0, gap=0.2)
    look = Look(Die("3", 0.99, (0, 0, 37, 37)), 8, -8)
    script.follower.see(
        script._observation().again({script.things["a"].key: look}), Expectation(frozenset({1}))
    )
    scoop(script, "a")
    assert (script.throws, script.rests[0].glimpsed) == (["?3"], True)


def test_a_die_that_is_struck_out_of_sight_for_a_moment_is_not_reported_as_lifted(script):
    script.follower._costs = lambda change: np.array([[9.0, 9.0, 0.0]])
    del script.things["a"]
    for _ in range(12):
        script._moving[20, 20:24] = True
        script.wait(0)
    script.put("a", column("a") + 1, 4)
    script.wait(0.07)
    script.put("a", column("a") + 1, 4, "3")
    script.wait(1)
    assert (script.throws, [rest.lifted for rest in script.rests if rest.lifted]) == (["35"], [])


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_throw_may_be_short_if_more_dice_rolled_than_lie(is_hidden):
    script = Script()
    script.roll(a="3", b="5", c="6")
    if is_hidden:
        del script.things["c"]
    script.wait(1)
    assert [(len(rest.landed), rest.may_be_short) for rest in script.rests] == [(3 - is_hidden, is_hidden)]


def test_a_kept_die_is_struck_before_the_hand_that_took_the_other_has_left(script):
    script.expected, script.hand = {1, 2}, (column("b"), 6)
    del script.things["b"]
    script.wait(0.2)
    script.hand = column("c"), 11
    script.wait(0.1)
    for step, y in enumerate((9.5, 8.3, 7.2, 7, 7)):
        script.put("c", column("a") + 0.5, y)
        if step > 1:
            script.put("a", column("a"), (5, 4, 3.2)[step - 2])
        script.wait(0)
    script.put("a", column("a"), 3.2, "3")
    script.put("c", column("a") + 0.5, 7, "6")
    script.hand = None
    script.wait(1.5)
    assert (script.throws, script.rests[-1].may_be_short) == (["35", "6"], False)


@pytest.mark.parametrize(("cocked", "throws"), [(False, ["3"]), (True, [])])
def test_a_picture_that_freezes_with_a_die_on_its_edge_is_waited_out_for_longer(cocked, throws):
    script = Script()
    for y in (13, 11, 9):
        script.put("a", 4, y)
        script.wait(0)
    script.put("a", 4, 9, "3")
    thing = script.things["a"]
    script.things["a"] = replace(thing, look=replace(thing.look, die=replace(thing.die, cocked=cocked)))
    for _ in range(24):
        script.t += 1 / 30
        script.sights += script.follower.see(replace(script._observation(), repeated=True), Expectation())
    assert script.throws == throws


def probably_moved(change):
    costs = np.full((len(change.new), 2 + len(change.missing)), 0.05)
    costs[:, :2] = 3, 20
    return costs


@pytest.mark.parametrize(
    ("keepable", "hand", "throws"),
    [
        (None, True, ["35"]),
        (("3", "5"), True, ["35"]),
        (("5",), True, ["35", "?3"]),
        ((), True, ["35", "?3"]),
        ((), False, ["35"]),
    ],
)
def test_a_die_that_was_probably_moved_by_hand_is_asked_about_if_it_cannot_be_kept(
    script, keepable, hand, throws
):
    script.follower._costs, script.keepable = probably_moved, keepable
    script.hand = (column("a"), 6) if hand else None
    del script.things["a"]
    script.wait(0.2)
    script.hand = None
    script.put("a", column("c"), 3, "3")
    script.wait(1.5)
    assert script.throws == throws


def test_a_die_that_topples_just_after_it_was_reported_is_no_second_throw():
    script = Script()
    script.hand = 22, 11
    script.roll(a="3")
    script.wait(0.15)
    for y in (5.7, 5.4):
        script.put("a", column("a"), y)
        script.wait(0, gap=1 / 12)
    script.put("a", column("a"), 5.4, "6")
    script.wait(1.5)
    assert (script.throws, script.rests[-1].lying[0].face) == (["3"], "6")


def test_a_doubtful_thing_does_not_stand_in_for_a_slid_die_that_has_yet_to_show(script):
    script.follower._costs, script.hand = probably_moved, (column("a"), 6)
    del script.things["a"]
    script.wait(0.2)
    script.hand = None
    script.put("pattern", column("d"), 3, "6?")
    thing = script.things["pattern"]
    script.things["pattern"] = replace(thing, look=replace(thing.look, is_die=0.3))
    script.wait(0.5)
    del script.things["pattern"]
    script.wait(0.5)
    assert script.rests[-1].lifted == script.rests[0].landed[:1]
    assert all(die.face != "6" for rest in script.rests for die in rest.dice)


def test_dice_that_a_frozen_picture_showed_in_the_air_count_as_they_then_land():
    script = Script()
    script.expected = {1}
    script.wait(0.3)
    script.put("a", column("a"), 11)
    script.wait(0, gap=0.08)
    look = Look(Die("2", 0.99, (0, 0, 37, 37)), 8, -8)
    script.follower.see(
        script._observation().again({script.things["a"].key: look}), Expectation(frozenset({1}))
    )
    del script.things["a"]
    script.wait(0.25)
    script.put("a", column("a"), 6)
    script.wait(0.07)
    script.put("a", column("a"), 6, "5")
    script.wait(1)
    assert script.throws == ["5"]


def test_a_throw_that_was_scooped_up_before_it_was_reported_does_not_pass_for_struck_dice():
    script = Script()
    script.wait(0.3)
    script.roll(a="3")
    script.wait(0.07)
    del script.things["a"]
    script.wait(0.4)
    assert script.throws == ["3"]
    assert [entry.was_taken for entry in script.follower._ledger.entries] == [True]


def test_a_die_that_is_carried_aside_during_a_doubtful_throw_is_not_thrown_when_it_shows(script):
    script.follower._costs = lambda change: np.array([[0.7, 0.7, 9.0]])
    del script.things["a"]
    script.put("c", column("c"), 6, "2")
    script.wait(1)
    assert script.throws == ["35", "?2"]
    script.follower._costs = lambda change: np.array([[5.0, 9.0] + [0.0] * len(change.missing)])
    script.put("a", column("a"), 2, "3")
    script.wait(1)
    assert script.throws == ["35", "?2"]


def test_a_die_that_pauses_and_rolls_on_was_not_scooped_up_though_another_was_found_twice():
    script = Script()
    script.roll(a="3", b="5", c="2")
    script.put("c", column("c"), 6)
    script.put("double", column("c") + 0.7, 6)
    script.wait(0.1)
    del script.things["double"]
    for step in range(12):
        script.put("b", column("b"), 5.8 - 0.2 * step)
        script.wait(0)
    script.put("b", column("b"), 3.6, "6")
    script.put("c", column("c"), 6, "2")
    script.wait(1.5)
    assert script.throws == ["362"]
