"""The one decision about each candidate: whether it is a die, is read right, and lies flat."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dicetray_models import FACTS
from dicetray_vision.reading.candidate import Candidate, chance
from dicetray_vision.reading.classifier import NOTHING, Floats
from dicetray_vision.reading.finder import CLEAR_DETECTION
from dicetray_vision.reading.runtime import load_model

SURE = 0.95
"""A die is scored without a question from this confidence up."""
SHOWN, SHOWN_IF_ILLEGIBLE = 0.5, 0.8
"""The chances from which a thing in a picture is taken for a die. Most phantoms have no legible face."""
MAYBE = 0.1
"""A thing that is taken for no die still causes a question if its chance of being one is above this."""
AGREED = 0.9
"""So does one that the finder sees clearly, and that the classifier and the expert each give this chance."""
OUT_OF_LINE, EXTRA_LOGITS = (0.2, 0.35), (-4, 2)
"""Once a camera's flat cubes are known, straying from their lean says more than it does in one picture."""


def is_shown(candidate: Candidate) -> bool:
    return candidate.is_die > (SHOWN if candidate.legibility > 0.5 else SHOWN_IF_ILLEGIBLE)


def may_be_missed(candidate: Candidate) -> bool:
    """The judge may doubt what all three networks take for a die, but it cannot dismiss it."""
    if is_shown(candidate):
        return False
    opinions = (candidate.evidence, candidate.opinion)
    agreed = all(each is not None and 1 - np.exp(each[NOTHING]) > AGREED for each in opinions)
    return candidate.is_die > MAYBE or (agreed and candidate.detection.score > CLEAR_DETECTION)


class Judge:
    def __init__(self, model: Path) -> None:
        self._session = load_model(model, ["verdicts"], threads=1)

    def decide(self, candidates: Sequence[Candidate], facts: Floats) -> None:
        verdicts = self._session.run(None, {"facts": facts})[0].tolist()
        for candidate, (die, right, cocked) in zip(candidates, verdicts, strict=True):
            candidate.die_logit, candidate.face_right = die, chance(right)
            candidate.cocked_chance = chance(cocked)

    def decide_if_cocked(self, candidates: Sequence[Candidate], facts: Floats, are_cubes: bool) -> None:
        """From facts that the judge was not fitted to, which are good for this verdict alone."""
        extras = are_cubes * np.interp(facts[:, FACTS.index("out_of_line")], OUT_OF_LINE, EXTRA_LOGITS)
        verdicts = self._session.run(None, {"facts": facts})[0].tolist()
        for candidate, (_, _, cocked), extra in zip(candidates, verdicts, extras, strict=True):
            candidate.cocked_chance = chance(cocked + extra)
