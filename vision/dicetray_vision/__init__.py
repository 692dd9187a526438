"""Pictures to dice, and frames to throws. Knows no game."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicetray_vision.dice import NO_DIE, Die, Picture, Reading, VisionError
from dicetray_vision.sights import Account, Rest, Rolling, Sight

if TYPE_CHECKING:
    from dicetray_vision.drawing import draw_reading
    from dicetray_vision.files import load_picture, video_frames
    from dicetray_vision.reader import Reader
    from dicetray_vision.teacher import Lesson, Teacher, undo_teaching
    from dicetray_vision.throws.watcher import Watcher

_LOADED_WHEN_USED = {
    "drawing": ("draw_reading",),
    "files": ("load_picture", "video_frames"),
    "reader": ("Reader",),
    "teacher": ("Lesson", "Teacher", "undo_teaching"),
    "throws.watcher": ("Watcher",),
}
"""So that whoever only passes dice on needs neither OpenCV nor onnxruntime."""

__all__ = [
    "NO_DIE",
    "Account",
    "Die",
    "Lesson",
    "Picture",
    "Reader",
    "Reading",
    "Rest",
    "Rolling",
    "Sight",
    "Teacher",
    "VisionError",
    "Watcher",
    "draw_reading",
    "load_picture",
    "undo_teaching",
    "video_frames",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LOADED_WHEN_USED.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
