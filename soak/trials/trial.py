"""What every trial of a fault needs: an evening's games on disk, and the same few questions."""

import random
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.store import Store
from dicetray_scorer import GAMES, new_game, parse_move
from soak.trials.disk import saved_games
from soak.trials.process import TrayProcess, some_move, until


def save_some_games(data: Path, games: int = 3) -> None:
    """Some games, and then one of Bones in which Ann has 1,000 and Bo is to play."""
    rng = random.Random(games)
    with Store(data) as store:
        for _ in range(games):
            name = rng.choice([name for name, game in GAMES.items() if not game.endless])
            journal = Journal(new_game(name, ["Ann", "Bo"]))
            while not journal.game.over:
                journal.play(Entry(some_move(journal.game, rng)))
            store.save(journal)
        journal = Journal(new_game("bones", ["Ann", "Bo"], roll_off=False))
        for move in ("throw 1 2 3 4 5", "bank"):
            journal.play(Entry(parse_move(move)))
        store.save(journal)
        store.tend(0)


class Trial(TrayProcess):
    def warning(self, cause: str) -> str:
        text: str = self.next("warning")["text"]
        assert cause in text, f"it said {text!r}, and nothing of {cause!r}"
        return text

    def expect(self, to_play: str, **scores: int) -> None:
        state = self.ask("/api/state")
        found = state["to_play"], state["scores"]
        assert found == (to_play, scores), found

    def play_turn(self) -> None:
        """Throw a straight and bank it, for 1,000 points."""
        for move in ("throw 1 2 3 4 5", "bank"):
            answer = self.ask("/api/move", {"move": move})
            assert "error" not in answer, answer

    def await_tick(self) -> None:
        """After two refused moves, the tray is sure to have ticked since the last real one."""
        for _ in range(2):
            assert "error" in self.ask("/api/move", {"move": "leave Nobody"})

    def await_no_trouble(self) -> None:
        until(lambda: not self.ask("/api/state")["troubles"], "the trouble is gone")


@contextmanager
def playing(
    data: Path, camera: str = "none", prepare: Callable[[], object] = lambda: None
) -> Iterator[Trial]:
    """It must end cleanly when asked to, with nothing but warnings in its log."""
    with Trial(data, "--camera", camera, prepare=prepare) as tray:
        tray.start()
        yield tray
        status = tray.end(signal.SIGTERM)
        others = [line for line in tray.log.splitlines() if not line.startswith("dicetray: warning: ")]
        assert (status, others) == (0, []), f"it ended with status {status}: {tray.log}"


def expect_on_disk(data: Path, games: int, **scores: int) -> None:
    saved = saved_games(data)
    found = len(saved), saved and saved[-1].game.scores
    assert found == (games, scores), f"the games on disk, and the last one's scores: {found}"
