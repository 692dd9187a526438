"""A game's moves, grouped into turns for the score sheet."""

from collections.abc import Sequence
from typing import Any

from dicetray_firmware.renames import LaterNames, later_names
from dicetray_scorer import Bank, Fill, Game, Keep, Move, Pass, Throw

MOST_TURNS = 300
MOST_MOVES = 8 * MOST_TURNS
"""Only the end of a longer game is shown, so that a move costs the same however long it has run."""


def turns_of(states: Sequence[Game], moves: Sequence[Move]) -> list[dict[str, Any]]:
    """`states[n]` is the game before `moves[n]`. A turn still being played has no `result`."""
    turns: list[dict[str, Any]] = []
    for move, before, after, called in zip(
        moves, states, states[1:], later_names(states, moves), strict=False
    ):
        scored = after.last if after.last is not before.last else None
        if turns and before.in_turn:
            turn = turns[-1]
        elif scored and isinstance(move, Throw | Bank | Pass):
            turns.append(turn := _new_turn(before, called))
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
            scores = called.by_side(after.scores)
            turn["result"] = {**worth, "cue": scored.score.cue, "news": scored.news, "scores": scores}
        elif not after.in_turn:  # Its player has left.
            turns.pop()
    return turns[-MOST_TURNS:]


def _worth(before: Game, after: Game) -> dict[str, object]:
    if after.last is None or after.last is before.last:
        return {}
    last = after.last
    is_plain_sum = after.endless and len(set(last.hand)) > 1  # Its name would only list the dice again.
    return {"name": "total" if is_plain_sum else last.score.name, "points": last.score.points}


def _new_turn(game: Game, called: LaterNames) -> dict[str, Any]:
    return {
        "player": called.player(game.to_play or ""),
        "side": called.side(game.queue[0]),
        "round": game.status.get("round"),
        "phase": game.phase,
        "throws": [],
        "result": None,
    }
