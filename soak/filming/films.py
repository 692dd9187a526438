"""Films of whole games, with what should come of them."""

import json
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dicetray_core.command_table import Call
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.host.presses import parse_presses
from dicetray_vision import Picture, video_frames

RATE = 15
"""Frames a second."""
LEAD_SECONDS = 3
"""A film begins with this long of the empty tray, while the camera starts."""
OUTSIDE = Path(os.environ.get("OUTSIDE") or Path(__file__).resolve().parents[3] / "shared")
FILMS = [film for folder in ("films", "habits") for film in sorted((OUTSIDE / folder).glob("*.mp4"))]
BONES = ["bones", "--players", "Ann,Bo", "--set", "roll_off=false"]


@dataclass(frozen=True)
class Throw:
    faces: list[str]
    """The faces, sorted."""
    rest: float
    buttons: tuple[str, ...] = ()
    """Pressed once it is scored."""


@dataclass(frozen=True)
class Film:
    name: str
    arguments: list[str]
    frames: list[Picture]
    throws: list[Throw]
    scores: dict[str, int]
    presses: list[Call] = field(default_factory=list)


def drawn_film(turns: Sequence[tuple[str, str]], scores: dict[str, int], apart: float = 2.0) -> Film:
    """Bones on the virtual tray. Each of `turns` is a throw's faces, and the buttons that follow it."""
    frames: list[Picture] = []
    throws: list[Throw] = []
    tray = VirtualTray(1, lambda: len(frames) / RATE)

    def film_until(t: float) -> None:
        while len(frames) < t * RATE:
            frames.append(tray.frame_at(len(frames) / RATE))

    film_until(LEAD_SECONDS)
    for faces, buttons in turns:
        tray.throw("pips", len(faces), faces=faces)
        throws.append(Throw(sorted(faces), tray.still_from, tuple(buttons.split())))
        film_until(tray.still_from + apart)
    return Film("drawn", BONES, frames, throws, scores)


def labelled_throws(labels: dict[str, Any], presses: Sequence[Call] = ()) -> list[Throw]:
    rests = [*(throw["rest_s"] for throw in labels["throws"]), math.inf]
    return [
        Throw(
            sorted(throw["faces"]),
            rest,
            tuple(str(each.arguments["button"]) for each in presses if rest <= each.t < end),
        )
        for throw, rest, end in zip(labels["throws"], rests, rests[1:], strict=False)
    ]


def truth_of(video: Path) -> Film:
    """One of the simulated games in the outside data, without its frames."""
    labels = json.loads(video.with_suffix(".json").read_text())
    presses = parse_presses(video.with_suffix(".presses").read_text())
    return Film(video.stem, labels["args"], [], labelled_throws(labels, presses), labels["scores"], presses)


def outside_film(video: Path) -> Film:
    """At every other frame, and after the lead."""
    frames: list[Picture] = []
    for t, frame in video_frames(video):
        while len(frames) <= (t + LEAD_SECONDS) * RATE + 0.01:
            frames.append(frame)
    film = truth_of(video)
    throws = [replace(throw, rest=throw.rest + LEAD_SECONDS) for throw in film.throws]
    return Film(film.name, film.arguments, frames, throws, film.scores)


def long_film() -> Film:
    """With hands and physics where the outside data is present, and otherwise a drawn one."""
    if FILMS:
        return outside_film(OUTSIDE / "films/bones-plain.mp4")
    turns = [
        ("66623", "bank"),
        ("23466", ""),
        ("44412", "bank"),
        ("22346", ""),
        ("66623", "bank"),
        ("44412", "bank"),
    ]
    return drawn_film(turns, {"Ann": 1700, "Bo": 500})
