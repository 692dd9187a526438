"""Kill the playing tray with signal 9 at random moments. Is every acknowledged move there afterwards?

A table in this process is given the same events as the tray. After each kill, the disk must hold what that
table held at the last answer, or after the one request that was under way; and the tray must resume from it.
That goes for the store and for its mirror, each by itself.

A kill is no power cut, since the disk's cache outlives it. `make check-boot` has those.
"""

import random
import signal
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import pytest

from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.listeners.tentative_file import TentativeFile
from dicetray_core.table import Notice, Press, Start, Table, Typed
from dicetray_core.table.events import Pick
from dicetray_scorer import GAMES, Join, Leave, define_game, parse_move, replay
from dicetray_scorer.games import examples
from soak.trials.disk import MIRROR, STORE, DiskGame, can_be_opened, saved_games, spoil
from soak.trials.process import ProcessEnded, TrayProcess, some_move

PLAYERS = ["Ann", "Bo", "Cy"]
KILLS_A_FOLDER = 20
PLAY_SECONDS = 0.25
SPOILT = 0.05
"""The share of starts before which the store is made unreadable."""
COLD_EVERY = 40
"""These start a new interpreter, and throw on the virtual tray. The rest are forks, and have no camera."""
COLD_SECONDS = 5.0


class KillTrials:
    def __init__(self, rng):
        self.kills = Counter()
        self.acknowledged = self.resumed = 0
        self._rng = rng
        own = {name: define_game(text) for name, text in examples().items()}
        self._games = list({**GAMES, **own}.values())  # An own game wins over a built-in one of its name.
        self._start_seconds = 0.05
        self._doing = ""

    def kill_once(self, data, *, cold):
        rng, stored, mirrored = self._rng, saved_games(data), saved_games(data, MIRROR)
        (data / "games").mkdir(parents=True, exist_ok=True)
        for name, text in examples().items():
            (data / "games" / f"{name}.toml").write_text(text, encoding="utf-8")
        if stored and rng.random() < SPOILT:
            spoil(data / STORE, 0, 16, rng)
            self._doing = "start-up, rescuing a damaged store"
        else:
            self._doing = "start-up" if stored else "start-up, making the store"
        before = stored if can_be_opened(data) else mirrored  # They differ by an unanswered request at most.
        resumes = bool(before) and not before[-1].game.over and (cold or rng.random() < 0.9)
        journal = _journal(before[-1]) if resumes else Journal(self._some_game())
        words = [] if resumes else [journal.game.name, "--players", ",".join(PLAYERS)]
        earlier = before[:-1] if resumes else [game for game in before if game.moves]
        possible = [before, [*earlier, DiskGame.of(journal)]]
        acknowledged, table = self.acknowledged, Table(journal, Source.TYPED)
        TentativeFile(table, data)  # Like the tray, this table brings back any open question.
        with TrayProcess(data, *words, "--camera", "virtual" if cold else "none", cold=cold) as tray:
            with self._killing(tray, cold=cold, early=self._doing != "start-up"):
                self._resume(tray, journal.game, cold=cold)
                self.resumed += resumes
                if cold:
                    self._doing = "a throw on the virtual tray"
                    tray.ask("/api/throw", {})
                else:
                    self._play(tray, table, earlier, possible)
            assert tray.end(signal.SIGKILL) == -signal.SIGKILL, f"it ended by itself: {tray.log}"
        for name, at_first in ((STORE, stored), (MIRROR, mirrored)):
            after = saved_games(data, name)
            if cold and after not in (at_first, before):
                _check_announced(tray.events, possible[-1], after)
            else:
                assert not cold or not _announced(tray.events), "a throw was announced, and not saved"
                assert after in possible or (after == at_first and acknowledged == self.acknowledged), (
                    f"{name} has {after[-2:]}, not any of {[each[-2:] for each in possible]}"
                )
        self.kills[self._doing] += 1

    @contextmanager
    def _killing(self, tray, *, cold, early):
        early = self._rng.random() < (0.7 if early else 0.1)
        longest = COLD_SECONDS if cold else self._start_seconds + (0 if early else PLAY_SECONDS)
        timer = threading.Timer(self._rng.uniform(0, longest), tray.send, [signal.SIGKILL])
        timer.start()
        try:
            with suppress(ProcessEnded):
                yield
        finally:
            timer.join()

    def _resume(self, tray, game, *, cold):
        began = time.monotonic()
        _check_state(tray.start(), game)
        tray.ask("/api/state")
        if not cold:
            self._start_seconds += 0.1 * (time.monotonic() - began - self._start_seconds)

    def _play(self, tray, table, earlier, possible):
        """Until the tray is gone. `possible` is kept up to date with what its disk may hold."""
        games = {table.journal: DiskGame.of(table.journal)}
        while True:
            doing, event, path, body = self._some_request(table)
            if any(isinstance(each, Notice) and each.event == "refused" for each in table.handle(event)):
                continue
            games = {
                journal: game for journal, game in games.items() if game.moves and journal != table.journal
            }
            games[table.journal] = DiskGame.of(table.journal)
            possible.append([*earlier, *games.values()])
            self._doing = doing
            _check_state(tray.ask(path, body), table.game)
            del possible[:-1]
            self.acknowledged += 1

    def _some_request(self, table):
        rng, game, chance = self._rng, table.game, self._rng.random()
        if chance < 0.1:
            return "undo", Press(0, "undo"), "/api/press", {"button": "undo"}
        if table.view().question:
            return "a correction", Press(0, "keep"), "/api/press", {"button": "keep"}
        if chance < 0.13 or game.over:
            new = self._some_game()
            return "a new game", Start(0, new), "/api/game", {"game": new.name, "players": PLAYERS}
        if chance < 0.15:
            return "back to the last game", Pick(0, ("Last game",)), "/page/last-game", {}
        if chance < 0.25:
            return "redo", Pick(0, ("Redo",)), "/page/redo", {}
        if chance < 0.35:
            place = rng.choice("123")
            return "a correction", Press(0, place, held=True), "/api/press", {"button": place, "held": True}
        move = Join("Di") if chance < 0.37 else Leave("Di") if chance < 0.39 else some_move(game, rng)
        return f"a move in {game.name}", Typed(0, move), "/api/move", {"move": str(move)}

    def _some_game(self):
        return self._rng.choice(self._games).start(PLAYERS)


