"""What a page that films says about its camera and its frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from dicetray_core.errors import Refusal
from dicetray_core.settings.calibration import Area
from dicetray_messages import say

SILENCE_SECONDS = 2.5
"""The page reports every second even when nothing moves, so a silence this long is a fault."""
AIMING = say("the phone is being aimed: throws count once Start is pressed on it")
MOST_IN_BATCH = 30
LATEST_SECONDS = 1e11
"""The limit on a frame's time. Any clock fits, and a float this large still tells frames apart."""

Seconds = Annotated[float, Field(gt=-LATEST_SECONDS, lt=LATEST_SECONDS)]


class About(BaseModel):
    """What the page says about itself, in the query, since the body holds pictures."""

    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    sender: str = Field(max_length=64)
    area: Annotated[Area, Field(min_length=3, max_length=64)] | None = None
    frames: list[tuple[Seconds, Annotated[int, Field(ge=0)]]] = Field([], max_length=MOST_IN_BATCH)
    """Each frame's time and its picture's length, which is 0 where nothing has changed."""
    degrees: FiniteFloat | None = None
    stop: bool = False

    def frames_in(self, content: bytes) -> Iterator[tuple[float, bytes | None]]:
        ends = [0, *accumulate(length for _, length in self.frames)]
        if ends[-1] != len(content):
            raise Refusal(400, say("the frames' lengths do not add up to the body's"))
        for (stamp, _), (start, end) in zip(self.frames, pairwise(ends), strict=True):
            yield stamp, content[start:end] or None


@dataclass(frozen=True, eq=False)
class Framing:
    """One aiming of a camera that people set up by hand, with the playing area that they drew."""

    area: Area | None
    follows_aiming: bool = False
    """True if the camera has just been aimed, so the dice in view were laid out for that and are no throw."""
