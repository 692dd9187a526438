"""A model of each game's standing moves, checked against a store through play, kills, damage and restores.

A kill ends a forked process at its Nth call into SQLite or the file system, so a seed always meets the same
moments.
"""

import multiprocessing
import os
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.games.opponents import throw
from dicetray_core.history import History, back_up, delete_game, delete_player, restore
from dicetray_core.store import Store, StoreError, copies, database
from dicetray_scorer import new_game
from soak.trials.disk import PAGE, overwrite, spoil

FRIENDS = ("Marguerite", "Bartholomew", "Wilhelmina")
SHORT_GAMES: dict[str, dict[str, int | str]] = {
    "bones": {"target": 1500},
    "pig": {"target": 20},
    "moguls": {"chips": 2},
    "astragali": {"rounds": 3},
}
_SQLITE_CALLS = {"execute", "executemany", "executescript", "backup", "close"}
_DISK_CALLS = _SQLITE_CALLS | {"replace", "unlink", "link", "write"}

Copy = tuple[str, tuple[str, ...]]
"""The name of a player who is in this game alone, and the moves that stand."""


def _flip(path: Path, rng: random.Random) -> None:
    """The bit is in a throw, so that the page stays sound and the move may stay legal."""
    content = path.read_bytes()
    if (place := content.find(b"throw ", rng.randrange(len(content) + 1))) > 0:
        overwrite(path, place + 6, bytes([content[place + 6] ^ 1]))


