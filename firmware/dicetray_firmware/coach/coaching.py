"""What the coach has to say about a game so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from dicetray_firmware.opponents import strength_of
from dicetray_firmware.renames import LaterNames, later_names
from dicetray_scorer import Bank, Fill, Game, Keep, Move, Pass, Throw, odds
from dicetray_scorer.odds import Advice, Chances, Measure, Option
from dicetray_scorer.odds.advice import in_words
from dicetray_scorer.odds.solutions import Solution

MOST_CHANCES = 400
"""The chart of a longer game shows its latest turns."""
_SLIGHT = dict.fromkeys(Measure, 0.0005) | {Measure.POINTS: 0.5, Measure.CHIPS: 0.05}

_advise = lru_cache(maxsize=1024)(odds.advise)
_win_chances = lru_cache(maxsize=1024)(odds.win_chances)


@dataclass(frozen=True)
class Regret:
    player: str
    before: Game
    made: Option
    advice: Advice

    @property
    def cost(self) -> float:
        return self.advice.best.worth - self.made.worth

    def __str__(self) -> str:
        scores = ", ".join(f"{name} {score}" for name, score in self.before.scores.items())
        best, measure = self.advice.best, self.advice.measure
        word = self.before.bank_word
        made = in_words(self.made, word)
        assert self.before.last
        dice = " ".join(self.before.choosing or self.before.last.hand)
        return (
            f"{self.player} threw {dice} at {scores}, and chose to {made} "
            f"({measure.says(self.made.worth)}). Better: {in_words(best, word)} ({measure.says(best.worth)})"
            + ("." if self.advice.exact else ", by an estimate.")
        )


@dataclass(frozen=True)
class Coaching:
    game: Game
    advice: Advice | None = None
    chances: tuple[Chances, ...] = ()
    """The chances of winning at the start of each turn, and now."""
    review: tuple[str, ...] = ()
    """Once the game is over, each player's costliest decision."""
    note: str = ""

    @property
    def hint(self) -> str:
        if self.advice is None:
            return ""
        best, about = self.advice.best, "" if self.advice.exact else "about "
        risk = f", with a {best.bust:.0%} risk of a bust" if best.bust else ""
        move = in_words(best, self.game.bank_word).capitalize()
        return f"{move}: {about}{self.advice.measure.says(best.worth)}{risk}."


def coach(
    states: Sequence[Game], moves: Sequence[Move], solution: Solution | None, note: str = ""
) -> Coaching:
    """`states[n]` is the game before `moves[n]`, and the last is the game now."""
    game = states[-1]
    history = zip(reversed(states), reversed(later_names(states, moves)), strict=True)
    turns = (each for each in history if each[0] is game or not (each[0].in_turn or each[0].rolling_off))
    chances = [_chances(state, called, solution) for state, called in islice(turns, MOST_CHANCES)][::-1]
    return Coaching(
        game,
        None if strength_of(game.to_play) else _advise(game, solution),
        tuple(filter(None, chances)) if chances[-1] else (),
        review(states, moves, solution) if game.over else (),
        note,
    )


def _chances(game: Game, called: LaterNames, solution: Solution | None) -> Chances | None:
    chances = _win_chances(game, _fitting(solution, game))
    return chances and replace(chances, shares=called.by_side(chances.shares))


def _fitting(solution: Solution | None, game: Game) -> Solution | None:
    """The turns before a change of target were played under other rules than those solved."""
    return solution if solution and solution.rules == game.rules else None


def forget() -> None:
    """Let go of the solved tables that remembered advice refers to."""
    _advise.cache_clear()
    _win_chances.cache_clear()


def review(states: Sequence[Game], moves: Sequence[Move], solution: Solution | None) -> tuple[str, ...]:
    decisions: dict[str, list[Regret]] = {}
    for number, (before, called) in enumerate(zip(states[:-1], later_names(states, moves), strict=False)):
        player = called.player(before.to_play or "")
        just_thrown = number and isinstance(moves[number - 1], Throw)
        by_person = just_thrown and not strength_of(before.to_play)
        if by_person and (advice := _advise(before, _fitting(solution, before))):
            made = _decision(before, moves[number : number + 2])
            regrets = [Regret(player, before, each, advice) for each in advice.options if each.move == made]
            decisions.setdefault(player, []).extend(regrets)
    told = []
    for player, regrets in decisions.items():
        costly = [each for each in regrets if each.cost > _SLIGHT[each.advice.measure]]
        # A last turn may be judged by the chance to win, which outweighs any points.
        worst = max(costly, key=lambda each: (each.advice.measure is Measure.WIN, each.cost), default=None)
        told.append(str(worst) if worst else f"{player} made no mistake worth a mention.")
    return tuple(told)


def _decision(before: Game, moves: Sequence[Move]) -> Move:
    match moves:
        case [Keep(), Bank() | Pass() | Fill() as ending]:
            return ending
        case [Keep(faces), *_]:
            return Keep(tuple(sorted(faces)))
        case [Throw(faces), *_]:
            return Keep(before.keeps(len(faces))[0])
    return moves[0]
