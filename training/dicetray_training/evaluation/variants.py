"""Hard variants of the left-out photos. As they were taken, nearly all are too easy to tell weights apart."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from dicetray_training.caching import HERE, fingerprint
from dicetray_training.evaluation.exams import PLACES, Exam, TrueDie
from dicetray_training.samples.augment import sensor, smeared
from dicetray_training.samples.cutouts import cut_die, paste
from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.scene import Pixels

SEED = 8
LEAST_TO_ENLARGE, LEAST_TO_SPOIL = 45, 28
"""Pixels along an edge. A smaller die would be illegible to anyone after the change."""

Dice = tuple[TrueDie, ...]
Variant = tuple[Pixels, Dice]
Change = Callable[[Rng, Pixels, Dice, Sequence[Path]], Iterator[Variant]]


def _lone(dice: Dice, edges: float) -> list[TrueDie]:
    return [
        a for a in dice if all(np.hypot(a.x - b.x, a.y - b.y) > edges * a.size for b in dice if b is not a)
    ]


def _large(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """One die fills a third of the picture's width."""
    for die in [each for each in _lone(dice, 3) if each.size >= LEAST_TO_ENLARGE][:2]:
        zoom, (x, y) = 800 / 3.2 / die.size, rng.normal((400, 300), 30).tolist()
        matrix = np.array([[zoom, 0, x - zoom * die.x], [0, zoom, y - zoom * die.y]])
        larger = cv2.warpAffine(
            pixels, matrix, (800, 600), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        yield np.asarray(larger, np.uint8), (TrueDie(x, y, zoom * die.size, die.face),)


def _laid_out(rng: Rng, ground: Pixels, pixels: Pixels, dice: Sequence[TrueDie], touching: bool) -> Variant:
    """These dice of the photo, cut out and laid on the ground."""
    taken, size = np.zeros(ground.shape[:2], np.float32), np.array(ground.shape[1::-1])
    laid: list[TrueDie] = []
    shadow = np.array([*rng.normal(0, 0.1, 2), 0.1, 0]) * dice[0].size + (0, 0, 0, 0.4)
    for die in dice:
        cutout, path = (
            cut_die(pixels, die.x, die.y, die.size, die.face),
            rng.uniform(0.2, 0.8, (20, 2)) * size,
        )
        if touching and laid:
            other, way = laid[int(rng.integers(len(laid)))], rng.uniform(0, 7)
            steps = np.arange(0.9, 3, 0.04)[:, None] * die.size * np.array([np.cos(way), np.sin(way)])
            path = np.array([other.x, other.y]) + steps
        for at in path:
            if (
                (at > die.size).all()
                and (at < size - die.size).all()
                and paste(ground, cutout, at, die.size, 0, shadow, taken)
            ):
                laid.append(replace(die, x=at[0], y=at[1]))
                break
    return ground, tuple(laid)


def _pushed(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """The dice touch, on the same table's colour."""
    if len(lone := _lone(dice, 1.7)[:8]) > 1:
        bare = cv2.resize(
            cv2.medianBlur(cv2.resize(pixels, (24, 24), interpolation=cv2.INTER_AREA), 21),
            pixels.shape[1::-1],
        )
        ground = cv2.add(bare, rng.normal(0, 2, bare.shape), dtype=cv2.CV_8U)
        yield _laid_out(rng, np.asarray(ground, np.uint8), pixels, lone, touching=True)


def _busy(rng: Rng, pixels: Pixels, dice: Dice, grounds: Sequence[Path]) -> Iterator[Variant]:
    """The dice lie on a photo of cards, coins, circuit boards or Scrabble."""
    if lone := _lone(dice, 1.7)[:6]:
        ground = np.asarray(cv2.imread(str(grounds[int(rng.integers(len(grounds)))])))
        zoom = max(pixels.shape) / max(ground.shape)
        yield _laid_out(
            rng, np.asarray(cv2.resize(ground, None, fx=zoom, fy=zoom), np.uint8), pixels, lone, False
        )


def _blurred(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """Out of focus, by a twentieth of a die's edge."""
    if (size := min(die.size for die in dice)) >= LEAST_TO_SPOIL:
        yield sensor(rng, pixels, size / 20, 2), dice


def _dim(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """With a fifth of the levels, under a warm lamp, and noisy."""
    yield sensor(rng, np.asarray(pixels * (0.15, 0.2, 0.24), np.uint8), 0.6, 3, quality=60), dice


def _coloured(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """Everything is of another hue, and the dice are darker."""
    rows, columns = np.ogrid[: len(pixels), : pixels.shape[1]]
    near = np.max(
        [(4.2 - 4 * np.hypot(columns - die.x, rows - die.y) / die.size).clip(0, 1) for die in dice], 0
    )
    dye = 1 - near[..., None] * (1 - rng.permutation([0.2, rng.uniform(0.2, 0.5), rng.uniform(0.3, 0.8)]))
    yield np.asarray(np.roll(pixels, int(rng.integers(1, 3)), axis=2) * dye, np.uint8), dice


def _cut(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """The picture's edge leaves 35% to 65% of the last die's top face."""
    last = max(dice, key=lambda die: die.x)
    if (right := int(last.x + last.size * rng.uniform(-0.15, 0.15))) > pixels.shape[1] / 3:
        yield pixels[:, :right], dice


def _moving(rng: Rng, pixels: Pixels, dice: Dice, _: Sequence[Path]) -> Iterator[Variant]:
    """One die is smeared by half its edge or more."""
    for die in _lone(dice, 2.2)[:1]:
        yield smeared(rng, pixels, die.x, die.y, die.size, rng.uniform(0.5, 0.9), alone=True), dice


CHANGES: dict[str, Change] = {
    "a large die": _large,
    "pushed together": _pushed,
    "on a busy ground": _busy,
    "out of focus": _blurred,
    "in dim light": _dim,
    "in other colours": _coloured,
    "one cut off": _cut,
    "one moving": _moving,
}


def hard_variants(photos: Sequence[Exam], grounds: Sequence[Path], work: Path) -> list[Exam]:
    """Of those taken from above. They are cached."""
    makers = Path(__file__), PLACES, HERE / "samples" / "augment.py", HERE / "samples" / "cutouts.py"
    folder = work / f"variants-{fingerprint(*makers)}"
    if not (index := folder / "exams.pickle").exists():
        folder.mkdir(parents=True, exist_ok=True)
        made = []
        for number, photo in enumerate(
            tqdm([p for p in photos if p.group.startswith("from above")], "variants", disable=None)
        ):
            pixels = np.asarray(cv2.imread(str(photo.path)), np.uint8)
            for order, (name, change) in enumerate(CHANGES.items()):
                rng, group = (
                    np.random.default_rng([SEED, number, order]),
                    photo.group.replace("from above", name),
                )
                for version, (picture, dice) in enumerate(change(rng, pixels, photo.dice, grounds)):
                    path = folder / f"{photo.source}-{photo.path.stem}-{order}-{version}.jpg"
                    cv2.imwrite(str(path), picture, [cv2.IMWRITE_JPEG_QUALITY, 92])
                    made.append(
                        Exam(path, group, tuple(die.face for die in dice), "pips", dice, photo.sealed)
                    )
        index.write_bytes(pickle.dumps(made))
    exams: list[Exam] = pickle.loads(index.read_bytes())
    return exams
