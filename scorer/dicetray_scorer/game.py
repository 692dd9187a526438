"""What every game is: an immutable state that takes moves, and tells a table what it needs to know."""

from abc import ABCMeta, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from dicetray_scorer.dice import Dice, selections
from dicetray_scorer.displays import CardRow, Offer, Total
from dicetray_scorer.errors import IllegalMove, ScorerError, quoted
from dicetray_scorer.moves import (
    Bank,
    Change,
    Faces,
    Fill,
    Join,
    Keep,
    Leave,
    Move,
    Pass,
    Rename,
    Reorder,
    Throw,
    parse_move,
)
from dicetray_scorer.outcome import Outcome, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.seats import (
    Players,
    Renaming,
    Seat,
    find_member,
    in_order,
    omit,
    seat_players,
    seating,
    with_member,
    with_member_renamed,
    with_team_renamed,
    without_member,
)


class GameType(ABCMeta):
    """The type of every game's class, by which `pickle` knows one that a definition made."""


@dataclass(frozen=True, kw_only=True)
class Game(metaclass=GameType):
    """`docs/library.md` lists the members that are public. The rest are for the table and the games."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str] = ""
    """A sentence or two for `explain`, about what its rules cannot say."""
    definition: ClassVar[str] = ""
    """Its TOML, unless it is written in Python."""
    own: ClassVar[bool] = False
    """It is not built in, so a record has to carry its definition."""
    dice: ClassVar[Dice]
    defaults: ClassVar[Rules]
    fewest_players: ClassVar[int] = 1
    has_teams: ClassVar[bool] = False
    has_choices: ClassVar[bool] = False
    """Players decide something, so that hints and computer players make sense."""
    endless: ClassVar[bool] = False
    low_is_good: ClassVar[bool] = False
    """Fewer points in a turn are better."""
    bank_word: ClassVar[str] = ""
    """What the BANK button does, if anything."""
    styles: ClassVar[tuple[str, ...]] = ()
    """The values of its `style` setting, if it has one."""
    lengths: ClassVar[tuple[str, tuple[int, ...]]]
    """The setting that makes a game longer or shorter, and values for a menu to offer."""

    rules: Rules
    seats: tuple[Seat, ...]
    queue: tuple[str, ...]
    """The seats that are due to play, beginning with the one that plays now."""
    winners: tuple[str, ...] = ()
    last: Outcome | None = None

    @classmethod
    def start(cls, players: Players, rules: Rules | None = None) -> Self:
        seats = seat_players(players)
        if len(seats) < cls.fewest_players:
            wanted = f"at least {cls.fewest_players} players" if cls.fewest_players > 1 else "a player"
            raise ScorerError(f"{cls.name} needs {wanted}")
        if not cls.has_teams and any(seat.is_team for seat in seats):
            raise ScorerError(f"{cls.name} is not played in teams")
        return cls(
            rules=rules or cls.defaults, seats=seats, queue=tuple(seat.name for seat in seats)
        )._begin()

    @classmethod
    def score(cls, faces: Iterable[str], rules: Rules | None = None) -> Score:
        """What one throw or hand is worth."""
        faces = tuple(faces)
        cls.dice.check(faces)
        return cls._score(faces, rules or cls.defaults)

    @classmethod
    @abstractmethod
    def explain(cls, rules: Any) -> str:
        """How to play under these rules, one paragraph a line."""

    def play(self, move: Move | str) -> Self:
        """The game after `move`, or `IllegalMove`. This game itself never changes."""
        if isinstance(move, str):
            move = parse_move(move)
        if self.over and not isinstance(move, Rename):  # A name may be corrected at any time.
            raise IllegalMove("the game is over")
        match move:
            case Throw(faces):
                self.dice.check(faces)
                return self._throw(tuple(faces))
            case Keep(faces):
                self.dice.check(faces)
                return self._keep(tuple(faces))
            case Bank():
                return self._bank()
            case Pass():
                return self._pass()
            case Fill(box):
                return self._fill(box)
            case Join(name, team):
                return self._join(name, team)
            case Leave(name):
                return self._leave(name)
            case Rename(name, new_name, team):
                return self._rename(name, new_name, team=team)
            case Reorder(names):
                return self._reorder(names)
            case Change(setting, value):
                return self._change(setting, value)
        raise TypeError(f"{move!r} is not a move")

    def allows(self, move: Move) -> bool:
        try:
            self.play(move)
        except ScorerError:
            return False
        return True

    def moves(self) -> list[Move]:
        """Every legal keep, bank, box and pass. `counts` tells of the throws."""
        dice = self.choosing
        keeps = [Keep(keep) for size in range(len(dice) + 1) for keep in selections(dice, size) if dice]
        banks = [Bank()] if self.bank_move == Bank() else []
        candidates: list[Move] = [*keeps, *banks, *(offer.move for offer in self.offers), Pass()]
        return [move for move in candidates if self.allows(move)]

    def rematch(self) -> Self:
        return self.start(self.players, self.rules)

    def summary(self) -> dict[str, object]:
        """The state, ready for JSON."""
        return {
            "game": self.name,
            "over": self.over,
            "winners": list(self.winners),
            "to_play": self.to_play,
            "turn_points": self.turn_points,
            "scores": self.scores,
            **self.status,
        }

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def to_play(self) -> str | None:
        return None if self.over else self.seat(self.queue[0]).player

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

    # What a table asks. These answers suit a game of one throw a turn.

    @property
    def in_turn(self) -> bool:
        """The player has thrown, and the turn is not over."""
        return False

    @property
    def turn_points(self) -> int:
        return 0

    @property
    def counts(self) -> tuple[int, ...]:
        """How many dice the player may throw now, over every keep still open."""
        return (self.dice.count,)

    @property
    def choosing(self) -> Faces:
        """The dice to choose a keep from, while that choice is open."""
        return ()

    @property
    def preselected(self) -> Faces:
        return ()

    @property
    def keepable(self) -> frozenset[str]:
        """The faces of `choosing` that are in some legal keep."""
        keeps = (keep for count in self.counts for keep in self.keeps(count))
        return frozenset(self.preselected).union(*keeps)

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        """The keeps that throwing `count` dice may stand for, when `lying` were left in the tray."""
        return []

    @property
    def status(self) -> dict[str, int]:
        """Figures to show besides the scores, such as the round and the pot."""
        return {}

    @property
    def par(self) -> int:
        """The points that this turn has to reach, or 0."""
        return 0

    @property
    def phase(self) -> str:
        """The name of an unusual stage of the game, or nothing."""
        return ""

    @property
    def chances(self) -> dict[str, float]:
        """How often each face is taken to come up."""
        return self.rules.face_chances

    @property
    def changeable(self) -> str:
        """The setting that says when the game ends, and so may be changed while it is played, if any."""
        return self.lengths[0] if self.lengths[0] in ("target", "rounds") else ""

    @property
    def rolling_off(self) -> bool:
        return False

    @property
    def bank_move(self) -> Move | None:
        """What one press of BANK plays, if it can."""
        return Bank() if self.allows(Bank()) else None

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The boxes that may be filled now, the best paid first."""
        return ()

    @property
    def card(self) -> tuple[CardRow, ...]:
        return ()

    @property
    def totals(self) -> tuple[Total, ...]:
        """How often each total has been thrown, in a game that only adds dice up."""
        return ()

    # What each game fills in.

    @classmethod
    @abstractmethod
    def _score(cls, faces: Faces, rules: Any) -> Score: ...

    @abstractmethod
    def _throw(self, faces: Faces) -> Self: ...

    @abstractmethod
    def _seated(self, name: str) -> Self:
        """Give turns to a seat that has just been added."""

    @abstractmethod
    def _unseated(self, name: str, before: Self) -> Self:
        """Carry on without a seat that has just been taken out of `seats` and `queue`."""

    def _renamed(self, called: Renaming) -> Self:
        """Each game extends this to every field of its own that names a seat."""
        return replace(self, queue=tuple(map(called, self.queue)), winners=tuple(map(called, self.winners)))

    def _with_new_length(self, before: Self) -> Self:
        """Carry on with another value of the `changeable` setting, or raise `IllegalMove`."""
        return self

    def _begin(self) -> Self:
        return self

    def _keep(self, faces: Faces) -> Self:
        raise IllegalMove(f"no dice are kept in {self.name}")

    def _bank(self) -> Self:
        raise IllegalMove(f"nothing is banked in {self.name}: just throw")

    def _pass(self) -> Self:
        raise IllegalMove(f"nobody passes in {self.name}, but a player may leave")

    def _fill(self, box: str) -> Self:
        raise IllegalMove(f"there are no boxes to score in {self.name}")

    # What games share.

    def _join(self, name: str, team: str | None) -> Self:
        if team is not None and not self.has_teams:
            raise IllegalMove(f"{self.name} is not played in teams")
        game = replace(self, seats=with_member(self.seats, name, team))
        return game._seated(game.seats[-1].name) if len(game.seats) > len(self.seats) else game

    def _leave(self, name: str) -> Self:
        game = replace(self, seats=without_member(self.seats, name))
        gone = next((seat for seat in self.scores if seat not in game.scores), None)
        return game if gone is None else replace(game, queue=omit(self.queue, gone))._unseated(gone, self)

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

    def _change(self, setting: str, value: str) -> Self:
        if not self.changeable:
            raise IllegalMove(f"no setting of {self.name} can change once it has begun")
        if setting != self.changeable:
            raise IllegalMove(f"only {self.changeable} can change in mid-game, not {quoted(setting)}")
        return replace(self, rules=self.rules.changed({setting: value}))._with_new_length(self)

    def _require_target_ahead(self) -> None:
        """A game is won by a turn, and never by a change of its rules."""
        leader = max(self.seats, key=lambda seat: seat.score)
        if leader.score >= self.rules.target:
            raise IllegalMove(f"{leader.name} has {leader.score} already, so the target must be more")

    def _with_seat(self, name: str, **changes: Any) -> Self:
        seats = tuple(replace(seat, **changes) if seat.name == name else seat for seat in self.seats)
        return replace(self, seats=seats)

    def _with_next_member(self) -> Self:
        """The seat that has just played gives its next turn to its next member."""
        seat = self.seat(self.queue[0])
        return self._with_seat(seat.name, due=(seat.due + 1) % len(seat.members))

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

    def _with_news(self, news: str) -> Self:
        if self.last is None:
            return self
        return replace(self, last=replace(self.last, news=f"{self.last.news} {news}.".lstrip()))
