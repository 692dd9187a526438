"""The odds of some rules or of a position, as figures and in words."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from dicetray_firmware.coach import cache
from dicetray_firmware.coach.words import move_in_words, worth_in_words
from dicetray_scorer import Cue, Game, Keep, Rules, ScorerError
from dicetray_scorer.engines.hands import HandRules, LowestPays
from dicetray_scorer.engines.push import PushRules, PushYourLuck
from dicetray_scorer.engines.scorecard import CardRules, Scorecard
from dicetray_scorer.odds import Advice, Duel, Solitaire, advise, solo_odds, win_chances
from dicetray_scorer.odds.hands.advisor import turn_worth
from dicetray_scorer.odds.hands.table import hands_under
from dicetray_scorer.odds.hands.totals import mean_turn
from dicetray_scorer.odds.push.duel import duel_obstacle, smallest_duel
from dicetray_scorer.odds.push.throws import throws_under
from dicetray_scorer.odds.scorecard.advisor import mean_final_score
from dicetray_scorer.odds.scorecard.card import card_under
from dicetray_scorer.odds.scorecard.estimate import estimate_for
from dicetray_scorer.odds.solutions import Solution

_Kind = TypeVar("_Kind", Duel, Solitaire)
Progress = Callable[[float], object]


@dataclass
class Report:
    fields: dict[str, object] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def add(self, *lines: str, **fields: object) -> None:
        self.lines += lines
        self.fields |= fields


def of_rules(game: type[Game], rules: Rules, folder: Path, progress: Progress) -> Report:
    report = Report({"game": game.name, "exact": True})
    if isinstance(rules, PushRules):
        _turns(report, rules)
    elif isinstance(rules, CardRules):
        _card(report, rules, folder, progress)
    elif isinstance(rules, HandRules):
        _hands(report, rules)
    elif game.endless:
        _totals(report, game.start(["P1"], rules))
    else:
        raise ScorerError(f"there are no odds for {game.name}, which is a game of skill")
    return report


def of_position(game: Game, folder: Path, progress: Progress) -> Report:
    report = Report({"game": game.name})
    solution: Solution | None = None
    exact = True
    try:
        if isinstance(game, PushYourLuck) and len(game.seats) > 1 and not (game.over or game.closing):
            game, solution = _with_duel(game, folder, progress)
        elif isinstance(game, Scorecard) and not game.over:
            solution = _solved(Solitaire(game.rules), folder, progress)
    except ScorerError as error:
        note = f"{str(error).capitalize()}: any advice looks less far ahead."
        report.add(note, note=note)
    advice, chances = advise(game, solution), win_chances(game, solution)
    if advice:
        _options(report, advice, game)
        exact = advice.exact
    elif isinstance(game, LowestPays) and not game.over:
        safe = turn_worth(game)
        report.add(f"Chance not to pay in this round: {safe:.2%}", safe_chance=safe)
    if chances:
        shares = ", ".join(f"{name} {share:.2%}" for name, share in chances.shares.items())
        report.add(
            f"Chance of winning{'' if chances.exact else ' (an estimate)'}: {shares}",
            win_chance=None if game.over else chances.shares[game.queue[0]],
            win_chances=dict(chances.shares),
        )
        exact = chances.exact
    if isinstance(game, Scorecard) and not game.over:
        solitaire = solution if isinstance(solution, Solitaire) else None
        mean = mean_final_score(game, game.queue[0], solitaire)
        report.add(
            f"Mean final score of {game.queue[0]}: {'' if solitaire else 'about '}{mean:,.2f}",
            mean_score=mean,
        )
        exact = exact and bool(solitaire)
    if not report.lines:
        return of_rules(type(game), game.rules, folder, progress)
    report.add(exact=exact)
    return report


def _solved(solution: _Kind, folder: Path, progress: Progress) -> _Kind:
    if not cache.load(folder, solution):
        cache.save(folder, solution.solve(progress))
    return solution


def _with_duel(game: PushYourLuck, folder: Path, progress: Progress) -> tuple[PushYourLuck, Duel]:
    """The same position, perhaps with less on every score and on the target, and its duel."""
    scores, so_far = list(game.scores.values()), game.turn.earlier_points if game.turn else 0
    ties_differ = game.rules.final_round and min(scores) % throws_under(game.rules).unit
    rules, scores, grain = smallest_duel(game.rules, scores, so_far)
    if not (grain or ties_differ or duel_obstacle(game.rules)) and cache.load(
        folder, whole := Duel(game.rules)
    ):
        return game, whole
    seats = tuple(replace(seat, score=score) for seat, score in zip(game.seats, scores, strict=True))
    return replace(game, rules=rules, seats=seats), _solved(Duel(rules, grain), folder, progress)


def _options(report: Report, advice: Advice, game: Game) -> None:
    width = max(len(move_in_words(option, game)) for option in advice.options)
    report.add(
        *(
            f"{move_in_words(option, game):{width}}  "
            + worth_in_words(option.worth, advice.measure, game, exact=advice.exact)
            + (f", {option.bust:.1%} to bust" if option.bust else "")
            for option in advice.options
        ),
        best=str(advice.best.move),
        bank=not isinstance(advice.best.move, Keep),
        measure=advice.measure,
        options=[
            {"move": str(each.move), "worth": each.worth, "throws": each.throws, "bust": each.bust}
            for each in advice.options
        ],
    )


def _turns(report: Report, rules: PushRules) -> None:
    odds = solo_odds(rules)
    dice = f" with 1 to {len(odds.bust)} dice" if len(odds.bust) > 1 else ""
    finite = math.isfinite(odds.mean_turns)
    report.add(
        f"Chance of a bust{dice}: " + ", ".join(f"{chance:.1%}" for chance in odds.bust),
        f"Mean points of a turn, played for the most: {odds.mean_turn:,.3f}",
        *[f"Best chance of getting on board in a turn: {odds.on_board_chance:.2%}"] * bool(rules.on_board),
        f"Fewest mean turns to {rules.target:,}: {f'{odds.mean_turns:,.3f}' if finite else 'never'}",
        *([] if odds.exact else ["These rules cannot be solved exactly, so those are estimates."]),
        mean_turn=odds.mean_turn,
        on_board_chance=odds.on_board_chance,
        mean_turns=odds.mean_turns if finite else None,
        bust={str(dice): chance for dice, chance in enumerate(odds.bust, start=1)},
        exact=odds.exact,
    )


def _card(report: Report, rules: CardRules, folder: Path, progress: Progress) -> None:
    try:
        mean = _solved(Solitaire(rules), folder, progress).mean_score
        report.add(f"Mean score with best play: {mean:,.4f}", mean_score=mean)
    except ScorerError as error:
        mean, note = estimate_for(card_under(rules)).played_mean(), f"{str(error).capitalize()}."
        report.add(
            f"Mean score with good play: about {mean:,.0f}", note, mean_score=mean, exact=False, note=note
        )


def _hands(report: Report, rules: HandRules) -> None:
    table = hands_under(rules)
    throws, chances = table.first_throws(), defaultdict[str, float](float)
    for score, chance in throws.items():
        chances[score.name] += chance
    fair = len(set(rules.face_chances.values())) == 1
    sides = ", ".join(f"{face} {chance:.0%}" for face, chance in rules.face_chances.items())
    mean = sum(score.points * chance for score, chance in throws.items())
    report.add(
        "One throw:" if fair else f"One throw, assuming {sides}:",
        *(f"{chance:7.2%}  {score}" for score, chance in throws.items()),
        f"Mean throw: {mean:.2f}",
        throws=dict(chances),
        mean_throw=mean,
    )
    if rules.throws > 1:
        report.add(f"Mean turn, played for the most: {mean_turn(table):.2f}", mean_turn=mean_turn(table))
    if rules.handful.kind == "astragali":
        report.add(venus=sum(chance for score, chance in throws.items() if score.cue is Cue.VENUS))


def _totals(report: Report, game: Game) -> None:
    report.add(
        *(f"{each.chance:7.2%}  {each.total}" for each in game.totals),
        throws={str(each.total): each.chance for each in game.totals},
    )
