"""Refusing a definition that reads well, but cannot be played as its author meant."""

import random
from itertools import product

from dicetray_messages import plural, say
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.definitions.source import Source
from dicetray_scorer.errors import ScorerError, listed
from dicetray_scorer.formats.chips import LowestPays
from dicetray_scorer.formats.race import Race
from dicetray_scorer.formats.rounds import RoundRace, Totals
from dicetray_scorer.game import Game
from dicetray_scorer.rules import Rules
from dicetray_scorer.text import at_line
from dicetray_scorer.turns.hand_rules import HandRules
from dicetray_scorer.turns.run import RunTurn

LONGEST_TURN = 1000
"""In throws."""


def check_playable(game: type[Game], source: Source) -> None:
    """In each of its styles, and with each of its tables of values."""
    choices = {each.name: each.choices for each in game.options if each.name in ("style", "values")}
    variants = [
        game.defaults.changed(dict(zip(choices, chosen, strict=True)))
        for chosen in product(*choices.values())
    ]
    hands = [rules for rules in variants if isinstance(rules, HandRules)]
    if hands:
        _check_lines(hands, source)
    scoring = source["scores"] or source["hands"] or source["style"] or source["values"] or source["engine"]
    with at_line(scoring.line):
        for rules in variants:
            rules.check_ending()
        for rules in hands:
            _check_match_ends(game, rules)
            if game.turn_type is RunTurn:
                _check_turn_ends(rules)


def _check_lines(variants: list[HandRules], source: Source) -> None:
    """Refuse a line that no hand scores, unless that depends on the occasion."""
    lines = [
        each
        for each in variants[0].combinations
        if all(one.subject == "total" and one.is_fixed for one in each.conditions)
    ]
    scored_as: dict[tuple[str, str], set[str]] = {(each.table, each.name): set() for each in lines}
    for rules in variants:
        counts = range(1 if rules.leave else rules.handful.count, rules.handful.count + 1)
        for hand in (hand for count in counts for hand in rules.handful.throws(count)):
            for occasion in (Occasion(), Occasion(round=2)):
                fitting = [
                    each
                    for each in rules.lines_fitting(hand, occasion)
                    if (each.table, each.name) in scored_as
                ]
                for line in fitting:
                    scored_as[line.table, line.name].add(fitting[0].name)
    for (table, name), names in scored_as.items():
        if name not in names:
            above = [other for where, other in scored_as if where == table and other in names]
            entry = (source["style"][table] or source[table])[name]
            if not above:
                raise entry.error(
                    say("{name} can never score, because no throw of these dice fits it", name=name)
                )
            raise entry.error(
                plural(
                    "{name} can never score, because {others} fits first: move it up",
                    "{name} can never score, because {others} fit first: move it up",
                    len(above),
                    name=name,
                    others=listed(above),
                )
            )


def _check_match_ends(game: type[Game], rules: HandRules) -> None:
    hands = [hand for hand in rules.handful.throws() if all(rules.face_chances[face] for face in hand)]
    results = {rules.judged(hand, Occasion(first=rules.first_that_counts(hand))) for hand in hands}
    if any(result.effect for result in results) or rules.mentions("throw"):
        return
    needs_a_loser = issubclass(game, LowestPays) or (issubclass(game, Totals) and game.ties != "shared")
    if needs_a_loser and len({result.rank for result in results}) == 1:
        raise ScorerError(say("this game can never end, because every hand ties with every other"))
    if issubclass(game, Race | RoundRace) and not any(result.score.points for result in results):
        raise ScorerError(say("this game can never end, because no throw scores"))


def _check_turn_ends(rules: Rules) -> None:
    turn, luck = RunTurn(rules), random.Random(0)
    faces, chances = zip(*rules.face_chances.items(), strict=True)
    for _ in range(LONGEST_TURN):
        if (turn := turn.thrown(tuple(luck.choices(faces, chances, k=turn.counts[0])))).result:
            return
    raise ScorerError(say("a turn may never end: one went on for {throws:,} throws", throws=LONGEST_TURN))