DAMAGE: dict[str, Callable[[Path, random.Random], object]] = {
    "12 KB cut off": lambda path, _: os.truncate(path, max(0, path.stat().st_size - 3 * PAGE)),
    "cut in half": lambda path, _: os.truncate(path, path.stat().st_size // 2),
    "cut anywhere": lambda path, rng: os.truncate(path, rng.randint(0, path.stat().st_size)),
    "emptied": lambda path, _: os.truncate(path, 0),
    "first page spoilt": lambda path, rng: spoil(path, 0, PAGE, rng),
    "second page spoilt": lambda path, rng: spoil(path, PAGE, PAGE, rng),
    "any page spoilt": lambda path, rng: spoil(
        path, PAGE * rng.randint(0, path.stat().st_size // PAGE), PAGE, rng
    ),
    "a bit flipped": _flip,
    "gone": lambda path, _: path.unlink(),
}


class StoreModel:
    def __init__(self, root: Path, seed: int) -> None:
        self.done: Counter[str] = Counter()
        self._root, self._data, self._rng = root, root / "data", random.Random(seed)
        self._games: list[Copy] = []
        self._backups: dict[Path, list[Copy]] = {}
        self._numbers = count(1)

    def run(self, steps: int) -> None:
        weights = {self._play: 9, self._back_up: 3, self._restore: 3, self._delete: 2, self._new_card: 0.5}
        for step in self._rng.choices(list(weights), list(weights.values()), k=steps):
            step()
            self._check([self._games])
        for backup in self._backups:
            self._restore(backup)
        self._check([self._games])

    def _play(self) -> None:
        rng, others = self._rng, list(self._games)
        unfinished = [game.id for game in History(self._data).games(1000) if game.unfinished]
        game_id = rng.choice(unfinished) if unfinished and rng.random() < 0.5 else None
        if game_id:
            plan = History(self._data).journal(game_id)
            others.remove(_copy_of(plan))
        else:
            name, settings = rng.choice(list(SHORT_GAMES.items()))
            plan = Journal(new_game(name, [f"Only{next(self._numbers)}", rng.choice(FRIENDS)], **settings))
        stages: list[Copy] = [_copy_of(plan)]
        steps: list[Entry | None] = []
        while not plan.game.over and len(steps) < rng.choice([8, 200, 200, 200, 200]):
            if plan.played > 1 and rng.random() < (0.1 if steps else 0.7):
                steps.append(None)
                plan.undo()
            else:
                moves = plan.game.moves() if plan.game.in_turn else []
                steps.append(entry := Entry(rng.choice(moves) if moves else throw(plan.game, rng)))
                plan.play(entry)
            stages.append(_copy_of(plan))

        def play(acknowledge: Callable[[], object]) -> None:
            with Store(self._data) as store:
                journal = store.unfinished(game_id) if game_id else Journal(plan.states[0])
                for step in steps:
                    journal.play(step) if step else journal.undo()
                    store.save(journal)
                    if not journal.game.over:  # A finished game must be safe without the tick that follows.
                        store.tend(0)
                    acknowledge()
                store.tend(0)

        sure = self._maybe_killed("play", play, 400 + 40 * len(steps))
        self._damage_something()
        self._check([others + [stage] * bool(stage[1]) for stage in stages[sure : sure + 2]])

    def _back_up(self) -> None:
        if self._games:
            self._damage_something()
            back_up(self._data, backup := self._root / f"backup-{next(self._numbers)}")
            self._backups[backup] = list(self._games)
            self.done["backups"] += 1

    def _restore(self, backup: Path | None = None) -> None:
        if not self._backups:
            return
        backup = backup or self._rng.choice(list(self._backups))
        self._damage_something()
        self._maybe_killed("a restore", lambda _: restore(self._data, backup), 900)
        restored = restore(self._data, backup)
        assert not restored.damaged, restored
        self.done["restores"] += 1
        found = self._check(None)
        for copy in (*self._games, *self._backups[backup]):
            assert any(_continues(each, copy) for each in found), f"lost in a restore: {copy}"
        assert set(found) <= {*self._games, *self._backups[backup]}, "a game that was never played"
        for new in Counter(found) - Counter(self._games):
            assert not any(_continues(old, new) for old in self._games), f"restored twice: {new}"
            self.done["games restored"] += 1
        # A copy that goes further takes the place of one that it continues. No game is there twice.
        for old in self._games:
            went_further = [new for new in set(found) - set(self._games) if _continues(new, old)]
            shorter = [each for each in self._games if any(_continues(new, each) for new in went_further)]
            assert not went_further or len(shorter) > 1 or old not in found, f"not extended: {old}"
        assert restore(self._data, backup).added == 0
        self._games = found

    def _delete(self) -> None:
        if not (games := History(self._data).games(1000)):
            return
        game = self._rng.choice(games)
        friend = next((name for name in game.players if name in FRIENDS), None)
        work: Callable[[], object]
        if friend and self._rng.random() < 0.5:
            work, trace = partial(delete_player, self._data, friend), friend
        else:
            self._games.remove(copy := _copy_of(History(self._data).journal(game.id)))
            work = partial(delete_game, self._data, game.id)
            trace = "" if any(name == copy[0] for name, _ in self._games) else f"{copy[0]},"
        kills = self.done["kills during a deletion"]
        self._maybe_killed("a deletion", lambda _: work(), 900)
        if kills < self.done["kills during a deletion"]:
            with suppress(StoreError):  # It may have been done before the kill.
                work()
        elif trace:
            holders = [file for file in self._data.rglob("*.*") if trace.encode() in file.read_bytes()]
            assert not holders, f"{trace} is still in {holders}"
        self.done["deletions"] += 1
        self._damage_something()

    def _new_card(self) -> None:
        shutil.rmtree(self._data, ignore_errors=True)
        self._games = []
        self.done["new cards"] += 1

    def _damage_something(self) -> None:
        """The store, its mirror or its newest backup; or the store and that backup at once."""
        rng, store = self._rng, self._data / database.FILE
        mirror, backup = copies.followers(self._data, time.time())
        for path in rng.choice([[], [], [store], [store], [store, backup], [backup], [mirror]]):
            way = rng.choice(list(DAMAGE))
            if path.exists():
                DAMAGE[way](path, rng)
                self.done[f"damage: {way}"] += 1
        self._maybe_killed("a start", lambda _: Store(self._data).close(), 600, chance=0.15, only_killed=True)

    def _maybe_killed(
        self,
        doing: str,
        work: Callable[[Callable[[], object]], object],
        most_calls: int,
        chance: float = 0.5,
        *,
        only_killed: bool = False,
    ) -> int:
        """Returns how many times it acknowledged."""
        left = self._rng.randrange(most_calls) if self._rng.random() < chance else -1
        if only_killed and left < 0:
            return 0
        reader, writer = os.pipe()

        def on_call(_: object, event: str, called: object) -> None:
            nonlocal left
            if event == "c_call" and getattr(called, "__name__", "") in _DISK_CALLS:
                left -= 1
                if left == -1:
                    os._exit(9)

        def work_until_killed() -> None:
            sys.setprofile(on_call if left >= 0 else None)
            try:
                work(partial(os.write, writer, b"."))
            finally:
                sys.setprofile(None)  # A kill while a fault is printed would hide the fault.

        (child := multiprocessing.get_context("fork").Process(target=work_until_killed)).start()
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            acknowledged = len(pipe.read())
        child.join()
        assert child.exitcode in (0, 9), f"{doing} failed"
        self.done[f"kills during {doing}"] += child.exitcode == 9
        return acknowledged

    def _check(self, possible: list[list[Copy]] | None) -> list[Copy]:
        """Start the tray, and read every game."""
        with Store(self._data) as store:
            assert not store.warning, store.warning
        past, found = History(self._data), []
        for game in past.games(1000):
            journal = past.journal(game.id)
            assert game.scores == (journal.game.scores if journal.game.over else {}), f"wrong figures: {game}"
            found.append(_copy_of(journal))
        if possible is not None:
            wanted = [Counter(games) for games in possible]
            assert Counter(found) in wanted, (
                f"lost {wanted[0] - Counter(found)}, and gained {Counter(found) - wanted[0]}"
            )
            self._games = found
        return found


def _copy_of(journal: Journal) -> Copy:
    return journal.states[0].members[0], tuple(map(str, journal.record().moves))


def _continues(longer: Copy, shorter: Copy) -> bool:
    return (longer[0], longer[1][: len(shorter[1])]) == shorter
