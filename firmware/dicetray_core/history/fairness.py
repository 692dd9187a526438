"""Whether dice fall as they are assumed to.

People look at the verdict again and again as throws add up, and a chi-squared test looked at so would
sooner or later accuse fair dice. So each face has a confidence sequence instead (a beta-binomial mixture,
bounded by Ville's inequality), which holds at all times at once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import lgamma, log

from dicetray_messages import face_in_words, joined, plural, say

FALSE_ALARMS = 0.01
"""The highest chance that dice which fall as assumed are ever called uneven, however often one looks."""
ENOUGH_DICE = 200
_PRIOR_DICE = 30


class Verdict(StrEnum):
    TOO_FEW = "too few throws"
    AS_ASSUMED = "as assumed"
    UNEVEN = "not as assumed"


@dataclass(frozen=True)
class FaceRate:
    face: str
    count: int
    rate: float
    assumed: float
    low: float
    high: float

    @property
    def differs(self) -> bool:
        return not self.low <= self.assumed <= self.high

    @property
    def text(self) -> str:
        if self.rate > self.assumed:
            return say("{face} comes up too often", face=face_in_words(self.face))
        return say("{face} comes up too seldom", face=face_in_words(self.face))


@dataclass(frozen=True)
class Fairness:
    kind: str
    dice: int
    faces: tuple[FaceRate, ...]
    verdict: Verdict

    @property
    def text(self) -> str:
        if self.verdict is Verdict.TOO_FEW:
            return plural(
                "Too few throws to tell: {count} dice so far, and it takes {enough}.",
                "Too few throws to tell: {count} dice so far, and it takes {enough}.",
                self.dice,
                enough=ENOUGH_DICE,
            )
        parts = {"dice": self.dice, "faces": joined(", ", (each.text for each in self.faces if each.differs))}
        if self.verdict is Verdict.AS_ASSUMED:
            if self.kind == "pips":
                return say("Over {dice:,} dice there is no sign that they are anything but fair.", **parts)
            return say(
                "Over {dice:,} dice there is no sign that they are anything but falling as assumed.", **parts
            )
        if self.kind == "pips":
            verdict = say("Over {dice:,} dice they are not fair: {faces}.", **parts)
        else:
            verdict = say("Over {dice:,} dice they are not falling as assumed: {faces}.", **parts)
        return joined(" ", [verdict, say("Luck does that to under 1 set in 100.")])


def judge(kind: str, counts: Mapping[str, int], assumed: Mapping[str, float]) -> Fairness:
    dice, risk = sum(counts.get(face, 0) for face in assumed), FALSE_ALARMS / len(assumed)
    faces = tuple(_rate(face, counts.get(face, 0), dice, chance, risk) for face, chance in assumed.items())
    verdict = Verdict.UNEVEN if any(face.differs for face in faces) else Verdict.AS_ASSUMED
    return Fairness(kind, dice, faces, Verdict.TOO_FEW if dice < ENOUGH_DICE else verdict)


def _rate(face: str, count: int, dice: int, assumed: float, risk: float) -> FaceRate:
    hits, misses = 0.5 + _PRIOR_DICE * assumed, 0.5 + _PRIOR_DICE * (1 - assumed)
    mixture = _log_beta(hits + count, misses + dice - count) - _log_beta(hits, misses)

    def plausible(chance: float) -> bool:
        return count * log(chance) + (dice - count) * log(1 - chance) > mixture + log(risk)

    rate = count / dice if dice else assumed
    low = _edge(rate, 0, plausible) if count else 0.0
    high = _edge(rate, 1, plausible) if count < dice else 1.0
    return FaceRate(face, count, rate if dice else 0.0, assumed, low, high)


def _edge(inside: float, outside: float, plausible: Callable[[float], bool]) -> float:
    for _ in range(24):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
    return inside


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
