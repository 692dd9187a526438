"""Who plays in a game, and in what order: the roll-off, and players who come, go or change places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from dicetray_messages import Message, joined, say
from dicetray_scorer.dice import Dice, check_count
from dicetray_scorer.errors import IllegalMove, listed
from dicetray_scorer.moves import Choice, Faces, Pass, Throw
from dicetray_scorer.outcome import PASSED, Outcome, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.seats import (
    Players,
    Renaming,
    Seat,
    find_member,
    in_order,
    leaders,
    omit,
    seating,
    with_member,
    with_member_renamed,
    with_team_renamed,
    without_member,
)
from dicetray_scorer.turn import Turn

ROLLING_OFF = say("roll-off")


@dataclass(frozen=True, kw_only=True)
class Lineup:
    name: ClassVar[str]
    dice: ClassVar[Dice]
    has_teams: ClassVar[bool] = True

    rules: Rules
    seats: tuple[Seat, ...]
    queue: tuple[str, ...]
    """The seats that are due to play, beginning with the one that plays now."""
    turn: Turn | None = None
    """From the first throw of a turn to its end."""
    roll_off: tuple[tuple[str, int], ...] | None = None
    """The dice thrown so far, while the roll-off lasts."""
    figures: tuple[tuple[str, str, int], ...] = ()
    """What a format remembers of the seats: each figure's name, its seat and its value."""
    winners: tuple[str, ...] = ()
    last: Outcome | None = None

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def to_play(self) -> str | None:
        return None if self.over else self.seat(self.queue[0]).player

    @property
    def side_to_play(self) -> str | None:
        """The team of `to_play`, or that player, as `scores` names them."""
        return None if self.over else self.queue[0]

    @property
    def scores(self) -> dict[str, int]:
        return {seat.name: seat.score for seat in self.seats}

    @property
    def players(self) -> Players:
        return {seat.name: seat.members for seat in self.seats} if self.in_teams else self.members

    @property
    def in_teams(self) -> bool:
        return any(seat.is_team for seat in self.seats)

    @property
    def members(self) -> tuple[str, ...]:
        return seating(self.seats)

    def seat(self, name: str) -> Seat:
        return next(seat for seat in self.seats if seat.name == name)

    def figure(self, what: str, side: str) -> int:
        return next((value for *key, value in self.figures if key == [what, side]), 0)

    @property
    def rolling_off(self) -> bool:
        return self.roll_off is not None

    # What a format may fill in.

    def _opened(self) -> Self:
        """It is settled who starts."""
        return self

    def _carry_on(self) -> Self:
        """The game ends when `queue` runs out."""
        return self if self.queue else replace(self, winners=leaders(self.scores))

    def _seated(self, name: str) -> Self:
        """Give turns to a seat that has just been added."""
        due = (*self.queue, name)
        return replace(self, queue=tuple(seat for seat in self._from(self.queue[0]) if seat in due))

    def _unseated(self, name: str, before: Self) -> Self:
        """Carry on without a seat that has just been taken out of `seats` and `queue`."""
        return self._carry_on()

    def _renamed(self, called: Renaming) -> Self:
        """A format extends this to every field of its own that names a seat."""
        return replace(
            self,
            queue=tuple(map(called, self.queue)),
            winners=tuple(map(called, self.winners)),
            roll_off=self.roll_off and tuple((called(name), face) for name, face in self.roll_off),
            figures=tuple((what, called(side), value) for what, side, value in self.figures),
        )

    # The roll-off and the adjustments.

    def _roll(self, move: Throw | Choice) -> Self:
        if not isinstance(move, Throw | Pass):
            raise IllegalMove(say("throw one die first, for who starts"))
        game = self._scored(PASSED)
        if isinstance(move, Throw):
            check_count(move.faces, [1])
            # Faces that are not numbers rank in their order, since all of them may count the same.
            rank = self.dice.faces.index(move.faces[0]) + 1
            game = self._scored(Score(rank, ROLLING_OFF), tuple(move.faces))
        assert game.last
        rolls = (*(self.roll_off or ()), (self.queue[0], game.last.score.points))
        return replace(game, roll_off=rolls, queue=self.queue[1:])._rolled()

    def _rolled(self) -> Self:
        rolls = dict(self.roll_off or ())
        if len(self.queue) + len(rolls) == 1:
            starter = (self.queue or tuple(rolls))[0]
            game = replace(self, roll_off=None, queue=self._from(starter))
            # A game for chips is over already, if all the others left during the roll-off.
            return game._with_news(say("{player} starts.", player=starter))._opened()._carry_on()
        if self.queue:
            return self
        game = replace(self, roll_off=(), queue=(tied := leaders(rolls)))
        if len(tied) == 1:
            return game._rolled()
        return game._with_news(say("{players} tie, and throw again.", players=listed(tied)))

    def _join(self, name: str, team: str | None) -> Self:
        if team is not None and not self.has_teams:
            raise IllegalMove(say("{game} is not played in teams", game=self.name))
        game = replace(self, seats=with_member(self.seats, name, team))
        if len(game.seats) == len(self.seats):
            return game
        game = game._with_seat(new := game.seats[-1].name, score=self.rules.opening_score)
        return replace(game, queue=(*self.queue, new)) if self.rolling_off else game._seated(new)

    def _leave(self, name: str) -> Self:
        game = replace(self, seats=without_member(self.seats, name))
        if (gone := next((seat for seat in self.scores if seat not in game.scores), None)) is None:
            return game
        game = replace(
            game,
            queue=omit(self.queue, gone),
            turn=None if gone == self.queue[0] else self.turn,
            roll_off=self.roll_off and tuple(roll for roll in self.roll_off if roll[0] != gone),
            figures=tuple(figure for figure in self.figures if figure[1] != gone),
        )
        return game._rolled() if self.rolling_off else game._unseated(gone, self)

    def _rename(self, name: str, new_name: str, *, team: bool) -> Self:
        seats = (with_team_renamed if team else with_member_renamed)(self.seats, name, new_name)
        sides = {old.name: new.name for old, new in zip(self.seats, seats, strict=True)}
        game = replace(self, seats=seats)._renamed(lambda side: sides.get(side, side))
        if team or self.last is None or self.last.player != find_member(self.seats, name):
            return game
        return replace(game, last=replace(self.last, player=find_member(seats, new_name)))

    def _reorder(self, names: Sequence[str]) -> Self:
        """Whoever is up keeps the turn, and nobody gains or loses one that was due in this round."""
        game = replace(self, seats=in_order(self.seats, names))
        return replace(game, queue=tuple(sorted(self.queue, key=game._from(self.queue[0]).index)))

    # What formats share.

    def _with_seat(self, name: str, **changes: Any) -> Self:
        seats = tuple(replace(seat, **changes) if seat.name == name else seat for seat in self.seats)
        return replace(self, seats=seats)

    def _with_figure(self, what: str, side: str, value: int) -> Self:
        others = (figure for figure in self.figures if figure[:2] != (what, side))
        return replace(self, figures=(*others, (what, side, value)))

    def _add(self, name: str, points: int) -> Self:
        return self._with_seat(name, score=self.seat(name).score + points)

    def _from(self, name: str) -> tuple[str, ...]:
        """Every seat in order, beginning with this one."""
        names = tuple(self.scores)
        first = names.index(name)
        return names[first:] + names[:first]

    def _after(self, name: str) -> tuple[str, ...]:
        """Every seat in order, ending with this one."""
        return (*self._from(name)[1:], name)

    def _scored(self, score: Score, hand: Faces = ()) -> Self:
        return replace(self, last=Outcome(self.seat(self.queue[0]).player, score, hand))

    def _with_news(self, news: Message) -> Self:
        if self.last is None:
            return self
        return replace(self, last=replace(self.last, news=joined(" ", [self.last.news, news])))
