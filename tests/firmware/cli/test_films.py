"""Whole games on film, from the listed presses alone."""

import json

import pytest

from dicetray_firmware.cli import main


def events(capsys, *arguments):
    assert main(["play", *map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("name", ["bones-plain", "bones-messy", "moguls-points", "astragali"])
def test_a_film_gives_each_throw_once_and_soon_and_the_right_scores(shared, capsys, name):
    film = shared / "films" / f"{name}.mp4"
    truth = json.loads(film.with_suffix(".json").read_text())
    told = events(capsys, *truth["args"], "--camera", film, "--presses", film.with_suffix(".presses"))
    throws = [event for event in told if event["event"] == "throw"]
    assert [sorted(throw["faces"]) for throw in throws] == [throw["faces"] for throw in truth["throws"]]
    assert all(
        throw["t"] <= true["rest_s"] + 0.3 for throw, true in zip(throws, truth["throws"], strict=True)
    )
    assert told[-1]["scores"] == truth["scores"]


def test_a_film_without_its_still_frames_scores_the_same(shared, capsys):
    film, presses = shared / "faults" / "bones-plain-gaps.mp4", shared / "films" / "bones-plain.presses"
    game = ("bones", "--players", "Ann,Bo", "--set", "roll_off=false")
    told = events(capsys, *game, "--camera", film, "--presses", presses)
    assert told[-1]["scores"] == {"Ann": 1100, "Bo": 1000}
