"""A game's moves, grouped into turns for the score sheet, which has a column for everyone who took part."""

from collections.abc import Sequence
from typing import Any

from dicetray_core.games.roster import Roster, rosters
from dicetray_messages import say_in
from dicetray_scorer import Bank, Cue, Fill, Game, Keep, Move, Pass, Throw
from dicetray_scorer.outcome import PASSED

MOST_TURNS = 300
MOST_MOVES = 8 * MOST_TURNS
"""Only the end of a longer game is shown, so that a move costs the same however long it has run."""
MOST_WHO_LEFT = 24
"""The most players who keep their columns after leaving. They are the latest to leave."""


class Sheet:
    def __init__(self, states: Sequence[Game], moves: Sequence[Move]) -> None:
        """`states[n]` is the game before `moves[n]`."""
        self._states, self._moves, self._rosters = states, moves, rosters(states, moves)
        self._last_seen: dict[int, tuple[Game, str]] = {}
        for game, roster, later in zip(states, self._rosters, self._rosters[1:], strict=False):
            if later is not roster:
                self._last_seen |= {side: (game, name) for name, side in roster.sides.present.items()}
        now = self._rosters[-1].sides.present
        self._last_seen |= {side: (states[-1], name) for name, side in now.items()}
        self._gone = [side for side in self._last_seen if side not in now.values()][-MOST_WHO_LEFT:]
        self._sides = [*now.values(), *self._gone]

    def columns(self) -> list[dict[str, object]]:
        """The seats in their order, and then those who have left, as they stood when they did."""
        columns: list[dict[str, object]] = []
        for side in self._sides:
            game, name = self._last_seen[side]
            first = next(
                (name for name, each in self._rosters[0].sides.present.items() if each == side), None
            )
            columns.append(
                {
                    "name": name,
                    "left": side in self._gone,
                    "start": first and self._states[0].scores[first],
                    "score": game.scores[name],
                    "card": [row.points[name] for row in game.card],
                }
            )
        return columns

    def turns(self) -> list[dict[str, Any]]:
        """The latest turns, oldest first. A turn still being played has no `result`."""
        turns: list[dict[str, Any]] = []
        steps = zip(self._moves, self._states, self._states[1:], self._rosters, strict=False)
        for move, before, after, roster in steps:
            scored = after.last if after.last is not before.last else None
            if turns and before.in_turn:
                turn = turns[-1]
            elif scored and isinstance(move, Throw | Bank | Pass):
                turns.append(turn := self._new_turn(before, roster))
            else:
                continue
            worth = _worth(before, after)
            if isinstance(move, Throw):
                if before.choosing and turn["throws"]:  # A typed throw need not say what was kept.
                    keep = Keep(before.keeps(len(move.faces))[0])
                    turn["throws"][-1] |= {"kept": keep.faces, **_worth(before, before.play(keep))}
                turn["throws"].append({"faces": move.faces, "kept": None, **worth})
            elif isinstance(move, Keep) and turn["throws"]:
                turn["throws"][-1] |= {"kept": move.faces, **worth}
            if scored and not after.in_turn and isinstance(move, Throw | Keep | Bank | Fill | Pass):
                by_side = {side: after.scores[name] for name, side in roster.sides.present.items()}
                scores = [by_side.get(side) for side in self._sides]
                turn["result"] = {**worth, "cue": scored.score.cue, "news": scored.news, "scores": scores}
            elif not after.in_turn:  # The turn's player has left in the middle of it.
                turns.pop()
        return turns[-MOST_TURNS:]

    def _new_turn(self, game: Game, roster: Roster) -> dict[str, Any]:
        side = roster.sides.present[game.queue[0]]
        return {
            "player": self._rosters[-1].players.names[roster.players.present[game.to_play or ""]],
            "column": self._sides.index(side) if side in self._sides else None,
            "round": game.status.get("round"),
            "rolling_off": game.rolling_off,
            "throws": [],
            "result": None,
        }


def _worth(before: Game, after: Game) -> dict[str, object]:
    if after.last is None or after.last is before.last:
        return {}
    score = after.last.score
    # The name of a plain sum would only list the dice again.
    is_plain_sum = after.endless and score.name == " + ".join(after.last.hand)
    return {
        "name": say_in("score", "total") if is_plain_sum else score.name,
        "plain_sum": is_plain_sum,
        "passed": score == PASSED,
        "points": score.points,
        "hot_dice": score.cue is Cue.HOT_DICE,
    }
