"""Pictures to dice, and frames to throws. Knows no game."""

from dicetray_vision.dice import NO_DIE, Die, Picture, Reading, VisionError
from dicetray_vision.drawing import draw_reading
from dicetray_vision.files import load_picture, video_frames
from dicetray_vision.reader import Reader
from dicetray_vision.teacher import Lesson, Teacher, undo_teaching
from dicetray_vision.throws.sights import Account, Rest, Rolling, Sight
from dicetray_vision.throws.watcher import Watcher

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
