"""Finding cocked dice. Seen alone, one looks like a flat die seen aslant, so each is held against the others.

Every flat die leans, to the camera, by the camera's own tilt plus so much for each pixel off centre.
"""

from collections.abc import Sequence

import numpy as np

from dicetray_models import Pose
from dicetray_vision.candidate import Candidate
from dicetray_vision.reading import Picture

USUAL_SPREAD = 0.9
"""Lean for each picture's length off centre, with an ordinary lens."""
OUT_OF_LINE = 0.3
"""The sine of 17°."""
LOOKS_COCKED = 1.0
"""The classifier's logit, which runs high because it was trained on far more cocked dice than play has."""


def _out_of_line(places: np.ndarray, leans: np.ndarray, which: int) -> float:
    """How far one die's lean is from what the others foretell."""
    others = np.arange(len(places)) != which
    place, lean = places[others].mean(0), leans[others].mean(0)
    across, along = places[others] - place, leans[others] - lean
    spread = np.clip(((across * along).sum() + 0.02 * USUAL_SPREAD) / ((across**2).sum() + 0.02), 0, 1.6)
    doubt = 1 + abs(places[which] - place).max() * 0.03 / ((across**2).sum() + 0.02)
    return float(np.linalg.norm(leans[which] - lean - spread * (places[which] - place)) / doubt)


def mark_cocked(candidates: Sequence[Candidate], picture: Picture, flat: Sequence[Candidate] = ()) -> None:
    """`flat` are dice that the same camera has seen lying flat before."""
    dice = [each for each in candidates if each.is_die > 0.5]
    for die in dice:
        die.cocked = bool(die.pose[Pose.COCKED] > LOOKS_COCKED)
    everyone = [*dice, *flat]
    if len(everyone) < 2 or not dice:
        return
    places = np.array([(each.spot.x, each.spot.y) for each in everyone]) / max(picture.shape[:2])
    leans = np.array([each.pose[Pose.LEAN_X : Pose.COCKED] for each in everyone])
    strays = [_out_of_line(places, leans, which) for which in range(len(dice))]
    # One cocked die puts the others a little out of line too, so only the worst is blamed.
    worst = max(range(len(dice)), key=lambda which: strays[which] + 0.02 * dice[which].pose[Pose.COCKED])
    dice[worst].cocked |= strays[worst] > OUT_OF_LINE
