"""A position from a few words about it, as `dicetray odds` is given them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from dicetray_messages import faces_in_words, say
from dicetray_scorer.dice import check_count
from dicetray_scorer.errors import ScorerError, listed, quoted
from dicetray_scorer.formats.race import PushYourLuck
from dicetray_scorer.formats.rounds import RoundGame
from dicetray_scorer.game import Game
from dicetray_scorer.moves import Bank, Throw, split_faces
from dicetray_scorer.rules import Rules
from dicetray_scorer.turns.push import PushTurn


def described(
    game: type[Game], rules: Rules, scores: str | None, faces: str | None, turn: int, against: Sequence[str]
) -> Game:
    rules = rules.changed({"roll_off": False}) if rules.roll_off else rules
    if issubclass(game, PushYourLuck) and not against:
        return _at_scores(game, rules, scores, faces, turn)
    if game.has_choices and scores is None and not turn:
        if issubclass(game, RoundGame):
            return _in_a_round(game, rules, faces, against)
        if faces is not None and not against:
            return game.start(_names(1), rules).play(Throw(split_faces(faces)))
    takes: str = "--record"
    if issubclass(game, PushYourLuck):
        takes = listed(["--scores", "--throw", "--turn"])
    elif game.has_choices and issubclass(game, RoundGame):
        takes = listed(["--throw", "--against"])
    elif game.has_choices:
        takes = say("--throw, for the first throw of a game, or by --record")
    raise ScorerError(say("a position in {game} is given by {options}", game=game.name, options=takes))


def _at_scores(
    kind: type[PushYourLuck], rules: Rules, scores: str | None, faces: str | None, turn: int
) -> PushYourLuck:
    totals = [0] if scores is None else _totals(scores)
    game = kind.start(_names(len(totals)), rules)
    seats = tuple(replace(seat, score=total) for seat, total in zip(game.seats, totals, strict=True))
    game, target = replace(game, seats=seats), game.rules.target
    if max(totals) >= target:
        if totals[0] >= target or not game.rules.final_round:
            raise ScorerError(say("the game is over once {target} is reached", target=target))
        first_there = next(place for place, total in enumerate(totals) if total >= target)
        game = replace(game, closing=True, queue=game.queue[:first_there])
    if faces is None:
        if turn:
            raise ScorerError(say("--turn goes with --throw"))
        return game
    throw = split_faces(faces)
    game.dice.check(throw)
    check_count(throw, range(1, game.dice.count + 1))
    room = target - totals[0] - turn if game.rules.exact_target else math.inf
    if not any(score.points <= room for score in game.rules.keeps(throw).values()):
        raise ScorerError(
            say("{throw} is a bust, so there is nothing to choose", throw=faces_in_words(throw))
        )
    return replace(game, turn=replace(PushTurn.opening(game), hand=throw, throw=throw, points=turn))


def _in_a_round(kind: type[RoundGame], rules: Rules, faces: str | None, against: Sequence[str]) -> RoundGame:
    """The player is the last of the round, or the first of two."""
    game = kind.start(_names(max(len(against) + 1, 2)), rules)
    for hand in against:
        game = game.play(Throw(split_faces(hand)))
        game = game.play(Bank()) if game.in_turn else game
        if game.over or game.round > 1:
            raise ScorerError(say("{hand} would have ended the round", hand=quoted(hand)))
    if faces is not None and not (game := game.play(Throw(split_faces(faces)))).in_turn:
        raise ScorerError(say("{throw} ends the turn, so there is nothing to choose", throw=quoted(faces)))
    return game


def _totals(text: str) -> list[int]:
    words = re.split(r"[\s,;]+", text.strip(" ,;"))
    # "5,000" could be one score or two.
    if len(words) < 2 or not all(re.fullmatch(r"0|[1-9][0-9]{0,9}", word) for word in words):
        raise ScorerError(
            say("give two or more scores, as in --scores 5000,7000, not {text}", text=quoted(text))
        )
    return [int(word) for word in words]


def _names(count: int) -> list[str]:
    return [f"P{number + 1}" for number in range(count)]
