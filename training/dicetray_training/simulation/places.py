"""Where a simulated evening is played: in the tray as it is built, or on a table under a phone."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from dicetray_training.samples.cutouts import Cutout, cut_hand
from dicetray_training.scenes import bones, clutter, compose, floors, things
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.scene import Camera, Scene, light
from dicetray_training.sources import HANDS, backdrop, pixels_of, training_labels

WIDTH = 768


@dataclass(frozen=True)
class Props:
    """What the outside data adds. Without it, there are no bones, and tables and hands are all rendered."""

    stock: compose.Stock = field(default_factory=compose.Stock)
    hands: tuple[Cutout, ...] = ()


@cache
def load_props(outside: Path) -> Props:
    """Only photos that the networks were not trained on, though the hand is the one that they know."""
    if not all((outside / name).is_dir() for name in ("bones", "photos", "more-photos")):
        return Props()
    photos = [each for each in training_labels(outside, held_out=True) if not each.faces]
    shapes = bones.load_bones(outside / "bones", Path("build/training"))
    tables = [backdrop(each) for each in photos if each.source != HANDS]
    hands = tuple(cut_hand(pixels_of(each)) for each in photos if each.source == HANDS)
    return Props(compose.Stock(shapes, bones.LEFT_OUT_SHEEP, backdrops=tables), hands)


def tray(rng: Rng) -> Scene:
    return compose.empty_tray(rng, WIDTH)


def table(rng: Rng, stock: compose.Stock) -> Scene:
    """The phone is propped up or held, the lamp may be low, and things lie round the dice."""
    span, distance = rng.uniform(340, 430), rng.uniform(340, 520)
    tilt = np.radians(rng.uniform(12, 32) if rng.random() < 0.5 else abs(rng.normal(0, 5)))
    roll = rng.normal(0, 0.06)
    camera = Camera.aimed(distance, tilt, roll, distance * WIDTH / span, WIDTH, WIDTH * 11 // 16)
    floor, colouring = floors.wood_or_cloth(rng)
    if stock.backdrops and rng.random() < 0.4:
        floor = stock.backdrops[int(rng.integers(len(stock.backdrops)))]
        colouring = np.vstack([np.zeros(3), np.eye(3) * rng.uniform(0.6, 1.1)])
    stages = light(rng, colouring, span, harsh=rng.random() < 0.3)
    scene = Scene(stages, floor, camera, between(rng, 0.55, 1.2), rng.uniform(0, 1))
    scene.props = things.walls(rng, *compose.TRAY) if rng.random() < 0.3 else []
    for _ in range(rng.integers(3)):
        place = np.array([rng.choice([-1, 1]) * rng.uniform(110, 170), rng.uniform(-90, 90), 0])
        scene.props += [prop for prop in clutter.group(rng, scene, place) if _is_out_of_the_way(prop)]
    return scene


def _is_out_of_the_way(prop: things.Solid) -> bool:
    """Dice do not collide with clutter, so only flat things may lie where they roll."""
    return bool(prop["half"][2] < 2 or abs(prop["centre"][0]) - prop["reach"] > compose.TRAY[0] / 2)
