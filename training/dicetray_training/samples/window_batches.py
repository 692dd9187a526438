"""Augmented windows on whole pictures with their target maps, for the finder."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicetray_models import FINDER_STRIDE, FINDER_UNIT, Map
from dicetray_training.samples import augment
from dicetray_training.samples.cutouts import Cutout, with_hand
from dicetray_training.samples.sampling import Batch, drawn
from dicetray_training.samples.stored import TRUE_DIE, View
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Pixels

WINDOW = 160
CELLS = WINDOW // FINDER_STRIDE
WITH_A_HAND = 0.1
STILL_SHOWS, MAY_SHOW = 0.2, 0.9
"""Die edges by which a middle lies outside the picture. Between the two, the finder may say what it likes."""


def _framing(rng: Rng, view: View) -> np.ndarray:
    """The affine map from a view to a training window, which usually holds a die or a decoy."""
    height, width = view.pixels.shape[:2]
    zoom = between(rng, 0.8, 1.25) if view.rendered else between(rng, 0.65, 1.4)
    upright = view.upright and rng.random() < 0.85
    turn = rng.normal(0, 0.1) if upright else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.2)
    middle = rng.uniform(0.2, 0.8, 2) * (width, height)
    places = [*view.true_dice[["x", "y"]].tolist(), *view.decoys]
    if places and rng.random() < 0.85:
        middle = places[rng.integers(len(places))] + rng.uniform(-0.4, 0.4, 2) * WINDOW / zoom
    margin = np.minimum(0.4 * WINDOW / zoom, np.array([width, height]) / 2)
    middle = middle.clip(margin, np.array([width, height]) - margin)
    linear = zoom * np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear[0] *= rng.choice([-1, 1]) * np.exp(rng.normal(0, 0.06))  # A reading rounds each side by itself.
    return np.column_stack([linear, WINDOW / 2 - linear @ middle])


def _targets(true_dice: np.ndarray, covered: np.ndarray, trust: float) -> tuple[np.ndarray, np.ndarray]:
    """The maps, and the weight of each of their cells. `trust` is in the dice's exact places."""
    target, weight = np.zeros((2, len(Map), CELLS, CELLS), np.float32)
    weight[: Map.X] = 1
    rows, columns = np.ogrid[:CELLS, :CELLS]
    for true_die in true_dice:
        x, y = ((true_die[axis] + 0.5) / FINDER_STRIDE - 0.5 for axis in "xy")
        size = true_die["size"] / FINDER_STRIDE
        outside = max(-0.5 - x, -0.5 - y, x + 0.5 - CELLS, y + 0.5 - CELLS) / size
        if outside > MAY_SHOW:
            continue
        apart = (columns - x) ** 2 + (rows - y) ** 2
        under_hand = float(covered[apart <= max(apart.min(), (0.6 * size) ** 2)].mean())
        if under_hand > 0.9:
            continue
        if true_die["hidden"] or under_hand > 0.4 or outside > STILL_SHOWS:
            weight[: Map.X, (apart < apart.min() + (0.6 * size) ** 2) & (target[: Map.X].max(0) < 0.1)] = 0
            continue
        bell = np.exp((apart.min() - apart) / (2 * max(0.5, 0.16 * size) ** 2))
        layer = Map.BONE if true_die["bone"] else Map.CUBE
        mine = (bell > target[: Map.X].max(0)) & (bell > 0.1)
        target[layer] = np.maximum(target[layer], bell)
        weight[: Map.X, bell > 0.02] = min(1, 2.5 / bell.sum()) ** 0.75  # or large dice would dominate
        scale = np.log(size * FINDER_STRIDE / FINDER_UNIT)
        for index, value in ((Map.X, x - columns), (Map.Y, y - rows), (Map.SIZE, scale)):
            np.copyto(target[index], value, where=mine)
            unit = 1 if index == Map.SIZE else max(1.5, size / 2)
            np.copyto(weight[index], trust / unit * bell / bell.sum(), where=mine)
    return target, weight


def _window(
    rng: Rng, view: View, hands: Sequence[Cutout], photos: Sequence[Pixels]
) -> tuple[Pixels, np.ndarray, np.ndarray]:
    matrix, border = _framing(rng, view), rng.integers(0, 200, 3).tolist()
    picture = np.asarray(cv2.warpAffine(view.pixels, matrix, (WINDOW, WINDOW), borderValue=border), np.uint8)
    true_dice = view.true_dice.astype(TRUE_DIE)
    true_dice["x"], true_dice["y"] = matrix @ (true_dice["x"], true_dice["y"], np.ones(len(true_dice)))
    true_dice["size"] *= np.sqrt(abs(np.linalg.det(matrix[:, :2])))

    if rng.random() < (0.5 if true_dice["bone"].any() else 0.2 * view.rendered):
        picture = augment.textured(rng, picture, photos)
    if rng.random() < 0.08:
        alone = rng.random() < 0.6 and len(true_dice) > 0
        movers = rng.permutation(true_dice)[: 3 if alone else 1][["x", "y", "size"]].tolist() or [
            (80, 80, 20)
        ]
        for x, y, size in movers:
            picture = augment.smeared(
                rng, picture, x, y, size, between(rng, 0.15, 1 if alone else 0.6), alone
            )
    covered = np.zeros((CELLS, CELLS), np.float32)
    if hands and rng.random() < WITH_A_HAND:
        picture, mask = with_hand(rng, picture, hands[int(rng.integers(len(hands)))])
        covered = np.asarray(cv2.resize(mask, (CELLS, CELLS), interpolation=cv2.INTER_AREA), np.float32)
    if rng.random() < 0.25:
        picture = augment.unevenly_lit(rng, picture)
    picture = augment.recolour(rng, picture, any_hue=rng.random() < 0.7)
    picture = augment.dimmed(rng, picture) if rng.random() < 0.1 and picture.mean() > 70 else picture
    coarsest = np.clip(true_dice["size"].min(initial=40) / 14, 1.15, 3)
    return augment.degrade(rng, picture, coarsest), *_targets(true_dice, covered, 1 if view.rendered else 0.4)


def window_batch(
    rng: Rng, views: Sequence[View], count: int, hands: Sequence[Cutout], photos: Sequence[Pixels]
) -> Batch:
    """`hands` are laid over some windows, and `photos` lend their textures."""
    rendered = np.array([view.rendered for view in views])
    has_dice = np.array([len(view.true_dice) > 0 for view in views])
    pools = [(rendered, 20), (~rendered & has_dice, 7), (~rendered & ~has_dice, 5)]
    chosen = drawn(rng, pools, np.array([view.weight for view in views]), count)
    pictures, targets, weights = zip(*(_window(rng, views[n], hands, photos) for n in chosen), strict=True)
    return {
        "pictures": np.stack(pictures),
        "target": np.stack(targets, dtype=np.float16),
        "weight": np.stack(weights, dtype=np.float16),
    }
