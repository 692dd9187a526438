import numpy as np
import pytest

from dicetray_training.scenes import compose


@pytest.fixture(scope="session")
def throw():
    """Draws a throw in the tray: its picture, and its faces from left to right."""

    def draw(kind, seed, stock=None, width=768):
        rng = np.random.default_rng([99, seed])
        scene = compose.tray_throw(rng, stock or compose.Stock(), kind, compose.empty_tray(rng, width))
        pieces = sorted(scene.pieces, key=lambda piece: scene.camera.project(piece.top)[0])
        return scene.render()[0], tuple(piece.face for piece in pieces)

    return draw
