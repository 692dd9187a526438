"""Several small pictures of one table, as dice, light and hands come and go."""

from dataclasses import replace

import cv2
import numpy as np

from dicetray_training.samples.cutouts import Cutout
from dicetray_training.samples.rendered import TRAINING_SEED, any_scene
from dicetray_training.scenes import colours, compose, things
from dicetray_training.scenes.colours import Rng, between
from dicetray_training.scenes.geometry import DISC
from dicetray_training.scenes.scene import Scene, light

SHRINK = 0.5
NARROWEST = 110
"""Millimetres across a view that has room for a hand."""


def _cup(rng: Rng, scene: Scene) -> things.Solid:
    """Under the palm, upright or tipped to pour."""
    radius, half_height = rng.uniform(30, 48), rng.uniform(35, 50)
    axes = things.tip(rng.choice([0, rng.uniform(0, 1.8)]), rng.uniform(0, 7)).T
    x, y, z = scene.hand[0]["centre"] + rng.normal(0, 25, 3) * (1, 1, 0)
    look = {"mottle": rng.random(), "grain": between(rng, 0.03, 0.5), "gloss": between(rng, 0.1, 1.5)}
    centre = x, y, z - 12 - half_height * abs(axes[2, 2])
    return things.solid(
        centre, (radius, radius, half_height), colours.paint(rng), 4, shape=DISC, axes=axes, **look
    )


def _frame(rng: Rng, scene: Scene, with_a_hand: bool) -> Cutout:
    kept = rng.choice([0, rng.random(), 1])
    lying = [piece for piece in scene.pieces if not piece.held and rng.random() < kept]
    scene, camera = replace(scene, pieces=lying, hand=[]), scene.camera
    span = camera.width / camera.pixels_per_mm(np.zeros(3))
    if rng.random() < 0.1:  # A lamp is switched, or someone's shadow falls on the table.
        lit, scene.stage = light(rng, scene.stage[0]["floor_colours"], span, harsh=True), scene.stage.copy()
        for name in ("shade",) if rng.random() < 0.6 else ("lamp_at", "lamp_colour", "sky"):
            scene.stage[name] = lit[name]
    if with_a_hand and span > NARROWEST:
        compose.reach_in(rng, scene, [])
        scene.hand += [_cup(rng, scene)] if rng.random() < 0.2 else []
        if rng.random() < 0.35:  # It is drawn back, so that only fingers or its shadow may show.
            back = scene.hand[2]["centre"] - scene.hand[0]["centre"]
            back *= rng.uniform(0, 0.9) * np.array([1, 1, 0.3])
            for part in scene.hand:
                part["centre"] += back
    middle = (camera.width - 1) / 2, (camera.height - 1) / 2
    pixels, ids = scene.render(
        camera.window(*middle, int(camera.width * SHRINK), int(camera.height * SHRINK), SHRINK)
    )
    hand = (ids >= len(lying)) & (ids < len(lying) + len(scene.hand))
    return Cutout(np.asarray(cv2.GaussianBlur(pixels, (3, 3), 0.6), np.uint8), hand.astype(np.float32))


def hand_scenes(stock: compose.Stock, seed: int, count: int) -> list[list[Cutout]]:
    """For each scene, two frames with no hand and two with one."""
    scenes = []
    for number in range(count):
        rng = np.random.default_rng([TRAINING_SEED, seed, number, 1])
        scene = any_scene(rng, stock)
        scenes.append([_frame(rng, scene, with_a_hand) for with_a_hand in (False, False, True, True)])
    return scenes
