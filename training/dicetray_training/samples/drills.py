"""Scenes of which only close-ups are rendered, which is quick. Rare dice have a larger share here."""

import copy

import numpy as np

from dicetray_training.samples.rendered import IN_THE_TRAY, TRAINING_SEED, close_ups_of, training_tray
from dicetray_training.scenes import compose

SCENES = {"assorted": 50, "astragali": 24, "symbols": 40, "moguls": 12, "pips": 20}
"""For each portion. Those of pips have one die on top of another."""
TRAY_SCENES = {"pips": 70, "astragali": 130}
AWKWARD = 0.3


def drills(stock: compose.Stock, seed: int) -> np.ndarray:
    close_ups = []
    for number, kind in enumerate(kind for kind, count in SCENES.items() for _ in range(count)):
        rng = np.random.default_rng([TRAINING_SEED, seed, number, 2])
        if rng.random() < (2 if kind == "pips" else 1) * IN_THE_TRAY:
            scene, tray = compose.tray_throw(rng, stock, kind, training_tray(rng, 384)), compose.TRAY
        else:
            scene, tray = compose.any_table(rng, stock, kind, 320, 240), None
        if kind == "pips" and scene.pieces and not any(each.cocked or each.held for each in scene.pieces):
            compose.upset(rng, scene, copy.deepcopy(scene.pieces[0]), tray, stacked=1)
        close_ups += close_ups_of(rng, scene, most=2 if kind == "pips" else 5)
    return np.concatenate(close_ups)


def tray_drills(stock: compose.Stock, seed: int) -> np.ndarray:
    """The tray's usual dice. Among all the others, translucent ones and bones are not learnt well enough."""
    close_ups = []
    for number, kind in enumerate(kind for kind, count in TRAY_SCENES.items() for _ in range(count)):
        rng = np.random.default_rng([TRAINING_SEED, seed, number, 3])
        scene = compose.tray_throw(rng, stock, kind, training_tray(rng, 384), awkward=rng.random() < AWKWARD)
        close_ups += close_ups_of(rng, scene, most=5)
    return np.concatenate(close_ups)
