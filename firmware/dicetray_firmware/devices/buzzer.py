"""Tunes on a passive piezo."""

import queue
import threading
from collections.abc import Sequence

from gpiozero import TonalBuzzer
from gpiozero.tones import Tone

from dicetray_core.settings import Settings
from dicetray_core.settings.schema import BUZZER
from dicetray_firmware.devices.gpio import PinDevice, PinFactory

Note = tuple[float, float]
"""Hertz, from 220 to 3520 or 0 for a rest, and seconds."""


class Buzzer(PinDevice):
    def __init__(self, settings: Settings, pin_factory: PinFactory = None) -> None:
        self._tunes: queue.SimpleQueue[Sequence[Note] | None] = queue.SimpleQueue()
        with self._claiming(BUZZER, settings, pin_factory) as factory:
            piezo = TonalBuzzer(settings.pins.buzzer, mid_tone="A5", octaves=2, pin_factory=factory)
            self._piezo = self._owned.enter_context(piezo)
        player = threading.Thread(target=self._play_tunes, name="buzzer", daemon=True)
        player.start()
        self._owned.callback(player.join)
        self._owned.callback(self._tunes.put, None)

    def play(self, notes: Sequence[Note]) -> None:
        """Return at once. A new tune cuts short the one that is playing."""
        self._tunes.put(notes)

    def _play_tunes(self) -> None:
        notes: Sequence[Note] | None = ()
        while notes is not None:
            hz, seconds = notes[0] if notes else (0, None)
            rest = notes[1:]
            self._piezo.play(Tone(frequency=hz) if hz > 0 else None)
            try:
                notes = self._tunes.get(timeout=seconds)
            except queue.Empty:
                notes = rest
        self._piezo.stop()
