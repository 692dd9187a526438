"""What the coach has to say about a game so far."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from dicetray_core.games.opponents import strength_of
from dicetray_core.games.roster import Register, rosters
from dicetray_messages import capital, faces_in_words, joined, say
from dicetray_scorer import Bank, Fill, Game, Keep, Move, Pass, Rules, Throw, odds
from dicetray_scorer.odds import Advice, Chances, Measure, Option
from dicetray_scorer.odds.advisors import Solution, advisor_for
from dicetray_scorer.odds.words import move_in_words, worth_in_words

MOST_CHANCES = 400
"""The chart of a longer game shows its latest turns."""
_SLIGHT = dict.fromkeys(Measure, 0.0005) | {Measure.POINTS: 0.5, Measure.COST: 0.5, Measure.CHIPS: 0.05}

_advise = lru_cache(maxsize=1024)(odds.advise)
_win_chances = lru_cache(maxsize=1024)(odds.win_chances)


def prepare(game: Game) -> None:
    """Build the game's tables in advance, so that the first hint is quick."""
    advisor_for(game).tabulate(game)
    _freeze_tables(game.rules)


@lru_cache(maxsize=1)
def _freeze_tables(rules: Rules) -> None:
    """Hide the tables from the garbage collector, which takes longer to walk them than a hint may take."""
    gc.freeze()


@dataclass(frozen=True)
class Regret:
    player: str
    before: Game
    made: Option
    advice: Advice

    @property
    def cost(self) -> float:
        return self.advice.best.worth - self.made.worth

    @property
    def text(self) -> str:
        game, best, measure = self.before, self.advice.best, self.advice.measure
        assert game.last
        choice = say(
            "{player} threw {dice} at {scores}, and chose to {move} ({worth}).",
            player=self.player,
            dice=faces_in_words(game.choosing or game.last.hand),
            scores=", ".join(f"{name} {score}" for name, score in game.scores.items()),
            move=move_in_words(self.made, game),
            worth=worth_in_words(self.made.worth, measure, game),
        )
        better = {"move": move_in_words(best, game), "worth": worth_in_words(best.worth, measure, game)}
        if self.advice.exact:
            return joined(" ", [choice, say("Better: {move} ({worth}).", **better)])
        return joined(" ", [choice, say("Better: {move} ({worth}), by an estimate.", **better)])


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
        advice, best = self.advice, self.advice.best
        move = capital(move_in_words(best, self.game))
        worth = worth_in_words(best.worth, advice.measure, self.game, exact=advice.exact)
        if risk := float(best.bust):
            return say(
                "{move}: {worth}, with a {risk:.0%} risk of a bust.", move=move, worth=worth, risk=risk
            )
        return say("{move}: {worth}.", move=move, worth=worth)


def coach(
    states: Sequence[Game], moves: Sequence[Move], solution: Solution | None, note: str = ""
) -> Coaching:
    """`states[n]` is the game before `moves[n]`, and the last is the game now."""
    game = states[-1]
    sides = [roster.sides for roster in rosters(states, moves)]
    history = zip(reversed(states), reversed(sides), strict=True)
    turns = (each for each in history if each[0] is game or not (each[0].in_turn or each[0].rolling_off))
    chances = [_chances(state, then, sides[-1], solution) for state, then in islice(turns, MOST_CHANCES)]
    chances.reverse()
    return Coaching(
        game,
        None if strength_of(game.to_play) else _advise(game, solution),
        tuple(filter(None, chances)) if chances[-1] else (),
        review(states, moves, solution) if game.over else (),
        note,
    )


def _chances(game: Game, then: Register, now: Register, solution: Solution | None) -> Chances | None:
    """The chances of winning in an earlier state, for the sides still playing, under their present names."""
    if not (chances := _win_chances(game, _fitting(solution, game))):
        return None
    by_number = {then.present[name]: share for name, share in chances.shares.items()}
    return replace(chances, shares={name: by_number[n] for name, n in now.present.items() if n in by_number})


def _fitting(solution: Solution | None, game: Game) -> Solution | None:
    """The solution, unless it is for other rules, as it is for the turns before a change of target."""
    return solution if solution and solution.rules == game.rules else None


def forget() -> None:
    """Let go of the solved tables that remembered advice refers to."""
    _advise.cache_clear()
    _win_chances.cache_clear()


def review(states: Sequence[Game], moves: Sequence[Move], solution: Solution | None) -> tuple[str, ...]:
    decisions: dict[int, list[Regret]] = {}
    players = [roster.players for roster in rosters(states, moves)]
    for number, before in enumerate(states[:-1]):
        just_thrown = number and isinstance(moves[number - 1], Throw)
        by_person = just_thrown and not strength_of(before.to_play)
        if by_person and (advice := _advise(before, _fitting(solution, before))):
            made = _decision(before, moves[number : number + 2])
            player = players[number].present[before.to_play or ""]
            regrets = [
                Regret(players[-1].names[player], before, each, advice)
                for each in advice.options
                if each.move == made
            ]
            decisions.setdefault(player, []).extend(regrets)
    told = []
    for player, regrets in decisions.items():
        costly = [each for each in regrets if each.cost > _SLIGHT[each.advice.measure]]
        # A mistake measured in the chance to win, as in a last turn, ranks above any measured in points.
        worst = max(costly, key=lambda each: (each.advice.measure is Measure.WIN, each.cost), default=None)
        praise = say("{player} made no mistake worth a mention.", player=players[-1].names[player])
        told.append(worst.text if worst else praise)
    return tuple(told)


def _decision(before: Game, moves: Sequence[Move]) -> Move:
    match moves:
        case [Keep(), Bank() | Pass() | Fill() as ending]:
            return ending
        case [Keep(faces), *_]:
            return Keep(tuple(sorted(faces)))
        case [Throw(faces), *_]:
            return Keep(before.keeps(len(faces))[0]) if before.choosing else Throw(())
    return moves[0]
