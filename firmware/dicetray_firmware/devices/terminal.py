"""The terminal in place of LEDs and buttons."""

import contextlib
import os
import re
import select
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Sequence
from typing import TextIO

import numpy as np

from dicetray_firmware.devices.device import Device, Leds

_LIT, _UNLIT, _PLAIN = "\x1b[38;5;202;48;5;232m", "\x1b[38;5;236;48;5;232m", "\x1b[0m"
_WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m"
_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
_KEY_SEQUENCE = re.compile(r"\x1b(\[[0-9;]*[ -~]|O.)")
_WINDOWS_KEY_PREFIXES = (b"\0", b"\xe0")
"""An arrow or function key comes as one of these and a letter. Both are dropped, or Down would type P."""


class Terminal(Device):
    """Draws in place on a terminal; into a pipe or a log, it prints a frame only when the words change.

    `on_key` gets each character as typed ("1", "k", "K", " ", "\\n") on another thread, and only enqueues.
    Without it, standard input is left alone.
    """

    def __init__(
        self, on_key: Callable[[str], object] | None, out: TextIO | None = None, keys: TextIO | None = None
    ) -> None:
        if sys.platform == "win32":
            import colorama

            colorama.just_fix_windows_console()  # Without this, the classic console would print the escapes.
        self._out: TextIO | None = out or sys.stdout
        self._in_place = _is_foreground(self._out) and os.environ.get("TERM") != "dumb"
        self._shown: object = None
        self._height = 0
        self._closed = threading.Event()
        self._undo = contextlib.ExitStack()
        if on_key is not None:
            with contextlib.suppress(AttributeError, OSError, ValueError):  # Standard input is closed.
                self._listen(keys or sys.stdin, on_key)

    def show(self, frame: Leds, lines: Sequence[str], qr_code: Leds | None = None) -> None:
        """A `qr_code`, given as its light squares, takes the place of the LEDs where it can be drawn."""
        is_code = qr_code is not None and self._has_unicode
        if qr_code is not None and is_code:
            frame = np.pad(qr_code, ((0, len(qr_code) % 2), (0, 0)), constant_values=True)
        lines = ["".join(c if c.isprintable() else " " for c in line) for line in lines]
        columns, rows = shutil.get_terminal_size()
        state = (frame.tobytes(), lines, columns, rows) if self._in_place else lines
        if state == self._shown:
            return
        self._shown = state
        if not self._in_place:
            self._write("\n".join([*self._small(frame), *lines, "\n"]))
            return
        lines = [part for line in lines for part in textwrap.wrap(line, max(columns - 1, 1)) or [""]]
        roomy = self._has_unicode and columns > 2 * frame.shape[1] and rows >= len(frame) + 12
        colour = _WHITE_ON_BLACK if is_code else _LIT
        leds = _dots(frame) if roomy and not is_code else [_paint(colour, row) for row in self._small(frame)]
        # Wrapping is off, and the screen never overfull, so that counting lines finds the top again.
        screen = [*leds, *lines][: max(rows - 1, 1)]
        home = f"\x1b[{self._height}F" if self._height else _HIDE_CURSOR
        self._write(f"{home}\x1b[?7l" + "".join(f"\x1b[2K{row}\n" for row in screen) + "\x1b[J\x1b[?7h")
        self._height = len(screen)

    def close(self) -> None:
        self._closed.set()
        self._undo.close()
        if self._height:
            self._write(_SHOW_CURSOR)
            self._height = 0

    @property
    def _has_unicode(self) -> bool:
        return (getattr(self._out, "encoding", None) or "utf").lower().startswith("utf")

    def _small(self, frame: Leds) -> list[str]:
        if not self._has_unicode:
            return ["".join(".#"[lit] for lit in row) for row in frame.tolist()]
        return ["".join(" ▀▄█"[pair] for pair in row) for row in frame[0::2] + 2 * frame[1::2]]

    def _write(self, text: str) -> None:
        if self._out is not None:
            encoding = self._out.encoding or "utf-8"
            try:
                self._out.write(text.encode(encoding, "replace").decode(encoding))
                self._out.flush()
            except (OSError, ValueError):  # Nobody is watching any more; the game goes on.
                self._out = None

    def _listen(self, keys: TextIO, on_key: Callable[[str], object]) -> None:
        if sys.platform == "win32":
            read = self._read_console
        else:
            import termios
            import tty

            descriptor = keys.fileno()
            if keys.isatty():
                if not _is_foreground(keys):  # Touching the terminal would suspend a background job.
                    return
                self._undo.callback(_restore, descriptor, termios.tcgetattr(descriptor))
                tty.setcbreak(descriptor, termios.TCSANOW)

            def read() -> bytes | None:
                return os.read(descriptor, 256) if select.select([descriptor], [], [], 0.1)[0] else None

        reader = threading.Thread(target=self._pass_keys, args=(read, on_key), name="keys", daemon=True)
        reader.start()
        self._undo.callback(reader.join)

    def _read_console(self) -> bytes | None:
        if sys.platform == "win32":
            import msvcrt

            if msvcrt.kbhit():
                if (key := msvcrt.getch()) not in _WINDOWS_KEY_PREFIXES:
                    return key
                if msvcrt.kbhit():
                    msvcrt.getch()
        self._closed.wait(0.02)
        return None

    def _pass_keys(self, read: Callable[[], bytes | None], on_key: Callable[[str], object]) -> None:
        with contextlib.suppress(OSError):
            while not self._closed.is_set() and (typed := read()) != b"":
                # The left arrow is ESC [ D, and the down arrow ends in B: neither may press a button.
                for key in _KEY_SEQUENCE.sub("", (typed or b"").decode(errors="ignore")):
                    on_key("\n" if key == "\r" else key)


def _restore(descriptor: int, mode: list[object]) -> None:
    import termios

    with contextlib.suppress(termios.error):  # The window was closed.
        termios.tcsetattr(descriptor, termios.TCSANOW, mode)  # type: ignore[arg-type]


def _is_foreground(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    try:
        return os.tcgetpgrp(stream.fileno()) == os.getpgrp()
    except (AttributeError, OSError):  # Windows, or a terminal that does not control us.
        return True


def _dots(frame: Leds) -> list[str]:
    return ["".join(_paint(_LIT, "● ") if lit else _paint(_UNLIT, "· ") for lit in row) for row in frame]


def _paint(colour: str, text: str) -> str:
    return text if os.environ.get("NO_COLOR") else f"{colour}{text}{_PLAIN}"


def log(text: str) -> None:
    with contextlib.suppress(OSError):  # The log may be on the very disk that is full.
        print(f"dicetray: {text}", file=sys.stderr)
