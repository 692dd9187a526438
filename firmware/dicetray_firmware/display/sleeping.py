"""The LEDs of a sleeping tray."""

import numpy as np

from dicetray_firmware.display.frames import HEIGHT, WIDTH
from dicetray_firmware.display.glyphs import Leds, text

LIT_SECONDS, PERIOD_SECONDS = 2.0, 5.0


def render_asleep(t: float) -> Leds:
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    if t % PERIOD_SECONDS < LIT_SECONDS:
        for top, word in ((2, "PRESS"), (9, "TO"), (16, "WAKE")):
            dots = text(word)
            left = (WIDTH - dots.shape[1]) // 2
            frame[top : top + len(dots), left : left + dots.shape[1]] = dots
    return frame
