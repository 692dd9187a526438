"""Real dice laid on other tables, alone or pushed together."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_training.samples.cutouts import CUT_EDGE, Cutout, paste
from dicetray_training.samples.stored import TRUE_DIE, View, cropped, labelled
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels

WIDTH, HEIGHT = 448, 336
WEIGHT = 0.25
"""Against a photo's. A collage shows the same dice again."""


def _ground(rng: Rng, tables: Sequence[Pixels]) -> Pixels:
    table = tables[int(rng.integers(len(tables)))]
    zoom = between(rng, 0.9, 2.5)
    matrix = cv2.getRotationMatrix2D(tuple(rng.uniform(100, 400, 2)), rng.uniform(0, 360), zoom)
    return np.asarray(cv2.warpAffine(table, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT), np.uint8)


def _scrap(rng: Rng, tables: Sequence[Pixels], like: Cutout) -> Cutout:
    """A piece of another table, so that being pasted in is no sign of a die."""
    side = len(like.mask)
    outline = cv2.convexHull((side / 2 + rng.normal(0, 0.35 * CUT_EDGE, (9, 2))).astype(np.int32))
    mask = cv2.blur(cv2.fillPoly(np.zeros_like(like.mask), [outline], 1), (3, 3))
    return Cutout(_ground(rng, tables)[:side, :side], np.asarray(mask, np.float32))


def collage(rng: Rng, tables: Sequence[Pixels], dice: Sequence[Cutout]) -> tuple[View, list[np.ndarray]]:
    """A view, and a close-up of each die in it."""
    picture, edge, huddle = _ground(rng, tables), between(rng, 26, 120), rng.choice([0.1, 0.9])
    light = np.clip(picture.mean((0, 1)) / 120, 0.3, 1.2) ** rng.uniform(0, 0.8)
    shadow = np.array([*rng.normal(0, 0.15 * edge, 2), edge * between(rng, 0.03, 0.25), rng.uniform(0, 0.7)])
    for at in rng.uniform(0, (WIDTH, HEIGHT), (rng.integers(3), 2)):
        paste(picture, _scrap(rng, tables, dice[0]), at, edge, rng.uniform(0, 7), shadow)
    taken, faces = np.zeros((HEIGHT, WIDTH), np.float32), []
    places: list[np.ndarray] = []
    for at in rng.uniform(0.6 * edge, np.subtract((WIDTH, HEIGHT), 0.6 * edge), (rng.integers(2, 8), 2)):
        die = dice[int(rng.integers(len(dice)))]
        die = Cutout(np.asarray(cv2.transform(die.pixels, np.diag(light)), np.uint8), die.mask, die.face)
        path = [at]
        if places and rng.random() < huddle:
            start, way = places[int(rng.integers(len(places)))], rng.normal(size=2)
            path = [start + way / np.linalg.norm(way) * edge * far for far in np.arange(0.95, 1.7, 0.07)]
        turn = rng.normal(0, 0.25)
        for at in path:
            inside = (at > 0.5 * edge).all() and (at < np.subtract((WIDTH, HEIGHT), 0.5 * edge)).all()
            if inside and paste(picture, die, at, edge, turn, shadow, taken):
                places.append(at)
                faces.append(die.face)
                break
    zoom = rng.choice([1, 0.5, 0.5, 0.35])
    rows = [((x + 0.5) * zoom - 0.5, (y + 0.5) * zoom - 0.5, edge * zoom, False, False) for x, y in places]
    small = np.asarray(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8)
    close_ups = [
        labelled(cropped(picture, x, y, edge), face, lettered=True, centred=True, upright=True, weight=WEIGHT)
        for (x, y), face in zip(places, faces, strict=True)
    ]
    return View(small, np.array(rows, TRUE_DIE), upright=True, rendered=False, weight=WEIGHT), close_ups
