"""Left Right Centre."""

from dataclasses import dataclass, replace
from typing import Any, Self

from dicetray_messages import Message, plural, say, say_in
from dicetray_scorer.dice import check_count, pips
from dicetray_scorer.errors import listed
from dicetray_scorer.game import POT, Game
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turn import Turn


@dataclass(frozen=True)
class ChipThrow(Turn):
    chips: int = 3

    @classmethod
    def opening(cls, game: Game) -> Self:
        return cls(game.rules, chips=min(game.scores[game.queue[0]], 3))

    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        check_count(faces, (1, 2, 3))
        left, pot, right = map(faces.count, "456")
        passed = [
            left and say_in("chips passed", "{chips} left", chips=left),
            pot and say_in("chips passed", "{chips} to the pot", chips=pot),
            right and say_in("chips passed", "{chips} right", chips=right),
        ]
        return Score(
            left + pot + right, listed(filter(None, passed)) if any(passed) else say("nothing to pass")
        )

    @property
    def counts(self) -> tuple[int, ...]:
        return (self.chips,)

    def thrown(self, faces: Faces) -> Self:
        return replace(self, hand=faces).ending(self.worth(faces, self.rules))


@dataclass(frozen=True, kw_only=True)
class LeftRightCentre(Game):
    name = "left-right-centre"
    title = say_in("title", "Left Right Centre")
    summary_line = say_in("summary", "Pass your chips, and be the last to have any")
    other_names = ("LCR", "Left Center Right")
    about = say(
        "Throw a die for each of your chips, three at most. A 4 passes a chip to the next seat, "
        "a 5 to the pot, and a 6 to the seat before. A player without chips is skipped but stays in. "
        "The last with chips wins."
    )
    dice = pips(3)
    settings = (Number("chips", 3, say("each player's chips at the start"), least=1),)
    turn_type = ChipThrow
    fewest_players, has_teams, low_is_good = 2, False, True

    pot: int = 0

    @property
    def status(self) -> dict[str, int]:
        return {POT: self.pot}

    @classmethod
    def _explain_match(cls, rules: Any) -> Message:
        return plural(
            "Each player starts with {count} chip.", "Each player starts with {count} chips.", rules.chips
        )

    def _ended(self, turn: Turn) -> Self:
        player, *others = self._from(self.queue[0])
        game = self._add(player, -turn.made_points)
        game = game._add(others[0], turn.hand.count("4"))._add(others[-1], turn.hand.count("6"))
        return replace(game, pot=self.pot + turn.hand.count("5"), queue=(*others, player))._carry_on()

    def _carry_on(self) -> Self:
        holders = [name for name in self.queue if self.scores[name]]
        if len(holders) > 1:
            return replace(self, queue=self._from(holders[0]))
        return replace(self, winners=tuple(holders or self.scores))
