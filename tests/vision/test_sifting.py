import numpy as np

from dicetray_vision.candidate import Candidate
from dicetray_vision.finder import Spot
from dicetray_vision.sifting import doubt_bone_ends, with_whole_bones


def bone(x, size, sure=0.99):
    return Candidate(Spot(x, 0, size, 0.7), chances=np.array([sure, 1 - sure, 0, 0, 0, 0]))


def places(candidates):
    return sorted(each.spot.x for each in candidates)


def test_a_whole_bone_replaces_its_two_ends_but_not_its_neighbour():
    found = [bone(88, 29), bone(112, 29), bone(140, 40)]
    assert places(with_whole_bones(found, [bone(100, 40)])) == [100, 140]
    assert places(with_whole_bones(found, [bone(100, 40, sure=0.6)])) == [88, 112, 140]
    assert places(with_whole_bones(found, [bone(141, 41)])) == [88, 112, 140]


def test_a_bone_far_smaller_than_the_others_is_asked_about():
    found = [bone(0, 26), bone(100, 40), bone(200, 42), bone(300, 34)]
    doubt_bone_ends(found)
    assert [each.legible > 0.95 for each in found] == [False, True, True, True]
