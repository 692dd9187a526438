"""Games filmed by another simulator, and real clips: is each throw found once, right and soon?"""

import json
import random
import subprocess
import sys

import av
import pytest

from soak.filming.films import FILMS, OUTSIDE, labelled_throws, truth_of
from soak.filming.results import Result

NEVER_RESTS = "tossed"
"""This clip is only reported on."""
FINGER_ON_A_DIE = "lingering"
"""Nobody answers a question on a film, so this one may stop at its question."""
SLOW_GAPS = (0.05, 0.33)
"""The least and most seconds between the frames of a slow phone."""
CLIPS = {
    labels.with_name(label["video"]): labelled_throws(label)
    for labels in (OUTSIDE / folder / "labels.jsonl" for folder in ("clips", "handheld") if FILMS)
    for label in map(json.loads, labels.read_text().splitlines())
}

pytestmark = pytest.mark.skipif(not FILMS, reason=f"the outside data is not in {OUTSIDE}")
every_film = pytest.mark.parametrize("film", FILMS, ids=lambda film: film.stem)


def events(data, *arguments):
    command = [sys.executable, "-m", "dicetray_firmware", *arguments, "--json", "--data", data]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def game(data, film, camera):
    truth = truth_of(film)
    told = events(
        data, "play", *truth.arguments, "--camera", camera, "--presses", film.with_suffix(".presses")
    )
    print(result := Result.of(truth, told, told[-1]["scores"]))
    return result


@pytest.mark.parametrize("clip", CLIPS, ids=lambda clip: clip.stem)
def test_a_real_clip(clip, tmp_path):
    told = events(tmp_path, "read", clip)
    found = [(each["t"], [die["face"] for die in each["dice"]]) for each in told]
    print(result := Result(clip.stem, found, CLIPS[clip], sum(not each["sure"] for each in told)))
    assert result.is_right or clip.stem == NEVER_RESTS


@every_film
def test_a_game(film, tmp_path):
    result = game(tmp_path, film, film)
    assert result.is_right or (film.stem == FINGER_ON_A_DIE and result.waits_for_an_answer)


@every_film
def test_a_game_as_a_slow_phone_would_send_it(film, tmp_path, seed):
    rng, due = random.Random(f"{2 + seed} {film.stem}"), 0.0
    with av.open(film) as source, av.open(slow := tmp_path / film.name, "w") as out:
        filmed = source.streams.video[0]
        stream = out.add_stream("mpeg4", 30, width=filmed.width, height=filmed.height, bit_rate=10**7)
        for frame in source.decode(filmed):
            if frame.time >= due:
                due = frame.time + rng.uniform(*SLOW_GAPS)
                out.mux(stream.encode(frame))
        out.mux(stream.encode())
    result = game(tmp_path, film, slow)
    assert result.is_right or result.asked_in_time


def test_a_die_that_is_taken_between_two_slow_frames_is_not_taken_for_a_struck_one(tmp_path):
    """In this choice of frames, it is thrown again at once and shows the same face."""
    test_a_game_as_a_slow_phone_would_send_it(next(f for f in FILMS if f.stem == "brisk"), tmp_path, seed=2)
