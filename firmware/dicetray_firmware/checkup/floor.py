"""Find the tray's floor: the large plain patch on which the dice lie."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_core.settings import SettingsError
from dicetray_core.settings.calibration import Area
from dicetray_messages import say, say_in
from dicetray_vision import Die, Picture

_WIDTH = 384
_LEAST_SHARE = 0.12
_LEAST_FILL = 0.85
"""A patch that fills less of its convex hull is refused: it leaked over a wall, or stopped at a pattern."""
_GROWTH = 4
"""How far the outline is grown, in pixels of the small picture. One that is too tight loses dice."""


def find_floor(picture: Picture, dice: Sequence[Die]) -> Area | None:
    scale = _WIDTH / max(picture.shape[:2])
    small = cv2.medianBlur(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 5)
    height, width = small.shape[:2]
    near, under = np.zeros((2, height, width), np.uint8)
    for die in dice:
        centre = (round(die.centre[0] * scale), round(die.centre[1] * scale))
        cv2.circle(near, centre, round(2 * die.size * scale), 1, cv2.FILLED)
        cv2.circle(under, centre, round(0.8 * die.size * scale), 1, cv2.FILLED)
    near[height * 2 // 5 : height * 3 // 5, width * 2 // 5 : width * 3 // 5] = 1
    sample = (near > 0) & (under == 0)
    if not sample.any():
        return None

    # Colours are compared as logarithms, in which a shadow changes only the lightness and not the hue.
    logs = np.log(small.astype(np.float32) + 12)
    change = logs - np.median(logs[sample], axis=0)
    lightness = change.mean(axis=2)
    same_hue = np.abs(change - lightness[..., None]).max(axis=2) < 0.22
    slope = np.hypot(*np.gradient(logs, axis=(0, 1))).max(axis=2)
    smooth = slope < max(0.06, 3 * float(np.median(slope[sample])))

    # Hue alone is tried first, since no shadow fools it. Where the walls share the floor's hue, that outline
    # runs off the picture, so edges are used too.
    by_hue = _outline(same_hue & (np.abs(lightness) < 1.5), sample)
    if by_hue and not sides_cut(by_hue):
        return by_hue
    by_edges = _outline(same_hue & smooth & (np.abs(lightness) < 0.9), sample)
    return by_edges if by_edges and not sides_cut(by_edges) else by_hue or by_edges


def sides_cut(area: Area) -> list[str]:
    """The sides of the picture off which the floor runs."""
    xs, ys = zip(*area, strict=True)
    margins = {
        say_in("side of a picture", "left"): min(xs),
        say_in("side of a picture", "right"): 1 - max(xs),
        say_in("side of a picture", "top"): min(ys),
        say_in("side of a picture", "bottom"): 1 - max(ys),
    }
    return [side for side, margin in margins.items() if margin < 0.002]


def _outline(plain: np.ndarray, sample: np.ndarray) -> Area | None:
    """The outline of the plain patch that holds most of the sample, if that patch can be a floor."""
    opened = cv2.morphologyEx(plain.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, patches = cv2.connectedComponents(opened)
    votes = np.bincount(np.asarray(patches[sample], int), minlength=2)[1:]
    floor = (patches == 1 + votes.argmax()).astype(np.uint8)
    if floor.mean() < _LEAST_SHARE:
        return None
    grown = cv2.dilate(floor, np.ones((2 * _GROWTH + 1,) * 2, np.uint8))
    edge = max(cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(edge)
    if cv2.contourArea(edge) < _LEAST_FILL * cv2.contourArea(hull):
        return None
    corners = cv2.approxPolyDP(hull, 1.0, closed=True).reshape(-1, 2) / np.subtract(plain.shape[::-1], 1)
    return tuple((round(x, 4), round(y, 4)) for x, y in corners.tolist())


def convex(corners: Area) -> Area:
    """Put corners that were given in any order into their order round the edge."""
    order = cv2.convexHull(np.array(corners, np.float32), returnPoints=False).ravel()
    area = tuple(corners[int(place)] for place in order.tolist())
    if cv2.contourArea(np.array(area, np.float32)) < 0.02:
        raise SettingsError(say("those corners enclose next to nothing: give them in percent, from 0 to 100"))
    return area


def is_inside(area: Area, die: Die, picture: Picture) -> bool:
    return cv2.pointPolygonTest(in_pixels(area, picture), die.centre, measureDist=False) >= 0


def in_pixels(area: Area, picture: Picture) -> np.ndarray:
    return np.asarray(np.round(np.array(area) * picture.shape[1::-1]), np.int32)
