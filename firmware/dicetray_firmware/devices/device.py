"""What all devices share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dicetray_core.errors import DeviceError

__all__ = ["Clock", "Device", "DeviceError", "Leds", "board_model", "is_pi"]

Clock = Callable[[], float]
Leds = NDArray[np.bool_]

_MODEL = Path("/proc/device-tree/model")


class Device(ABC):
    @abstractmethod
    def close(self) -> None:
        """Let go of the device. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def board_model() -> str:
    """Such as "Raspberry Pi 5 Model B Rev 1.0"; empty on a PC."""
    try:
        return _MODEL.read_text().strip("\0\n")
    except OSError:
        return ""


def is_pi() -> bool:
    return board_model().startswith("Raspberry Pi")
