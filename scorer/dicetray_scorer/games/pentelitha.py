"""Pentelitha: jacks with five knucklebones. The tray sees only those that were not caught."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from dicetray_messages import Message, capital, plural, say, say_in
from dicetray_scorer.definitions.builder import CHANCES
from dicetray_scorer.dice import FACES, Dice, check_count
from dicetray_scorer.formats.race import Race
from dicetray_scorer.moves import Bank, Choice, Faces
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turn import Turn

BONES = 5


@dataclass(frozen=True)
class Catch(Turn):
    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(range(BONES + 1))

    def thrown(self, faces: Faces) -> Self:
        check_count(faces, self.counts)
        caught = BONES - len(faces)
        name = plural("{count} caught", "{count} caught", caught) if faces else say("clean catch")
        score = Score(caught, name, None if faces else Cue.BANK)
        return type(self)(self.rules, faces).ending(score)

    def choices(self) -> Mapping[Choice, Self]:
        return {Bank(): self.thrown(())}


class Pentelitha(Race):
    name = "pentelitha"
    title = say_in("title", "Pentelitha")
    summary_line = say_in("summary", "Jacks: toss five bones and catch them")
    variant_of = "astragali"
    dice = Dice("astragali", FACES["astragali"], BONES, faces_matter=False)
    options = (CHANCES, Number("target", 25, say("the catches that win"), least=1))
    turn_type = Catch
    has_teams = False
    lengths = ("target", (10, 15, 25, 50))
    bank_word = capital(say_in("move", "caught all"))

    @classmethod
    def rule_lines(cls, rules: Rules) -> list[Message]:
        return [
            say("Five knucklebones. Flip them up above the tray, and turn your hand over to catch them."),
            say(
                "Each one caught is a point, which the tray works out from those that drop: with no camera, "
                "enter those. If none drops, press BANK, which on the page is Caught all."
            ),
            cls._explain_match(rules),
        ]
