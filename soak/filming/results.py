"""What a tray made of a film, beside what the film shows."""

import math
from dataclasses import dataclass
from typing import Any, Self

from soak.filming.films import Film, Throw


def _agree(found: list[tuple[float, list[str]]], throws: list[Throw]) -> bool:
    return [sorted(faces) for _, faces in found] == [each.faces for each in throws]


@dataclass(frozen=True)
class Result:
    name: str
    found: list[tuple[float, list[str]]]
    true: list[Throw]
    questions: int
    scores_agree: bool = True
    still_asking: bool = False
    first_question: float = math.inf

    @classmethod
    def of(cls, film: Film, told: list[dict[str, Any]], scores: object) -> Self:
        """From a game's events."""
        news = [each for each in told if each["event"] in ("throw", "question")]
        found = [(each["t"], each["faces"]) for each in news if each["event"] == "throw"]
        asking = bool(news) and news[-1]["event"] == "question"
        asked = [each["t"] for each in news if each["event"] == "question"]
        agree = scores == film.scores
        return cls(film.name, found, film.throws, len(asked), agree, asking, min(asked, default=math.inf))

    @property
    def is_right(self) -> bool:
        return self.scores_agree and _agree(self.found, self.true)

    @property
    def waits_for_an_answer(self) -> bool:
        return not self.is_right and self.still_asking and _agree(self.found, self.true[: len(self.found)])

    @property
    def asked_in_time(self) -> bool:
        """All was right until it asked. After that the film's presses answer at random."""
        before = [each for each in self.found if each[0] < self.first_question]
        is_right_so_far = _agree(before, self.true[: len(before)])
        overdue = [each for each in self.true[len(before) + 1 :] if each.rest < self.first_question]
        return self.questions > 0 and is_right_so_far and not overdue

    def __str__(self) -> str:
        delays = [t - true.rest for (t, _), true in zip(self.found, self.true, strict=False)]
        verdict = "right until it asked" if self.asked_in_time else "WRONG"
        verdict = "waits for an answer" if self.waits_for_an_answer else verdict
        if self.is_right:
            verdict = f"right, at most {max(delays):.2f} s after the rest"
        return f"{self.name}: {len(self.found)} of {len(self.true)} throws, {self.questions} asked; {verdict}"
