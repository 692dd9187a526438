"""The app's icons, and the drawn throws that a visitor with no dice can try."""

from itertools import product
from pathlib import Path

import cv2
from PIL import Image, ImageDraw

from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_models import FACES

SAMPLES, MOST_IN_A_SAMPLE = 2, 6


def write_samples(folder: Path) -> None:
    folder.mkdir()
    handfuls = product(FACES, range(1, MOST_IN_A_SAMPLE + 1), range(SAMPLES))
    for seed, (kind, count, number) in enumerate(handfuls):
        (tray := VirtualTray(seed, lambda: 0.0)).throw(kind, count)
        middle = tray.frame_at(60)[:, 144:-144]
        cv2.imwrite(str(folder / f"{kind}-{count}-{number}.jpg"), middle, [cv2.IMWRITE_JPEG_QUALITY, 60])


def write_icons(folder: Path) -> None:
    """The die of `icon.svg`, on a whole square, since a phone cuts its own corners."""
    unit = 16
    pen = ImageDraw.Draw(icon := Image.new("RGB", (64 * unit, 64 * unit), "#1b6548"))
    pen.rounded_rectangle([unit * side for side in (13, 13, 51, 51)], 8 * unit, "#fbf5e6")
    for x, y in (*product((22.5, 41.5), repeat=2), (32, 32)):
        box = [unit * side for side in (x - 3.8, y - 3.8, x + 3.8, y + 3.8)]
        pen.ellipse(box, "#c8402a" if x == 32 else "#1d211f")
    icon = icon.rotate(12, Image.Resampling.BICUBIC, fillcolor="#1b6548")
    for side in (192, 512):
        icon.resize((side, side), Image.Resampling.LANCZOS).save(folder / f"icon-{side}.png")
