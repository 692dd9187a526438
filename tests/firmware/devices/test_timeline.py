import numpy as np
import pytest

from dicetray_core.camera.timeline import Timeline

DARK, LIGHT = np.zeros((60, 80, 3), np.uint8), np.full((60, 80, 3), 200, np.uint8)


def times(frames):
    return [round(t, 2) for t, _ in frames]


def begun(second=DARK):
    """The sender's 7.0 is our 100."""
    timeline = Timeline()
    assert times(timeline.add(7.0, DARK, 100, may_pause=True)) == [100]
    assert times(timeline.add(7.1, second, 100.3, may_pause=True)) == [100.1]
    return timeline


@pytest.mark.parametrize(("stamp", "now"), [(7.1, 100.4), (7.05, 104), (2.0, 100.4)])
def test_a_repeated_or_late_frame_is_dropped(stamp, now):
    timeline = begun()
    assert timeline.add(stamp, LIGHT, now, may_pause=True) == []
    assert timeline.picture is DARK


def test_a_sender_that_starts_its_clock_again_is_followed():
    assert times(begun().add(0.0, LIGHT, 105, may_pause=True)) == [105]


def test_a_pause_is_filled_with_the_last_picture():
    frames = begun().add(7.6, LIGHT, 100.4, may_pause=True)
    assert times(frames) == [100.2, 100.3, 100.4, 100.5, 100.6]
    assert [picture is DARK for _, picture in frames] == [True] * 4 + [False]
    assert times(begun().add(907.1, LIGHT, 100.4, may_pause=True))[24:] == [102.6, 1000, 1000.1]


def test_a_gap_amid_movement_is_no_pause_unless_the_sender_says_so():
    assert times(begun(LIGHT).add(7.6, DARK, 101, may_pause=True)) == [100.6]
    assert begun(LIGHT).silence(104) == []
    assert begun(LIGHT).silence(106)
    assert len(begun(LIGHT).add(7.6, None, 101, may_pause=False)) == 5


def test_time_goes_forward_after_a_silence_that_was_only_the_networks():
    timeline = begun()
    assert timeline.silence(100.6) == []
    copies = times(timeline.silence(101.35))
    assert (copies[0], copies[-1]) == (100.2, 101.1)
    assert times(timeline.add(7.15, LIGHT, 101.4, may_pause=True)) == [101.15]
