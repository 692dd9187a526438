"""Numerals, words and icons from real typefaces, as masks from 0 to 1."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from dicetray_training.scenes.colours import Rng
from dicetray_training.scenes.geometry import Floats

SHARE = Path("/usr/share")
TYPEFACES = {
    "fonts-texgyre": (
        "texmf/fonts/opentype/public/tex-gyre/*-regular.otf",
        "texmf/fonts/opentype/public/tex-gyre/*-bold.otf",
        "texmf/fonts/opentype/public/tex-gyre/texgyreheros*.otf",
        "texmf/fonts/opentype/public/tex-gyre/texgyrechorus*.otf",
    ),
    "fonts-b612": ("fonts/opentype/b612/B612-[BR]*[dr].otf",),
    "fonts-cabin": ("fonts/opentype/cabin/Cabin-[BR]*[dr].otf",),
    "fonts-comic-neue": ("fonts/opentype/comic-neue/ComicNeue-Bold.otf",),
    "fonts-dejavu-core": (
        "fonts/truetype/dejavu/DejaVuSans.ttf",
        "fonts/truetype/dejavu/DejaVuSe*f-Bold.ttf",
    ),
    "fonts-dosis": ("fonts/opentype/dosis/Dosis-Bo*.otf",),
    "fonts-lato": ("fonts/truetype/lato/Lato-[BR]*[dkr].ttf",),
    "fonts-league-spartan": ("fonts/opentype/league-spartan/LeagueSpartan-[BMR]*.otf",),
    "fonts-liberation2": ("fonts/truetype/liberation2/LiberationS*-[BR]*[dr].ttf",),
    "fonts-linuxlibertine": (
        "fonts/opentype/linux-libertine/Lin*_R.otf",
        "fonts/opentype/linux-libertine/*_RB.otf",
    ),
    "fonts-lobster": ("fonts/opentype/lobster/*.otf",),
    "fonts-open-sans": ("fonts/truetype/open-sans/OpenSans-[BCR]*[dr].ttf",),
    "fonts-play": ("fonts/opentype/play/*.otf",),
    "fonts-quicksand": ("fonts/truetype/quicksand/Quicksand-[BM]*.ttf",),
    "fonts-roboto-unhinted": ("fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-[BMR]*[dmr].ttf",),
    "fonts-sil-andika": ("fonts/truetype/andika/Andika-[BR]*[dr].ttf",),
}
"""Debian's packages, and the files that are taken from each."""
ICON_PACKAGE, ICON_FILE = "fonts-font-awesome", "fonts/truetype/font-awesome/fontawesome-webfont.ttf"
ICON_CODES = range(0xF000, 0xF2E1)
LIKE_A_FACE = frozenset(
    "\uf009\uf033\uf04c\uf04d\uf068\uf07d\uf07e\uf0c8\uf10c\uf111\uf129\uf12a\uf140\uf141\uf142"
    "\uf175\uf176\uf177\uf178\uf192\uf1db\uf22d\uf2d1"
)
"""Icons that anyone would take for pips, a numeral 1 or a Moguls symbol."""
DRAWN_PIXELS = 72


class MissingFonts(Exception):
    """One line, fit for the user."""


@dataclass(frozen=True)
class Fonts:
    """The default has only Pillow's own typeface, which training never puts on a die."""

    typefaces: tuple[Path | None, ...] = (None,)
    icon_file: Path | None = None
    icons: str = ""

    def any_typeface(self, rng: Rng) -> Path | None:
        return self.typefaces[int(rng.integers(len(self.typefaces)))]

    def any_icon(self, rng: Rng) -> Floats:
        return mask_of(str(rng.choice(list(self.icons or "&@%?"))), self.icon_file)


@cache
def installed_fonts() -> Fonts:
    wanted = {**TYPEFACES, ICON_PACKAGE: (ICON_FILE,)}
    found = {
        name: [file for each in files for file in sorted(SHARE.glob(each))] for name, files in wanted.items()
    }
    if missing := [name for name, files in found.items() if not files]:
        raise MissingFonts(f"training draws dice with these fonts: apt install {' '.join(missing)}")
    (icon_file,) = found.pop(ICON_PACKAGE)
    absent = mask_of("\uf00f", icon_file)
    icons = [icon for icon in map(chr, ICON_CODES) if icon not in LIKE_A_FACE]
    drawn = (
        icon for icon in icons if (mask := mask_of(icon, icon_file)).any() and mask.shape != absent.shape
    )
    return Fonts(tuple(file for files in found.values() for file in files), icon_file, "".join(drawn))


@lru_cache(maxsize=2048)
def font_of(typeface: Path | None, pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(typeface, pixels) if typeface else ImageFont.load_default(pixels)


@lru_cache(maxsize=4096)
def mask_of(text: str, typeface: Path | None) -> Floats:
    """Cropped to its ink, with a small margin."""
    image = Image.new("L", (DRAWN_PIXELS * (len(text) + 2), 2 * DRAWN_PIXELS))
    ImageDraw.Draw(image).text(
        (DRAWN_PIXELS / 2, DRAWN_PIXELS / 4), text, 255, font_of(typeface, DRAWN_PIXELS)
    )
    return np.pad(np.asarray(image.crop(image.getbbox()), np.float32) / 255, 3)


def stamped(
    mask: Floats, side: int, height: float, at: tuple[float, float] = (0, 0), wide: float = 1, turn: float = 0
) -> Floats:
    """On a square of `side` pixels. `height` and `at` are shares of the square, measured from its middle."""
    down = max(2, round(height * side))
    across = max(2, round(down * wide * mask.shape[1] / mask.shape[0]))
    small = cv2.resize(mask, (across, down), interpolation=cv2.INTER_AREA)
    middle = (across - 1) / 2, (down - 1) / 2
    matrix = cv2.getRotationMatrix2D(middle, np.degrees(turn), 1)
    matrix[:, 2] += (side - 1) / 2 + side * np.array(at) - middle
    return np.asarray(cv2.warpAffine(small, matrix, (side, side)), np.float32)
