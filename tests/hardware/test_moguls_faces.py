from pathlib import Path

import cv2
import numpy as np

from dicetray_firmware.devices.virtual import VirtualTray, cubes
from dicetray_vision import Reader
from hardware.cad import moguls_faces

SHEET = Path(__file__).parents[2] / "hardware" / "pictures" / "moguls-faces.png"


def test_the_model_reads_blank_dice_with_the_printed_stickers_on_them(monkeypatch):
    sheet, textures = cv2.imread(str(SHEET)), np.zeros_like(cubes._textures("moguls"))
    texels = textures.shape[1]
    margin = round(texels * (1 - moguls_faces.STICKER_MM / 16) / 2)
    textures[..., :3] = 0.9
    for texture, face in zip(textures, cubes.SIDES["moguls"], strict=True):
        left, top, right, bottom = moguls_faces.sticker_box(0, moguls_faces.FACES.index(face))
        sticker = cv2.resize(
            sheet[top:bottom, left:right], (texels - 2 * margin,) * 2, interpolation=cv2.INTER_AREA
        )
        texture[margin:-margin, margin:-margin, :3] = 0.02 + 0.84 * (sticker / 255) ** 2.2
    monkeypatch.setattr(cubes, "_textures", lambda kind: textures)

    reader, faces = Reader("moguls"), ("green", "blue", "black", "double")
    for seed in range(900, 906):
        tray = VirtualTray(seed, lambda: 0.0)
        tray.throw("moguls", 4, faces=faces)
        assert reader.read(tray.frame_at(9)).faces == faces
