"""One player's turn. It knows the dice and nothing of the players, so it can be solved by itself."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from dicetray_messages import Message, capital, faces_in_words, joined, say
from dicetray_scorer.dice import check_count
from dicetray_scorer.displays import Offer, Tile
from dicetray_scorer.errors import IllegalMove, listed, quoted
from dicetray_scorer.moves import Bank, Choice, Faces, Fill, Keep, Pass, Throw
from dicetray_scorer.outcome import Effect, Result, Score
from dicetray_scorer.rules import Rules

if TYPE_CHECKING:
    from dicetray_scorer.game import Game


@dataclass(frozen=True)
class Turn(ABC):
    """An immutable state. `docs/library.md` describes the members that a new game fills in."""

    rules: Any
    hand: Faces = ()
    """The dice just thrown, and then those set aside earlier."""
    points: int = 0
    """What the turn has made so far."""
    score: Score | None = None
    """What the latest move came to, if that is worth telling."""
    result: Result | None = None
    """It is set once the turn is over."""

    @classmethod
    def opening(cls, game: "Game") -> Self:
        """Before the first throw of whoever is to play."""
        return cls(game.rules)

    @classmethod
    def worth(cls, faces: Faces, rules: Rules) -> Score:
        """Of one throw, outside any game."""
        after = cls(rules).play(Throw(faces))
        return after.score or Score(after.points, faces_in_words(faces))

    @property
    def counts(self) -> tuple[int, ...]:
        """How many dice may be thrown now, over every keep that is still open."""
        if self.choosing:
            keeps = (after for move, after in self.choices().items() if isinstance(move, Keep))
            return tuple(sorted({count for after in keeps for count in after.counts}))
        return (self.rules.handful.count,)

    @abstractmethod
    def thrown(self, faces: Faces) -> Self:
        """After a throw of one of the `counts`."""

    def choices(self) -> Mapping[Choice, Self]:
        """Each legal move other than a throw, with the turn after it. The usual one comes first."""
        return {}

    def play(self, move: Throw | Choice) -> Self:
        if isinstance(move, Throw):
            if not self.counts:
                raise IllegalMove(
                    say("no throw is due: {moves}", moves=listed(list(self.choices())[:4], "or"))
                )
            if self.choosing:
                raise IllegalMove(say("keep some dice before throwing again"))
            check_count(move.faces, self.counts)
            return self.thrown(tuple(move.faces))
        if (
            after := self.choices().get(Keep(tuple(sorted(move.faces))) if isinstance(move, Keep) else move)
        ) is None:
            raise IllegalMove(self._refusal(move))
        return after

    def ending(self, score: Score, rank: tuple[int, ...] | None = None, effect: Effect | None = None) -> Self:
        """This turn, over with that score. It ranks by its points, unless a rank is given."""
        return replace(
            self, score=score, result=Result(score, rank or (0, *self.rules.rank(score.points)), effect)
        )

    @property
    def made_points(self) -> int:
        return self.result.score.points if self.result else 0

    @property
    def effect(self) -> Effect | None:
        return self.result.effect if self.result else None

    def under(self, game: "Game") -> Self:
        """After a change to the length of the game."""
        return replace(self, rules=game.rules)

    def essence(self) -> "Turn":
        """The same without what is only there to be shown, so that a solver has fewer states to visit."""
        return replace(self, score=None)

    @property
    def prospects(self) -> Hashable:
        """Equal for turns that nothing to come could tell apart."""
        return self.essence()

    def _refusal(self, move: Choice) -> Message:
        if legal := list(self.choices()):
            return say(
                "{move} is not possible now: {moves}", move=quoted(move), moves=listed(legal[:4], "or")
            )
        game = self.rules.game_name
        return {
            Keep: say("no dice are kept in {game}", game=game),
            Bank: say("nothing is banked in {game}", game=game),
            Pass: say("nobody passes in {game}, but a player may leave", game=game),
            Fill: say("there is nothing to choose in {game} now: throw", game=game),
        }[type(move)]

    # What a table shows, and how it tells a keep from the dice.

    @property
    def points_now(self) -> int:
        return self.points

    @property
    def choosing(self) -> Faces:
        """The dice to choose a keep from, while that choice is open."""
        return self.hand if any(isinstance(move, Keep) for move in self.choices()) else ()

    @property
    def has_kept(self) -> bool:
        """A keep has been made since the last throw, so the player means to throw again."""
        return False

    @property
    def preselected(self) -> Faces:
        """What is kept unless the player says otherwise."""
        return ()

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        """The keeps that throwing `count` dice may stand for, when `lying` were left in the tray."""
        choices = self.choices().items()
        return [move.faces for move, after in choices if isinstance(move, Keep) and count in after.counts]

    @property
    def throws_left(self) -> int | None:
        """None unless they are limited."""
        return None

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The choices that are shown as a list."""
        return tuple(
            Offer(move, (after.score or after).points, capital(move.box.lower()), joined("", [move.box]))
            for move, after in self.choices().items()
            if isinstance(move, Fill)
        )

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return ()
