"""The results of the latest moves.

A move is played to check it, again to read the turn, and again for the journal. UNDO reads the turn anew too.
"""

from dataclasses import dataclass
from functools import lru_cache

from dicetray_scorer import Game, Move


def after_move(game: Game, move: Move) -> Game:
    """The same as `game.play(move)`."""
    return _after(_Identity(game), move)


@dataclass(frozen=True, eq=False)
class _Identity:
    """A key for this very game, since comparing two games takes about as long as playing a move."""

    game: Game

    def __hash__(self) -> int:
        return id(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.game is self.game


@lru_cache(maxsize=64)
def _after(key: _Identity, move: Move) -> Game:
    return key.game.play(move)
