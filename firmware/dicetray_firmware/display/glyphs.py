"""Letters and dice faces as small bitmaps."""

from functools import cache, lru_cache

import numpy as np
from anyascii import anyascii
from luma.core.legacy.font import LCD_FONT, TINY_FONT

from dicetray_firmware.devices.device import Leds


def bitmap(rows: str) -> Leds:
    return np.array([[dot == "#" for dot in row] for row in rows.split()])


# In luma's fonts these are hard to tell from others across a table.
_SMALL = {
    " ": bitmap(". . . . ."),
    "0": bitmap("### #.# #.# #.# ###"),
    "2": bitmap("### ..# ### #.. ###"),
    "3": bitmap("### ..# .## ..# ###"),
    "5": bitmap("### #.. ### ..# ###"),
    "M": bitmap("#...# ##.## #.#.# #...# #...#"),
    "N": bitmap("#..# ##.# #.## #..# #..#"),
    "O": bitmap(".#. #.# #.# #.# .#."),
    "S": bitmap(".## #.. .#. ..# ##."),
    "W": bitmap("#...# #...# #.#.# ##.## #...#"),
}
_LARGE = {
    " ": bitmap(". . . . . . ."),
    "0": bitmap(".###. #...# #...# #...# #...# #...# .###."),
}

_SYMBOLS = {
    "green": ".###. #...# #...# #...# .###.",
    "blue": "##### ##### ##### ##### #####",
    "black": "..#.. .###. ##### .###. ..#..",
    "double": "..... .#.#. ##### .#.#. .....",
    "convex": "..... .###. ##### ##### #####",
    "flat": "..... ..... ..... ##### #####",
    "concave": "..... #...# #...# ##.## #####",
    "sinuous": ".#### ##... .###. ...## ####.",
}
_NARROW_SYMBOLS = {"double": ".##. #### .##. #### .##."}
_NO_DIE = "..... ..... .###. ..... ....."


@cache
def die(face: str) -> Leds:
    """A face in five by five dots. Pips become numerals: at this size they would run into the next die's."""
    return np.pad(text(face), ((0, 0), (1, 1))) if face.isdigit() else bitmap(_SYMBOLS.get(face, _NO_DIE))


@cache
def narrow_die(face: str) -> Leds:
    """A face for a row of six dice, which leaves a symbol only four columns."""
    if face.isdigit():
        return die(face)
    return bitmap(_NARROW_SYMBOLS[face]) if face in _NARROW_SYMBOLS else np.delete(die(face), 2, axis=1)


def latin(words: str) -> str:
    """Spell words in the capitals that the fonts have: Ζωή becomes ZOI, and an emoji its name."""
    return " ".join("".join(char for char in anyascii(words).upper() if " " <= char <= "~").split())


@lru_cache(maxsize=256)
def text(words: str, *, large: bool = False) -> Leds:
    """Draw words five rows high, or seven if large."""
    letters = [np.pad(_letter(char, large), ((0, 0), (1, 0))) for char in latin(words) or " "]
    return np.hstack(letters)[:, 1:]


def _letter(char: str, large: bool) -> Leds:
    ours, font, rows = (_LARGE, LCD_FONT, slice(0, 7)) if large else (_SMALL, TINY_FONT, slice(1, 6))
    if char in ours:
        return ours[char]
    dots = np.unpackbits(np.array([font[ord(char)]], np.uint8), axis=0, bitorder="little")[rows].astype(bool)
    return np.asarray(dots[:, dots.any(axis=0)])
