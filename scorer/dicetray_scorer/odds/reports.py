"""The odds of some rules or of a position, as figures and in words."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import numpy as np

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError
from dicetray_scorer.formats.chips import LowestPays
from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Keep, Throw
from dicetray_scorer.odds.advice import Advice
from dicetray_scorer.odds.advisors import Solution, advise, win_chances
from dicetray_scorer.odds.matches.advisor import turn_worth
from dicetray_scorer.odds.matches.outlook import ranking_in
from dicetray_scorer.odds.push.duel import Duel, duel_obstacle, smallest_duel
from dicetray_scorer.odds.push.solo import solo_odds
from dicetray_scorer.odds.push.throws import throws_under
from dicetray_scorer.odds.scorecard.advisor import mean_final_score
from dicetray_scorer.odds.scorecard.card import card_under, is_modelled
from dicetray_scorer.odds.scorecard.estimate import estimate_for
from dicetray_scorer.odds.scorecard.solitaire import Solitaire
from dicetray_scorer.odds.words import move_in_words, worth_in_words
from dicetray_scorer.outcome import Cue, Effect, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turns.card_rules import CardRules
from dicetray_scorer.turns.push_rules import PushRules

AnySolution = TypeVar("AnySolution", Duel, Solitaire)
_MOST_LINES = 30


class Solutions(Protocol):
    """Where solved tables are kept."""

    def load(self, solution: Solution) -> bool: ...

    def solved(self, solution: AnySolution) -> AnySolution: ...


@dataclass
class Report:
    fields: dict[str, object] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def add(self, *lines: str, **fields: object) -> None:
        self.lines += lines
        self.fields |= fields


def of_rules(game: type[Game], rules: Rules, kept: Solutions) -> Report:
    report = Report({"game": game.name, "exact": True})
    if isinstance(rules, PushRules):
        _turns(report, rules)
    elif isinstance(rules, CardRules):
        _card(report, rules, kept)
    elif not game.dice.faces_matter:
        raise ScorerError(say("there are no odds for {game}, which is a game of skill", game=game.name))
    else:
        start = game.start([f"P{number + 1}" for number in range(game.fewest_players)], rules)
        (_totals if game.endless else _results)(report, start)
    return report


def of_position(game: Game, kept: Solutions) -> Report:
    report = Report({"game": game.name})
    solution: Solution | None = None
    exact = True
    try:
        if isinstance(game, PushYourLuck) and len(game.seats) > 1 and not (game.over or game.closing):
            game, solution = _with_duel(game, kept)
        elif isinstance(game, Scorecard) and not game.over:
            solution = kept.solved(Solitaire(game.rules))
    except ScorerError as error:
        note = f"{str(error).capitalize()}: any advice looks less far ahead."
        report.add(note, note=note)
    advice, chances = advise(game, solution), win_chances(game, solution)
    if advice:
        _options(report, advice, game)
        exact = advice.exact
    elif isinstance(game, LowestPays) and not (game.over or game.rolling_off):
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
        exact = exact and bool(solitaire) and is_modelled(game.rules)
    if not report.lines:
        return of_rules(type(game), game.rules, kept)
    report.add(exact=exact)
    return report


def _with_duel(game: PushYourLuck, kept: Solutions) -> tuple[PushYourLuck, Duel]:
    """The same position, perhaps with less on every score and on the target, and its duel."""
    scores, so_far = list(game.scores.values()), game.turn.points if game.turn else 0
    ties_differ = game.rules.final_round and min(scores) % throws_under(game.rules).unit
    rules, scores, grain = smallest_duel(game.rules, scores, so_far)
    if not (grain or ties_differ or duel_obstacle(game.rules)) and kept.load(whole := Duel(game.rules)):
        return game, whole
    seats = tuple(replace(seat, score=score) for seat, score in zip(game.seats, scores, strict=True))
    return replace(game, rules=rules, seats=seats), kept.solved(Duel(rules, grain))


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
        bank=not isinstance(advice.best.move, Keep | Throw),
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


def _card(report: Report, rules: CardRules, kept: Solutions) -> None:
    try:
        mean = kept.solved(Solitaire(rules)).mean_score
        exact = is_modelled(rules)
        figure = f"best play: {mean:,.4f}" if exact else f"good play: about {mean:,.0f}"
        report.add(f"Mean score with {figure}", mean_score=mean, exact=exact)
    except ScorerError as error:
        mean, note = estimate_for(card_under(rules)).played_mean(), f"{str(error).capitalize()}."
        report.add(
            f"Mean score with good play: about {mean:,.0f}", note, mean_score=mean, exact=False, note=note
        )


def _results(report: Report, game: Game) -> None:
    """Of one throw where a player may stand on that, and otherwise of a whole turn, in the first round."""
    hands, rules = ranking_in(game), game.rules
    tree, of_turn = hands.tree, dict(zip(hands.tree.results, hands.chances.tolist(), strict=True))
    results, what = (tree.first_throws, "throw") if tree.first_throws else (of_turn, "turn")
    scores, chances = defaultdict[Score, float](float), defaultdict[str, float](float)
    for row in (-hands.standing).argsort(kind="stable"):
        if (result := tree.results[row]) in results:
            scores[result.score] += results[result]
            chances[result.score.name] += results[result]
    likeliest = sorted(scores, key=scores.__getitem__)[-_MOST_LINES if what == "turn" else 0 :]
    sides = ", ".join(f"{face} {chance:.0%}" for face, chance in rules.face_chances.items())
    mean = sum(score.points * chance for score, chance in scores.items())
    report.add(
        f"One {what}:" if len(set(rules.face_chances.values())) == 1 else f"One {what}, assuming {sides}:",
        *(f"{chance:7.2%}  {score}" for score, chance in scores.items() if score in likeliest),
        throws=dict(chances),
        exact=tree.exact,
    )
    if what == "throw":
        report.add(f"Mean throw: {mean:.2f}", mean_throw=mean)
    if game.has_choices or what == "turn":
        aim = f", played for the {'most' if hands.sign > 0 else 'fewest'}" * game.has_choices
        mean, _ = hands.mean_and_variance
        report.add(f"Mean turn{aim}: {'' if tree.exact else 'about '}{mean:.2f}", mean_turn=mean)
    if any(wins := [result.effect is Effect.WINS_GAME for result in tree.results]):
        best = tree.solved(np.array(wins, float)).of(tree.opening)
        report.add(f"Best chance to win at once in a turn: {best:.2%}", outright=best)
    if rules.handful.kind == "astragali":
        report.add(venus=sum(chance for score, chance in scores.items() if score.cue is Cue.VENUS))


def _totals(report: Report, game: Game) -> None:
    if not game.totals:
        raise ScorerError(say("say how many dice are thrown, as in --set dice=10"))
    report.add(
        *(f"{each.chance:7.2%}  {each.total}" for each in game.totals),
        throws={str(each.total): each.chance for each in game.totals},
    )
