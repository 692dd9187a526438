"""Films of whole games, with what should come of them."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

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


def outside_film(name: str) -> Film:
    """One of the simulated games in the outside data, at every other frame."""
    video = OUTSIDE / "films" / f"{name}.mp4"
    truth = json.loads(video.with_suffix(".json").read_text())
    presses = parse_presses(video.with_suffix(".presses").read_text())
    frames: list[Picture] = []
    for t, frame in video_frames(video):
        while len(frames) <= (t + LEAD_SECONDS) * RATE + 0.01:
            frames.append(frame)
    rests = [*(throw["rest_s"] for throw in truth["throws"]), float("inf")]
    throws = [
        Throw(
            throw["faces"],
            rest + LEAD_SECONDS,
            tuple(str(each.arguments["button"]) for each in presses if rest <= each.t < end),
        )
        for throw, rest, end in zip(truth["throws"], rests, rests[1:], strict=False)
    ]
    return Film(name, truth["args"], frames, throws, truth["scores"])


def long_film() -> Film:
    """With hands and physics where the outside data is present, and otherwise a drawn one."""
    if FILMS:
        return outside_film("bones-plain")
    turns = [
        ("66623", "bank"),
        ("23466", ""),
        ("44412", "bank"),
        ("22346", ""),
        ("66623", "bank"),
        ("44412", "bank"),
    ]
    return drawn_film(turns, {"Ann": 1700, "Bo": 500})
