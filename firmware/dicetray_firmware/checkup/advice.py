"""Judge a picture of dice in the tray, and say in plain words what would make it better."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from dicetray_core.camera.quality import (
    LEAST_PIXELS,
    are_blurred,
    are_burnt_out,
    are_dim,
    is_dark,
    slopes,
    width_of,
)
from dicetray_core.finding import FOCUS, LIGHT, Finding
from dicetray_core.settings.calibration import Area
from dicetray_firmware.checkup.floor import find_floor, is_inside, sides_cut
from dicetray_firmware.devices.camera import Camera
from dicetray_firmware.devices.pi_camera import PiCamera
from dicetray_messages import face_in_words, joined, plural, say, say_in
from dicetray_vision import Die, Picture, Reading

MOST_FLICKER = 0.04
LENS_POSITIONS = np.arange(1.0, 8.01, 0.2)
"""The positions that focusing tries, in dioptres: from a metre down to 12 cm."""


@dataclass(frozen=True)
class Examination:
    area: Area | None
    findings: list[Finding]


def examine(picture: Picture, reading: Reading, area: Area | None = None) -> Examination:
    """`reading` is of the whole picture. The floor's outline is looked for unless `area` gives it."""
    area = area or find_floor(picture, reading.dice)
    dice = [die for die in reading.dice if area is None or is_inside(area, die, picture)]
    outside = len(reading.dice) - len(dice)
    findings = [_edge(area, outside, len(dice))]
    if outside > len(dice):
        return Examination(None, findings)
    if dice:
        findings += [_size(dice), _focus(picture, dice), _light(picture, dice), _faces(dice)]
    else:
        fix = say("it is too dark: add light") if is_dark(picture) else say("lay five in the tray")
        words = say("none seen, so focus and size are unchecked; {fix}", fix=fix)
        findings.append(Finding(say_in("check", "dice"), False, words))
    return Examination(area, findings)


def check_flicker(camera: Camera) -> Finding:
    """Look for bands that move between frames, which a rolling shutter makes of a pulsing mains lamp."""
    rows = np.array([picture.mean(axis=(1, 2)) for _, picture in islice(camera.frames_or_fail(), 12)])
    check = say_in("check", "flicker")
    if len(rows) < 3:
        return Finding(check, None, say("too few frames to tell"))
    if np.median(rows.std(axis=0) / (rows.mean(axis=0) + 5)) > MOST_FLICKER:
        words = say(
            "the light pulses: set the mains frequency (mains_hz) to 50 or 60, whichever it is not; "
            "turn dimmers fully up"
        )
        return Finding(check, False, words)
    return Finding(check, True, say("the light is steady"))


def focus_lens(camera: PiCamera, start: float) -> float | None:
    """Leave the lens where the picture is sharpest, and say where. None if it has no motor."""
    if not camera.focus(start):
        return None
    frames = camera.frames_or_fail()

    def sharpness(position: float) -> float:
        camera.focus(position)
        _, picture = list(islice(frames, 8))[-1]  # The lens follows some frames late.
        height, width = picture.shape[:2]
        return float(np.square(slopes(picture[height // 6 : -height // 6, width // 4 : -width // 4])).mean())

    scores = {round(float(position), 1): sharpness(float(position)) for position in LENS_POSITIONS}
    best = max(scores, key=scores.__getitem__)
    if scores[best] <= 1.2 * min(scores.values()):  # There is nothing in the tray to focus on.
        best = start
    sharpness(best)
    return best


def _edge(area: Area | None, outside: int, inside: int) -> Finding:
    check = say_in("check", "tray")
    if area is None or outside > inside:
        words = say(
            "cannot tell the floor from its surroundings: line it with plain felt unlike its walls "
            "and put the dice in it, or mark its corners yourself"
        )
        return Finding(check, False, words)
    if cut := sides_cut(area):
        words = say(
            "the floor runs off the picture ({sides}): raise or shift the camera until it sees every wall",
            sides=joined(", ", cut),
        )
        return Finding(check, False, words)
    fills = say(
        "the floor fills {share:.0%} of the picture", share=cv2.contourArea(np.array(area, np.float32))
    )
    beside = plural(
        "{count} lying beside it will not count", "{count} lying beside it will not count", outside
    )
    return Finding(check, True, joined("; ", [fills, beside if outside else ""]))


def _size(dice: Sequence[Die]) -> Finding:
    check, pixels = say_in("check", "die size"), float(width_of(dice))
    if pixels < LEAST_PIXELS:
        parts = {"pixels": pixels, "least": LEAST_PIXELS}
        words = say("a die is {pixels:.0f} pixels wide, and {least} are wanted: lower the camera", **parts)
        return Finding(check, False, words)
    return Finding(check, True, say("a die is {pixels:.0f} pixels wide", pixels=pixels))


def _focus(picture: Picture, dice: Sequence[Die]) -> Finding:
    if are_blurred(picture, dice):
        words = say("the dice are blurred: wipe the lens, and turn it if it focuses by hand")
        return Finding(FOCUS, False, words)
    return Finding(FOCUS, True, say("the dice are sharp"))


def _light(picture: Picture, dice: Sequence[Die]) -> Finding:
    if are_dim(picture, dice):
        return Finding(LIGHT, False, say("the dice are dim: add light, or raise the camera's exposure"))
    if are_burnt_out(picture, dice):
        words = say("the dice are burnt out: put tracing paper over the lamp, or lower the camera's exposure")
        return Finding(LIGHT, False, words)
    return Finding(LIGHT, True, say("neither dim nor glaring"))


def _faces(dice: Sequence[Die]) -> Finding:
    faces = joined(" ", (joined("", [face_in_words(die.face), "" if die.sure else "?"]) for die in dice))
    if are_sure := all(die.sure for die in dice):
        words = say("{faces} from left to right; if not for you, rotate the picture", faces=faces)
    else:
        words = say("{faces}, with doubts: if all else is well, teach it your dice", faces=faces)
    # Translators: how the tray reads the dice.
    return Finding(say_in("check", "reading"), are_sure, words)
