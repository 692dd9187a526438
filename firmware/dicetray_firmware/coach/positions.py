"""A position from a few words about it, as `dicetray odds` is given them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dicetray_scorer import Bank, Game, Rules, ScorerError, Throw
from dicetray_scorer.dice import check_count
from dicetray_scorer.errors import quoted
from dicetray_scorer.games.bones import Bones, Turn
from dicetray_scorer.games.bones_scoring import legal_keeps
from dicetray_scorer.games.moguls import Moguls
from dicetray_scorer.moves import split_faces


def described(
    game: type[Game], rules: Rules, scores: str | None, faces: str | None, turn: int, against: Sequence[str]
) -> Game:
    if game is Bones and not against:
        return _bones(rules, scores, faces, turn)
    if game is Moguls and scores is None and not turn:
        return _moguls(rules, faces, against)
    takes = {"bones": "--scores, --throw and --turn", "moguls": "--throw and --against"}
    raise ScorerError(f"a position in {game.name} is given by {takes.get(game.name, '--record')}")


def _bones(rules: Rules, scores: str | None, faces: str | None, turn: int) -> Bones:
    totals = [0] if scores is None else _totals(scores)
    game = Bones.start(_names(len(totals)), rules.changed({"roll_off": False}))
    seats = tuple(replace(seat, score=total) for seat, total in zip(game.seats, totals, strict=True))
    game, target = replace(game, seats=seats), game.rules.target
    if max(totals) >= target:
        if totals[0] >= target or not game.rules.final_round:
            raise ScorerError(f"the game is over once {target} is reached")
        first_there = next(place for place, total in enumerate(totals) if total >= target)
        game = replace(game, closing=True, queue=game.queue[:first_there])
    if faces is None:
        if turn:
            raise ScorerError("--turn goes with --throw")
        return game
    throw = split_faces(faces)
    game.dice.check(throw)
    check_count(throw, range(1, game.dice.count + 1))
    if not legal_keeps(throw, game.rules):
        raise ScorerError(f"{' '.join(throw)} is a bust, so there is nothing to choose")
    return replace(game, turn=Turn(throw, turn))


def _moguls(rules: Rules, faces: str | None, against: Sequence[str]) -> Moguls:
    """The player is the last of the round, or the first of two."""
    game = Moguls.start(_names(max(len(against) + 1, 2)), rules)
    for hand in against:
        if Moguls.score(split_faces(hand), rules).cue:
            raise ScorerError(f"{quoted(hand)} would have ended the round")
        game = game.play(Throw(split_faces(hand))).play(Bank())
    if faces is not None and not (game := game.play(Throw(split_faces(faces)))).in_turn:
        raise ScorerError(f"{quoted(faces)} is a Mogul, so there is nothing to choose")
    return game


def _totals(text: str) -> list[int]:
    words = re.split(r"[\s,;]+", text.strip(" ,;"))
    # "5,000" could be one score or two.
    if len(words) < 2 or not all(re.fullmatch(r"0|[1-9][0-9]{0,9}", word) for word in words):
        raise ScorerError(f"give two or more scores, as in --scores 5000,7000, not {quoted(text)}")
    return [int(word) for word in words]


def _names(count: int) -> list[str]:
    return [f"P{number + 1}" for number in range(count)]
