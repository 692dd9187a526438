"""How seldom fair dice are called unfair takes thousands of looks to show, and is in soak/test_odds.py."""

import numpy as np
import pytest

from dicetray_core.history.fairness import Verdict, judge

FAIR = dict.fromkeys("123456", 1 / 6)


def verdict(counts, assumed=FAIR):
    return judge("pips", dict(zip(assumed, map(int, counts), strict=True)), assumed)


def test_a_face_at_22_percent_is_caught_within_2000_dice_nine_times_in_ten():
    found = [verdict(each) for each in np.random.default_rng(2).multinomial(2000, [0.156] * 5 + [0.22], 1000)]
    assert np.mean([each.verdict is Verdict.UNEVEN for each in found]) > 0.9
    assert np.mean([each.faces[5].low < 0.22 < each.faces[5].high for each in found]) > 0.99
    assert "6 comes up too often" in found[0].text


def test_an_ordinary_spread_is_not_called_unfair():
    """Its commonest face is three standard deviations up, where a test made only once would accuse it."""
    assert verdict([383, 320, 330, 325, 322, 320]).verdict is Verdict.AS_ASSUMED


@pytest.mark.parametrize("counts", [[0] * 6, [0, 0, 0, 0, 0, 199]])
def test_too_few(counts):
    assert verdict(counts).verdict is Verdict.TOO_FEW


def test_a_side_assumed_never_to_fall():
    assumed = {"flat": 1.0, "convex": 0.0}
    assert verdict([300, 0], assumed).verdict is Verdict.AS_ASSUMED
    assert verdict([299, 1], assumed).verdict is Verdict.UNEVEN
