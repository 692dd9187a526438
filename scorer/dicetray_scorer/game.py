"""What every game is: a line-up that takes turns. A format adds what their results do, and who wins."""

from abc import ABCMeta, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from dicetray_messages import Message, joined, plural, say, say_in
from dicetray_scorer.combinations import Combination
from dicetray_scorer.displays import CardRow, Offer, Tile, Total
from dicetray_scorer.errors import IllegalMove, ScorerError, quoted
from dicetray_scorer.lineup import ROLLING_OFF, Lineup
from dicetray_scorer.moves import (
    Bank,
    Change,
    Choice,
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
from dicetray_scorer.options import ROLL_OFF, Option
from dicetray_scorer.outcome import Effect, Score
from dicetray_scorer.patterns import Values
from dicetray_scorer.rules import Rules
from dicetray_scorer.seats import Players, seat_players
from dicetray_scorer.turn import Turn
from dicetray_scorer.turns.keeping import Keeping

ROUND, POT = say_in("status", "round"), say_in("status", "pot")
DIE_PICKS_STARTER = say("One die each picks the starter.")


class GameType(ABCMeta):
    """The type of every game's class, by which `pickle` knows one that a definition made."""


@dataclass(frozen=True, kw_only=True)
class Game(Lineup, metaclass=GameType):
    """`docs/library.md` lists the members that are public. The rest are for the table and the games."""

    title: ClassVar[str]
    summary_line: ClassVar[str] = ""
    """A few words for a list of games."""
    other_names: ClassVar[tuple[str, ...]] = ()
    variant_of: ClassVar[str] = ""
    about: ClassVar[str] = ""
    """What `explain` cannot work out from the rules."""
    definition: ClassVar[str] = ""
    """Its TOML, unless it is written in Python."""
    own: ClassVar[bool] = False
    """It is a user's definition, so a record has to carry that."""
    turn_type: ClassVar[type[Turn]]
    format_settings: ClassVar[tuple[Option, ...]] = ()
    settings: ClassVar[tuple[Option, ...]] = ()
    """Those of a game in Python, besides or in place of its format's."""
    options: ClassVar[tuple[Option, ...]]
    """Every setting, in the order in which they are listed."""
    rules_type: ClassVar[type[Rules]] = Rules
    defaults: ClassVar[Rules]
    combinations: ClassVar[tuple[Combination, ...]] = ()
    keeping: ClassVar[Keeping] = Keeping()
    fixed: ClassVar[Mapping[str, Any]] = {}
    """The attributes of its rules that no setting changes."""
    face_names: ClassVar[Mapping[str, str]] = {}
    """What each face is called, where ordinary dice stand in for others."""
    value_tables: ClassVar[Mapping[str, Values]] = {}
    """One for each choice of the setting `values`, or else just one, with no name."""
    fewest_players: ClassVar[int] = 1
    has_choices: ClassVar[bool] = False
    """Players decide something, so that hints and computer players make sense."""
    has_busts: ClassVar[bool] = False
    endless: ClassVar[bool] = False
    low_is_good: ClassVar[bool] = False
    """Fewer points in a turn are better."""
    lowest_wins: ClassVar[bool] = False
    par_is_for: ClassVar[str] = say("To be safe")
    bank_word: ClassVar[str] = ""
    """What the BANK button does, if anything. `uncapital` makes it fit for the middle of a sentence."""
    styles: ClassVar[tuple[str, ...]] = ()
    """The values of its `style` setting, if it has one."""
    lengths: ClassVar[tuple[str, tuple[int, ...]]]
    """The setting that makes a game longer or shorter, and values for a menu to offer."""

    def __init_subclass__(cls) -> None:
        """A game, unlike a format, has a name. It gets whatever follows from the rest that it declares."""
        if "name" not in vars(cls):
            return
        if "options" not in vars(cls):
            options = {each.name: each for each in (*cls.format_settings, *cls.settings)}
            cls.options = tuple({**options, ROLL_OFF.name: options.get(ROLL_OFF.name, ROLL_OFF)}.values())
        if "lengths" not in vars(cls):
            length = (cls.format_settings or cls.options)[0].name
            cls.lengths = length, next(each.usual_values for each in cls.options if each.name == length)
        cls.defaults = cls.rules_type(cls, tuple(each.default for each in cls.options))
        cls.title = vars(cls).get("title", cls.name.replace("-", " ").capitalize())
        cls.low_is_good = cls.low_is_good or cls.lowest_wins

    @classmethod
    def start(cls, players: Players, rules: Rules | None = None) -> Self:
        seats = seat_players(players)
        if len(seats) < cls.fewest_players:
            raise ScorerError(
                plural(
                    "{game} needs a player",
                    "{game} needs at least {count} players",
                    cls.fewest_players,
                    game=cls.name,
                )
            )
        if not cls.has_teams and any(seat.is_team for seat in seats):
            raise ScorerError(say("{game} is not played in teams", game=cls.name))
        rules = rules or cls.defaults
        seats = tuple(replace(seat, score=rules.opening_score) for seat in seats)
        return cls(rules=rules, seats=seats, queue=tuple(seat.name for seat in seats))._begin()

    @classmethod
    def score(cls, faces: Iterable[str], rules: Rules | None = None) -> Score:
        """What one throw or hand is worth."""
        faces = tuple(faces)
        cls.dice.check(faces)
        return cls.turn_type.worth(faces, rules or cls.defaults)

    @classmethod
    def rule_lines(cls, rules: Any) -> list[Message]:
        """How to play under these rules, in paragraphs."""
        return list(
            filter(None, [cls._explain_start(rules), *rules.explain_turn(), cls._explain_match(rules)])
        )

    @classmethod
    def explain(cls, rules: Rules) -> Message:
        return joined("\n", cls.rule_lines(rules))

    def play(self, move: Move | str) -> Self:
        """The game after `move`, or `IllegalMove`. This game itself never changes."""
        if isinstance(move, str):
            move = parse_move(move)
        if self.over and not isinstance(move, Rename):  # A name may be corrected at any time.
            raise IllegalMove(say("the game is over"))
        match move:
            case Throw() | Keep() | Bank() | Pass() | Fill():
                self.dice.check(move.faces if isinstance(move, Throw | Keep) else ())
                return self._roll(move) if self.rolling_off else self._take(move)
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
        return [Pass()] * (not self.over) if self._open_turn is None else list(self._open_turn.choices())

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

    # What a table asks.

    @cached_property
    def _open_turn(self) -> Turn | None:
        """The turn that is being played, or is about to be."""
        return None if self.over or self.rolling_off else self.turn or self.turn_type.opening(self)

    @property
    def current_turn(self) -> Turn:
        assert self._open_turn
        return self._open_turn

    @property
    def in_turn(self) -> bool:
        """The player has thrown, and the turn is not over."""
        return self.turn is not None

    @cached_property
    def prospects(self) -> Hashable:
        """Equal for games in which nothing to come could make a score or a turn differ."""
        return replace(self, turn=None, last=None), self.turn and self.turn.prospects

    @property
    def turn_points(self) -> int:
        return self.turn.points_now if self.turn else 0

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many dice the player may throw now, over every keep still open."""
        return tuple(filter(None, self._open_turn.counts)) if self._open_turn else (1,) * self.rolling_off

    @cached_property
    def choosing(self) -> Faces:
        return self.turn.choosing if self.turn else ()

    @property
    def preselected(self) -> Faces:
        return self.turn.preselected if self.turn else ()

    @cached_property
    def keepable(self) -> Faces:
        """The dice of `choosing` that are in some legal keep: of each face, the most that one keep has."""
        most = Counter(self.preselected)
        for keep in (keep for count in self.counts for keep in self.keeps(count)):
            most |= Counter(keep)
        return tuple(most.elements())

    def keeps(self, count: int, lying: Faces = ()) -> list[Faces]:
        return self.turn.keeps(count, lying) if self.turn else []

    @property
    def throws_left(self) -> int | None:
        """None where the dice run out before the throws can."""
        return self.turn.throws_left if self.turn else None

    @cached_property
    def offers(self) -> tuple[Offer, ...]:
        return self.turn.offers if self.turn else ()

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return self._open_turn.tiles if self._open_turn else ()

    @property
    def status(self) -> dict[str, int]:
        """Counters to show besides the scores, such as the round and the pot."""
        return {}

    @property
    def par(self) -> int:
        """The points that this turn has to reach, or 0."""
        return 0

    @property
    def enough(self) -> int | None:
        """The points with which this turn would win, if there are any such."""
        return None

    @property
    def phase(self) -> str:
        """The name of an unusual stage of the game, or nothing."""
        return ROLLING_OFF if self.rolling_off else ""

    @property
    def chances(self) -> dict[str, float]:
        """How often each face is taken to come up."""
        return self.rules.face_chances

    @property
    def changeable(self) -> str:
        """The setting that says when the game ends, and so may be changed while it is played, if any."""
        return self.lengths[0] if self.lengths[0] in ("target", "rounds") else ""

    @property
    def low_score_wins(self) -> bool:
        return False

    @property
    def takes_any_count(self) -> bool:
        """A throw is however many dice landed, and those of it that are thrown again replace themselves."""
        return False

    @property
    def bank_move(self) -> Move | None:
        """What one press of BANK plays, if it can."""
        return self.offers[0].move if self.offers else Bank() if self.allows(Bank()) else None

    @property
    def card(self) -> tuple[CardRow, ...]:
        return ()

    @property
    def tally(self) -> dict[str, int]:
        """How many of the latest throw show each face, where they are too many to take in."""
        return {}

    @property
    def totals(self) -> tuple[Total, ...]:
        """How often each total has been thrown, in a game that only adds dice up."""
        return ()

    # What each format fills in.

    @classmethod
    def _explain_start(cls, rules: Any, equipment: str = "") -> Message:
        dice = equipment or cls.dice.in_words
        who = say("{equipment}, for players or teams", equipment=dice) if cls.has_teams else dice
        start = DIE_PICKS_STARTER if rules.roll_off else say("The first seat starts.")
        return joined(" ", [joined(". ", [who, start]), cls.about])

    @classmethod
    def _explain_match(cls, rules: Any) -> Message | None:
        return None

    @abstractmethod
    def _ended(self, turn: Turn) -> Self:
        """The first of `queue` has finished this turn."""

    def _with_new_length(self, before: Self) -> Self:
        """Carry on with another value of the `changeable` setting, or raise `IllegalMove`."""
        return self

    # Playing a move.

    def _begin(self) -> Self:
        return replace(self, roll_off=()) if self.rules.roll_off and len(self.seats) > 1 else self._opened()

    def _take(self, move: Throw | Choice) -> Self:
        turn, side = self.current_turn.play(move), self.seat(self.queue[0])
        game = self._scored(turn.score, turn.hand) if turn.score else self
        if not turn.result:
            return replace(game, turn=replace(turn, score=None))
        game = replace(game, turn=None)._with_seat(side.name, due=(side.due + 1) % len(side.members))
        if turn.effect is Effect.WINS_GAME:
            return replace(game, winners=(side.name,))._with_news(say("That wins the game."))
        return game._ended(turn)

    def _change(self, setting: str, value: str) -> Self:
        if not self.changeable:
            raise IllegalMove(say("no setting of {game} can change once it has begun", game=self.name))
        if setting != self.changeable:
            raise IllegalMove(
                say(
                    "only {setting} can change in mid-game, not {other}",
                    setting=self.changeable,
                    other=quoted(setting),
                )
            )
        game = replace(self, rules=self.rules.changed({setting: value}))
        return replace(game, turn=self.turn and self.turn.under(game))._with_new_length(self)
