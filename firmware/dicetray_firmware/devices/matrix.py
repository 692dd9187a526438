"""The 32×24 LEDs: twelve MAX7219 chips in a chain, on three boards."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from luma.core.error import DeviceNotFoundError
from luma.core.interface import serial
from luma.core.legacy.font import TINY_FONT
from luma.led_matrix.const import max7219 as register
from luma.led_matrix.device import max7219
from PIL import Image

from dicetray_core.settings import Display, Settings
from dicetray_firmware.devices.device import Clock, Device, DeviceError, Leds
from dicetray_messages import say

HEIGHT, WIDTH = 24, 32
CHIPS = 12
REFRESH_SECONDS = 1.5


class Matrix(Device):
    """Any method may raise `DeviceError`; the next `refresh` that gets through restores the picture."""

    def __init__(self, settings: Settings, spi: Any = None, clock: Clock = time.monotonic) -> None:
        self._layout = settings.display
        self._level = settings.brightness
        self._clock = clock
        self._refreshed = clock()
        self._frame: Leds = np.zeros((HEIGHT, WIDTH), dtype=bool)
        with _spi_faults(), contextlib.ExitStack() as on_failure:
            # Without noop, luma loads RPi.GPIO, which is broken on a Pi 5.
            self._bus = serial.spi(spi=spi, gpio=serial.noop(), bus_speed_hz=self._layout.spi_hz)
            on_failure.callback(self._bus.cleanup)
            # Try the bus first, because luma never lets go of a device that failed while it was being made.
            self._bus.data([register.NOOP, 0] * CHIPS)
            self._chain = max7219(
                self._bus,
                WIDTH,
                HEIGHT,
                block_orientation=self._layout.block_orientation,
                contrast=self._level << 4,
            )
            on_failure.pop_all()

    def show(self, frame: Leds) -> None:
        if not np.array_equal(frame, self._frame):
            self._frame = frame.astype(bool)
            self._send_frame()

    def brightness(self, level: int) -> None:
        """Set the brightness, from 0, which is dim but not dark, to 15."""
        if level != self._level:
            self._level = level
            self._send(register.INTENSITY, level)

    def refresh(self) -> None:
        """Call on every tick. Noise on the wires corrupts registers, so all are sent anew now and then."""
        if self._clock() - self._refreshed >= REFRESH_SECONDS:
            self._refreshed = self._clock()
            self._send(register.DISPLAYTEST, 0)
            self._send(register.DECODEMODE, 0)
            self._send(register.SCANLIMIT, 7)
            self._send(register.INTENSITY, self._level)
            self._send_frame()
            self._send(register.SHUTDOWN, 1)

    def stay_lit(self) -> None:
        """Leave the picture up after closing, for the next program to replace."""
        self._chain.persist = True

    def close(self) -> None:
        """Go dark: the chips have their own supply, and would show a stale score all night."""
        try:
            self._chain.cleanup()
        except OSError:
            self._bus.cleanup()
        self._chain.cleanup = lambda: None  # luma calls it again at exit.

    def _send(self, address: int, value: int) -> None:
        with _spi_faults():
            self._chain.data([address, value] * CHIPS)

    def _send_frame(self) -> None:
        with _spi_faults():
            self._chain.display(Image.fromarray(_in_chain_order(self._frame, self._layout)))


def numbered_blocks() -> Leds:
    """The test pattern: 1 to 12 in reading order, each over a line. Any wrong order or turn shows."""
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    for chip in range(CHIPS):
        top, left = 8 * (chip // 4), 8 * (chip % 4)
        for place, digit in enumerate(str(chip + 1)):
            glyph = np.unpackbits(np.array([TINY_FONT[ord(digit)]], np.uint8), axis=0, bitorder="little")
            frame[top : top + 5, left + 4 * place :][:, :3] = glyph[glyph.any(axis=1)][:, glyph.any(axis=0)]
        frame[top + 6, left : left + 7] = True
    return frame


def _in_chain_order(frame: Leds, layout: Display) -> Leds:
    """Rearrange a frame to suit the wiring. luma's own reordering fails with several rows of blocks."""
    if layout.upside_down:
        frame = frame[::-1, ::-1]
    blocks = frame.reshape(3, 8, 4, 8)[np.argsort(layout.board_order)]
    if layout.reverse_blocks:
        blocks = blocks[:, :, ::-1]
    if layout.mirror_blocks:
        blocks = blocks[..., ::-1]
    return np.ascontiguousarray(blocks.reshape(HEIGHT, WIDTH))


@contextlib.contextmanager
def _spi_faults() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise DeviceError(say("the LEDs need spidev: run hardware/install.sh on the Pi")) from error
    except DeviceNotFoundError as error:
        raise DeviceError(
            say("SPI is off: put dtparam=spi=on in /boot/firmware/config.txt and reboot")
        ) from error
    except PermissionError as error:
        raise DeviceError(say("no permission to use SPI: add this user to the group 'spi'")) from error
    except OSError as error:
        raise DeviceError(
            say("SPI to the LEDs failed ({cause}): reboot the Pi", cause=error.strerror or str(error))
        ) from error
