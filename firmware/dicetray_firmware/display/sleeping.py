"""The LEDs of a sleeping tray."""

import numpy as np

from dicetray_core.languages import ENGLISH, Translator
from dicetray_firmware.devices.device import Leds
from dicetray_firmware.display.frames import HEIGHT, WIDTH
from dicetray_firmware.display.glyphs import text
from dicetray_scorer.messages import say_in

LIT_SECONDS, PERIOD_SECONDS = 2.0, 5.0


def render_asleep(t: float, language: str = ENGLISH) -> Leds:
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    if t % PERIOD_SECONDS < LIT_SECONDS:
        # Translators: up to three words, one to a line, of seven letters at most. They do not scroll.
        words = Translator(language)(say_in("LEDs", "PRESS TO WAKE")).split(maxsplit=2)
        for top, word in zip((2, 9, 16), words, strict=False):
            dots = text(word)[:, :WIDTH]
            left = (WIDTH - dots.shape[1]) // 2
            frame[top : top + len(dots), left : left + dots.shape[1]] = dots
    return frame
