import numpy as np
import pytest

from dicetray_firmware.history.fairness import FALSE_ALARMS, Verdict, judge

FAIR = dict.fromkeys("123456", 1 / 6)


def verdict(counts, assumed=FAIR):
    return judge("pips", dict(zip(assumed, map(int, counts), strict=True)), assumed)


def test_fair_dice_are_seldom_accused_however_often_one_looks():
    looks = np.random.default_rng(1).multinomial(250, [1 / 6] * 6, (600, 12)).cumsum(axis=1)
    accused = [any(verdict(counts).verdict is Verdict.UNEVEN for counts in dice) for dice in looks]
    assert np.mean(accused) <= FALSE_ALARMS


def test_a_face_at_22_percent_is_caught_within_2000_dice_nine_times_in_ten():
    found = [verdict(each) for each in np.random.default_rng(2).multinomial(2000, [0.156] * 5 + [0.22], 1000)]
    assert np.mean([each.verdict is Verdict.UNEVEN for each in found]) > 0.9
    assert np.mean([each.faces[5].low < 0.22 < each.faces[5].high for each in found]) > 0.99
    assert "6 comes up too often" in found[0].text


@pytest.mark.parametrize("counts", [[0] * 6, [0, 0, 0, 0, 0, 199]])
def test_too_few(counts):
    assert verdict(counts).verdict is Verdict.TOO_FEW


def test_a_side_assumed_never_to_fall():
    assumed = {"flat": 1.0, "convex": 0.0}
    assert verdict([300, 0], assumed).verdict is Verdict.AS_ASSUMED
    assert verdict([299, 1], assumed).verdict is Verdict.UNEVEN
