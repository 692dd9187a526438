"""The commands about past games. They all need the owner's role."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from dicetray_core import history
from dicetray_core.command_table import File, Steps, command, slowly
from dicetray_core.core import Core
from dicetray_core.errors import Refusal
from dicetray_core.games.journal import Source
from dicetray_core.history import History
from dicetray_core.roles import Role
from dicetray_core.store import DiskError, StoreError
from dicetray_core.table import Resume, Table, Tick
from dicetray_core.view.house_rules import settings_of
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import state_of
from dicetray_messages import message_of, say

Result = TypeVar("Result")

GAMES_A_PAGE = 20
MOST_TALLIES = 200
MOST_BACKUP_BYTES = 50_000_000


@command("GET /api/history", Role.OWNER)
def overview(core: Core, skip: Annotated[int, Field(ge=0, lt=10**9)] = 0) -> Steps[object]:
    def read(past: History) -> object:
        dice = [past.fairness(kind) for kind in history.KINDS]
        return {
            "count": past.count(),
            "games": [{**asdict(game), "described": game.text} for game in past.games(GAMES_A_PAGE, skip)],
            "players": [asdict(tally) for tally in past.tallies()[:MOST_TALLIES]],
            "dice": [{**asdict(found), "text": found.text} for found in dice],
        }

    return _asked(core, read)


@command("GET /api/history/{id:[0-9]{1,18}}.txt", Role.OWNER)
def record(core: Core, id: int) -> Steps[File]:
    text = yield from _asked(core, lambda past: past.journal(id).record().text())
    return File(text.encode(), "text/plain; charset=utf-8", f"game-{id}.txt")


@command("GET /page/history/{id:[0-9]{1,18}}", Role.OWNER)
def saved_game(core: Core, id: int) -> Steps[object]:
    def read(past: History) -> object:
        game, journal = past.game(id), past.journal(id)
        # The game is put on a table of its own, so that the page draws it like a game in play.
        table = Table(journal, Source.TYPED)
        return {
            **asdict(game),
            "described": game.text,
            "state": state_of(Moment.of(table, table.view()).with_history(journal)),
            "settings": settings_of(journal.game.rules),
        }

    return _asked(core, read)


@command("POST /api/history/{id:[0-9]{1,99}}/resume", Role.OWNER)
def resume(core: Core, t: float, id: int) -> Resume | Tick:
    core.apply(Tick(t))  # This saves the game on the table, which gives it an id.
    journal = core.store.unfinished(id)
    return Tick(t) if journal is core.table.journal else Resume(t, journal)


@command("GET /page/history/player", Role.OWNER)
def player(core: Core, name: str = "") -> Steps[object]:
    return _asked(core, lambda past: {"question": past.deletion_of(name)})


@command("GET /api/history/results.csv", Role.OWNER)
def results(core: Core) -> Steps[File]:
    text = yield from _asked(core, History.results_csv)
    return File(text.encode(), "text/csv; charset=utf-8", "results.csv")


@command("GET /api/history/backup", Role.OWNER)
def backup(core: Core) -> Steps[File]:
    games = core.store.with_unsaved()
    content = yield from _on_disk(lambda: history.backup_of(core.data, games))
    return File(content, "application/vnd.sqlite3", "dicetray-backup.sqlite")


_RESTORING = say("another backup is being restored: try again in a moment")


@command("POST /api/history/restore", Role.OWNER, MOST_BACKUP_BYTES, _RESTORING)
def restore(core: Core, content: bytes, hardware: Literal["0", "1"] = "0") -> Steps[object]:
    def add() -> history.Restored:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch) / "that file").write_bytes(content)
            try:
                return history.restore(core.data, file, hardware=hardware == "1", called=say("that file"))
            except StoreError as error:
                raise Refusal(507 if isinstance(error, DiskError) else 400, message_of(error)) from None

    restored = yield from _on_disk(add)
    if restored.concerns_a_playing_tray:
        core.reload()
    core.apply(Tick(core.clock()))  # The game on the table may have gone further in the backup.
    return {**asdict(restored), "text": restored.text}


@command("POST /page/history/delete", Role.OWNER)
def delete(core: Core, *, game: int | None = None, player: str | None = None) -> Steps[object]:
    if game is not None and player is None:
        yield from _on_disk(lambda: history.delete_game(core.data, game))
    elif player is not None and game is None:
        yield from _on_disk(lambda: history.delete_player(core.data, player))
    else:
        raise Refusal(400, say("name either a game or a player"))
    core.apply(Tick(core.clock()))  # The table must forget its previous game, if that was deleted.
    return {}


@command("POST /page/history/new-dice", Role.OWNER)
def new_dice(core: Core, *, kind: Literal["pips", "moguls", "astragali"]) -> Steps[None]:
    return _on_disk(lambda: history.reset_dice(core.data, kind))


def _asked(core: Core, question: Callable[[History], Result]) -> Steps[Result]:
    past = History(core.data, core.store.with_unsaved())
    return _on_disk(lambda: question(past))


def _on_disk(work: Callable[[], Result]) -> Steps[Result]:
    def guarded() -> Result:
        try:
            return work()
        except OSError as error:
            raise DiskError(say("the disk failed: {cause}", cause=error.strerror)) from None

    return slowly(guarded)
