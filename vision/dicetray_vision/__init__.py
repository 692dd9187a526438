"""Pictures to dice, and frames to throws. Knows no game."""

from dicetray_vision.reading import NO_DIE, Die, Picture, Reading, VisionError
from dicetray_vision.sights import Rest, Rolling, Sight

__all__ = ["NO_DIE", "Die", "Picture", "Reading", "Rest", "Rolling", "Sight", "VisionError"]
