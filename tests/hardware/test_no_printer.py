import math
import re
from pathlib import Path

from dicetray_core.camera.quality import LEAST_PIXELS

PAGE = (Path(__file__).parents[2] / "docs/cameras.md").read_text(encoding="utf-8")
DIE = 1.6


def test_each_height_shows_the_whole_tray_with_a_tenth_to_spare_and_enough_pixels_a_die():
    trays = re.findall(r"(\d+) × (\d+) cm", next(line for line in PAGE.splitlines() if "| Camera" in line))
    cameras = re.findall(r"\| (\d+)° × (\d+)° \|(.*)", PAGE)
    assert (len(trays), len(cameras)) == (3, 4)
    for *view, heights in cameras:
        spans = [2 * math.tan(math.radians(int(angle) / 2)) for angle in view]
        for tray, height in zip(trays, map(int, re.findall(r"\d+", heights)), strict=True):
            least = DIE + max(1.1 * int(side) / span for side, span in zip(tray, spans, strict=True))
            assert height == math.ceil(least), (view, tray)
            assert DIE * 1152 / (spans[0] * height) >= LEAST_PIXELS
