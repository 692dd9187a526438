"""A sheet of stickers that turn three blank 16 mm dice into Moguls dice."""

from PIL import Image, ImageDraw, ImageFont

DPI = 600
STICKER_MM = 13
FACES = ("green", "green", "blue", "blue", "black", "double")
"""One die's six, as the odds assume them."""
DICE = 4
"""One is spare."""

_MM = DPI / 25.4
_MARGIN_MM, _PITCH_MM = 10, 15


def sticker_box(row: int, column: int) -> tuple[int, int, int, int]:
    left, top = (round((_MARGIN_MM + _PITCH_MM * place) * _MM) for place in (column, row))
    return left, top, left + round(STICKER_MM * _MM), top + round(STICKER_MM * _MM)


def sheet() -> Image.Image:
    page = Image.new("RGB", (round(108 * _MM), round(92 * _MM)), "white")
    pen = ImageDraw.Draw(page)
    for row in range(DICE):
        for column, face in enumerate(FACES):
            left, top, right, bottom = sticker_box(row, column)
            pen.rounded_rectangle((left, top, right, bottom), 1.5 * _MM, outline="#d8d8d8", width=2)
            _symbol(pen, face, (left + right) / 2, (top + bottom) / 2)
    pen.line((10 * _MM, 75 * _MM, 60 * _MM, 75 * _MM), "black", 8)
    note = "Print at actual size: the line is 50 mm long.\nOne row makes one die. Use matt label paper."
    pen.multiline_text((10 * _MM, 77 * _MM), note, "black", ImageFont.load_default(3 * _MM), spacing=_MM)
    return page


def _symbol(pen: ImageDraw.ImageDraw, face: str, x: float, y: float) -> None:
    def diamond(shift: float, across: float, tall: float) -> None:
        corners = [(shift - across, 0), (shift, -tall), (shift + across, 0), (shift, tall)]
        pen.polygon([(x + dx * _MM, y + dy * _MM) for dx, dy in corners], "black")

    if face == "green":
        pen.ellipse((x - 4.7 * _MM, y - 4.7 * _MM, x + 4.7 * _MM, y + 4.7 * _MM), "#149646")
    elif face == "blue":
        pen.rectangle((x - 4.2 * _MM, y - 4.2 * _MM, x + 4.2 * _MM, y + 4.2 * _MM), "#1560c8")
    elif face == "black":
        diamond(0, 5.3, 5.3)
    else:
        diamond(-3, 2.8, 4.4)
        diamond(3, 2.8, 4.4)
