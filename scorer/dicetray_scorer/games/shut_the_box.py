"""Shut the Box."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from dicetray_messages import capital, say, say_in
from dicetray_scorer.dice import pips
from dicetray_scorer.displays import Tile
from dicetray_scorer.formats.rounds import Totals
from dicetray_scorer.moves import Choice, Faces, Fill
from dicetray_scorer.options import Number
from dicetray_scorer.outcome import Cue, Effect, Score
from dicetray_scorer.turn import Turn

_STILL_OPEN = say("still open")


@dataclass(frozen=True)
class BoxTurn(Turn):
    shut: frozenset[int] = frozenset()
    to_shut: int = 0

    @property
    def open(self) -> list[int]:
        return [tile for tile in range(1, self.rules.tiles + 1) if tile not in self.shut]

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return tuple(Tile(str(tile), tile not in self.shut) for tile in range(1, self.rules.tiles + 1))

    @property
    def counts(self) -> tuple[int, ...]:
        return () if self.to_shut else (1, 2) if max(self.open) <= 6 else (2,)

    def thrown(self, faces: Faces) -> Self:
        total, left = sum(map(int, faces)), sum(self.open)
        score = Score(left, say("{total} to shut", total=total))
        turn = replace(self, hand=faces, to_shut=total, points=left, score=score)
        return turn if turn.choices() else turn.ending(Score(left, say("no tiles make {total}", total=total)))

    def choices(self) -> Mapping[Choice, Self]:
        """The fewest tiles come first, and of those the highest."""
        within = [tile for tile in reversed(self.open) if tile <= self.to_shut]
        sets = (
            tiles
            for size in range(1, 5)
            for tiles in combinations(within, size)
            if sum(tiles) == self.to_shut
        )
        return {Fill(" ".join(map(str, tiles[::-1])), "shut"): self._shutting(tiles) for tiles in sets}

    def essence(self) -> Turn:
        return replace(self, hand=(), score=None)

    def _shutting(self, tiles: tuple[int, ...]) -> Self:
        left = self.points - self.to_shut
        turn = replace(
            self, shut=self.shut.union(tiles), to_shut=0, points=left, score=Score(left, _STILL_OPEN)
        )
        return turn if left else turn.ending(Score(0, say("box shut"), Cue.VENUS), effect=Effect.WINS_GAME)


class ShutTheBox(Totals):
    name = "shut-the-box"
    title = say_in("title", "Shut the Box")
    summary_line = say_in("summary", "Shut tiles that add up to the throw")
    about = say(
        "Each turn begins with all the tiles open. Throw, shut open tiles that add up to the total, and "
        "throw again. With every tile above 6 shut, one die may be thrown instead. A throw that no tiles fit "
        "ends the turn, and the open tiles are added to your score. Shutting them all wins the game at once."
    )
    dice = pips(2)
    settings = (
        Number("rounds", 3, say("how many are played"), least=1),
        Number("tiles", 9, say("the highest tile"), least=7, most=12),
    )
    turn_type = BoxTurn
    has_choices = lowest_wins = True
    bank_word = capital(say_in("move", "shut"))