def _journal(saved):
    journal = Journal(replay(saved.setup))
    for number, line in enumerate(saved.moves):
        journal.play(Entry(parse_move(line), inferred=number in saved.inferred))
    journal.rewind(saved.played)
    return journal


def _check_state(shown, game):
    assert game.summary().items() <= shown.items(), f"the tray shows {shown}, not {game.summary()}"


def _announced(events):
    return [
        " ".join([each["event"], *each["faces"]]) for each in events if each["event"] in ("keep", "throw")
    ]


def _check_announced(events, before, after):
    """The faces are chance's, so here the tray's own word is what must be on disk."""
    wanted = (*before[-1].moves[: before[-1].played], *_announced(events))
    stand = after[-1].moves[: after[-1].played]
    assert (after[:-1], stand[: len(wanted)]) == (before[:-1], wanted), f"the disk has {stand}, not {wanted}"


@pytest.mark.alone
def test_every_acknowledged_move_outlives_a_kill(tmp_path, some, seed):
    """The seed is for the moves and the delays. What a kill meets is up to the machine."""
    trials = KillTrials(random.Random(seed))
    for number in range(some(1000)):
        trials.kill_once(
            tmp_path / str(number // KILLS_A_FOLDER), cold=number % COLD_EVERY == COLD_EVERY // 4
        )
    print(*(f"{count:5} during {doing}" for doing, count in sorted(trials.kills.items())), sep="\n")
    assert trials.acknowledged and trials.resumed, "every kill fell in the start-up, so nothing was shown"
