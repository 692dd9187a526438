"""Export the meshes, their pictures and the Moguls stickers."""

from pathlib import Path

import numpy as np
from manifold3d import Manifold

from dicetray_firmware.devices.matrix import numbered_blocks

from . import moguls_faces, parts
from .dimensions import Dimensions
from .drawing import Colour, draw
from .solids import Point, box, post, rounded, to_mesh, union

HARDWARE = Path(__file__).parents[1]
APART: dict[str, Point] = {
    "tray-left": (-45, 0, 0),
    "tray-right": (0, 0, 0),
    "mast-lower": (0, 50, 20),
    "mast-upper": (0, 50, 45),
    "pi-mount": (-40, 130, 30),
    "arm": (0, 0, 45),
    "light": (0, 0, 0),
    "panel": (50, 0, 0),
    "clamp-left": (50, 90, 60),
    "clamp-right": (50, 90, 60),
}
PLASTIC: list[Colour] = [(232, 170, 104), (240, 200, 150)]


def bought_parts(d: Dimensions) -> list[tuple[Manifold, Colour]]:
    """Rough shapes, only for the pictures. The LEDs show the test pattern."""
    stand, pitch, low = parts.panel_place(d), d.led_pitch, parts.WINDOW_ROW
    blocks = box((-16 * pitch, 16 * pitch), (low, low + 24 * pitch), (-parts.SKIN, -d.led_board_depth))
    lit = [
        post((column - 15.5) * pitch, low + (23.5 - row) * pitch, (-parts.SKIN, 0.2 - parts.SKIN), 3.6)
        for row, column in np.argwhere(numbered_blocks())
    ]
    buttons = union([post(x, row, (0, 4), diameter + 1) for x, row, diameter in parts.button_holes(d)])
    back, seam = d.floor_width / 2 + d.wall + d.mast_depth + 9, parts.mast_seam(d)
    pi = box((-28, 28), (back, back + 1.5), (seam - 42.5, seam + 42.5))
    ports = union(
        [box((x - 7, x + 7), (back + 1.5, back + 16), (seam + 25, seam + 45)) for x in (-18, 0, 18)]
    )
    return [
        (rounded(d.floor_length, d.floor_width, 6, (0, 1)), (36, 122, 82)),
        (blocks.transform(stand), (40, 36, 36)),
        (union(lit).transform(stand), (255, 96, 60)),
        (buttons.transform(stand), (225, 228, 232)),
        (pi, (60, 150, 70)),
        (ports, (200, 204, 210)),
        (post(0, 0, (d.lens_height, d.lens_height + d.lens_to_board), 11), (30, 30, 30)),
    ]


def main() -> None:
    d = Dimensions()
    printed, _ = parts.assembly(d)
    for part in printed:
        to_mesh(part.solid.transform(part.to_bed()[:3])).export(HARDWARE / "stl" / f"{part.name}.stl")

    pictures = HARDWARE / "pictures"
    whole = [(part.solid, PLASTIC[0]) for part in printed] + bought_parts(d)
    draw(whole, (-0.45, -1, 0.55), {}, 760).save(pictures / "front.png", optimize=True)
    draw(whole, (0.6, 1, 0.4), {}, 760).save(pictures / "back.png", optimize=True)
    apart = {part.name: part.solid.translate(APART[part.name]) for part in printed}
    middles = {name: tuple(np.reshape(solid.bounding_box(), (2, 3)).mean(0)) for name, solid in apart.items()}
    coloured = [(solid, PLASTIC[number % 2]) for number, solid in enumerate(apart.values())]
    draw(coloured, (-0.45, -1, 0.55), middles).save(pictures / "apart.png", optimize=True)

    stickers = moguls_faces.sheet()
    stickers.save(pictures / "moguls-faces.png", optimize=True, dpi=(moguls_faces.DPI,) * 2)
    undated = {"creationDate": None, "modDate": None}
    stickers.save(HARDWARE / "moguls-faces.pdf", "PDF", resolution=moguls_faces.DPI, quality=85, **undated)


if __name__ == "__main__":
    main()
