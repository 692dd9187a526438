"""Where the tray's lamps should be: the same throws, rendered and read under each place for them.

The place was chosen by geometry: no flat top face can mirror a lamp there, so the lens needs no polariser. A
few hundred throws do not part the best two places.
"""

from pathlib import Path

import click
import numpy as np

from dicetray_models import FINDER
from dicetray_training.evaluation.throws import photograph
from dicetray_training.scenes import compose
from dicetray_vision import Reader

PLACES = {
    "beside the lens": compose.LAMPS_BESIDE_THE_LENS,
    "on the mast": ((-45, 150, 130), (45, 150, 130)),
    "on the rim": ((-135, 0, 50), (135, 0, 50)),
    "as built": compose.BUILT.lamps,
}
THROWS_PER_TRAY = 25
POLISHED = 1, 3000
"""The gloss and polish of a surface that mirrors 4% of the light, as smooth plastic does."""


@click.command()
@click.option("--trays", default=12, help=f"How many rooms and felts, each with {THROWS_PER_TRAY} throws.")
@click.option("--polished", is_flag=True, help="Give every die the shine of a new casino die.")
@click.option("--models", type=click.Path(exists=True, path_type=Path), default=FINDER.parent)
def main(trays: int, polished: bool, models: Path) -> None:
    """Compare places for the lamps, on throws of pipped dice."""
    reader = Reader("pips", _models=models)
    for name, lamps in PLACES.items():
        exact = asked = 0
        for number in range(trays):
            tray = compose.empty_tray(np.random.default_rng([5, number]), lamps=lamps)
            empty = tray.render()[0]
            for throw in range(THROWS_PER_TRAY):
                rng = np.random.default_rng([5, number, throw])
                scene = compose.tray_throw(rng, compose.Stock(), "pips", tray)
                for piece in scene.pieces if polished else ():
                    piece.solid["gloss"], piece.solid["polish"] = POLISHED
                reading = reader.read(photograph(rng, scene, empty))
                exact += sorted(reading.faces) == sorted(piece.face for piece in scene.pieces)
                asked += not reading.sure
        click.echo(f"{name}: {exact} of {trays * THROWS_PER_TRAY} exact, {asked} asked about")


if __name__ == "__main__":
    main()
