"""Hold exposure and white balance still while hands come and go, and set them anew when the room changes."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicetray_vision import Picture

Controls = dict[str, Any]

METER_SECONDS = (0.8, 3.0)
"""The least and the most time that the camera gets to find its own exposure."""
CONFIRM_SECONDS = 1.5
ROOM_SECONDS = 4.0
"""A change of light must last this long, or it was a hand or a shadow."""
ROOM_CHANGE = 1.25
"""The ratio of pixel values, in any colour, that counts as a change: about two thirds of a stop."""


class _Phase(Enum):
    METERING = auto()
    CONFIRMING = auto()
    LOCKED = auto()


class ExposureLock:
    """Sees every frame with its metadata, and answers with the controls to set."""

    def __init__(self, flicker_period: int, least_gain: float) -> None:
        self._period = flicker_period
        self._least_gain = least_gain
        self._phase = _Phase.METERING
        self._since: float | None = None
        self._light = 0.0
        self._shutter = 0
        self._room = self._new_room = np.ones(3)
        self.ready = False
        """True once the exposure has first settled. Earlier frames are not worth reading."""

    def see(self, t: float, picture: Picture, metadata: Mapping[str, Any]) -> Controls:
        if self._since is None:
            self._since = t
        waited = t - self._since
        if self._phase is _Phase.METERING:
            return self._meter(t, waited, metadata)
        if self._phase is _Phase.CONFIRMING:
            return self._confirm(t, waited, picture, metadata)
        return self._watch_room(t, waited, picture)

    def _meter(self, t: float, waited: float, metadata: Mapping[str, Any]) -> Controls:
        if "ExposureTime" not in metadata or "AnalogueGain" not in metadata:
            self.ready = True  # This camera has nothing to lock.
            return {}
        # The control named AnalogueGain is the whole gain: what the sensor cannot give is made up digitally.
        gain = metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0)
        previous, self._light = self._light, metadata["ExposureTime"] * gain
        steady = abs(self._light - previous) <= 0.02 * previous
        if waited < METER_SECONDS[0 if steady else 1]:
            return {}
        self._shutter = self._flicker_free(metadata["ExposureTime"])
        self._phase, self._since = _Phase.CONFIRMING, t
        controls = {
            "AeEnable": False,
            "ExposureTime": self._shutter,
            "AnalogueGain": max(self._light / self._shutter, self._least_gain),
        }
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": tuple(metadata["ColourGains"])}
        return controls

    def _flicker_free(self, shutter: int) -> int:
        """Round the shutter time to whole pulses of mains light, unless one pulse would overexpose."""
        if not self._period or self._light < 0.95 * self._period * self._least_gain:
            return max(shutter, 1)
        return self._period * max(1, int(1.02 * shutter / self._period))

    def _confirm(self, t: float, waited: float, picture: Picture, metadata: Mapping[str, Any]) -> Controls:
        # Controls take a few frames to act, and the sensor rounds the time to whole lines.
        if waited >= 0.3 and abs(metadata["ExposureTime"] - self._shutter) <= 0.03 * self._shutter + 40:
            self._phase, self._since, self.ready = _Phase.LOCKED, t, True
            self._room = self._new_room = _colour(picture)
        elif waited > CONFIRM_SECONDS:
            self.ready = True  # Unlocked frames are better than none.
            return self._unlock(t)
        return {}

    def _watch_room(self, t: float, waited: float, picture: Picture) -> Controls:
        colour = _colour(picture)
        if _ratio(colour, self._room) < ROOM_CHANGE or _ratio(colour, self._new_room) > 1.1:
            self._new_room, self._since = colour, t
            return {}
        return self._unlock(t) if waited >= ROOM_SECONDS else {}

    def _unlock(self, t: float) -> Controls:
        self._phase, self._since = _Phase.METERING, t
        return {"AeEnable": True, "AwbEnable": True}


def _colour(picture: Picture) -> NDArray[np.float64]:
    """The median colour, which dice and a hand hardly move. An offset keeps dark noise from counting."""
    return np.asarray(np.median(picture[::32, ::32].reshape(-1, 3), axis=0) + 10.0)


def _ratio(one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
    return float(np.maximum(one / other, other / one).max())
