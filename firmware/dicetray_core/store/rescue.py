"""Making a sound store from the best copy of each game: in a damaged store, the mirror or the backups."""

from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from dicetray_core.store import copies, database, rows, schema, summary
from dicetray_core.store.rows import Header, StoredGame
from dicetray_core.store.salvage import SalvageReader, legal_part
from dicetray_core.store.upgrade import RESUMABLE
from dicetray_messages import joined, plural, say

MOST_KEPT = 10
"""The most damaged files that are kept. Each further one replaces the last of them."""

_Copies = list[tuple[Header, SalvageReader]]


class Rescue:
    """Gathers the best copy of each game into `games`, which is a sound store in memory."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / database.FILE
        self.games = schema.in_memory()
        self.games.execute("PRAGMA foreign_keys = ON")
        self._whole = self._in_part = 0
        files = [*copies.existing(folder), self._path]
        with ExitStack() as stack, self.games:
            sources = {
                file: stack.enter_context(closing(SalvageReader(file))) for file in files if file.is_file()
            }
            self._is_complete = any(sources[file].is_sound for file in copies.existing(folder))
            self._gather(list(sources.values()))

    def put_in_place(self) -> str:
        """Replace the damaged store with `games`. Returns a line that tells the players what happened."""
        draft = database.draft_of(self.games, self._path)
        kept = say("The file is kept as {path}", path=str(self._set_aside())) if self._path.exists() else ""
        database.put_in_place(draft, self._path)
        self.games.close()
        rescued = plural("{count} rescued", "{count} rescued", self._whole)
        if self._in_part:
            rescued = say("{rescued}, and {count} in part", rescued=rescued, count=self._in_part)
        if self._is_complete:
            news = say(
                "The saved games were damaged: {rescued}, with the tray's own backup.", rescued=rescued
            )
        else:
            news = say(
                "The saved games were damaged: {rescued}. Restore a backup for any others.", rescued=rescued
            )
        return joined(" ", [news, kept])

    def _set_aside(self) -> Path:
        path, names = self._path, damaged_files(self._path.parent)
        aside = next((name for name in names if not name.exists()), names[-1])
        database.remove(aside)
        for ending in ("-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{path}{ending}").replace(f"{aside}{ending}")
        try:
            aside.hardlink_to(path)  # A link, unlike a move, leaves no moment without a store.
        except OSError:
            path.replace(aside)
        return aside

    def _gather(self, sources: list[SalvageReader]) -> None:
        deleted = set[str]().union(*(source.deleted for source in sources))
        self.games.executemany("INSERT INTO deleted VALUES (?)", ([uid] for uid in deleted))
        versions: dict[str, _Copies] = defaultdict(list)
        for source in sources:
            for header in source.headers:
                if header.uid not in deleted:
                    versions[header.uid].append((header, source))
        for same_game in versions.values():
            same_game.sort(key=lambda copy: (-copy[0].revision, copy[0].checksum is None))
        latest_first = sorted(versions.values(), key=lambda same_game: -same_game[0][0].recency)
        doubtful = []
        for place, same_game in enumerate(latest_first):
            whole, newer = _newest_whole(same_game, replayed=place < RESUMABLE)
            # Only the latest game is kept if it has no move. An older one would pass for a lost game.
            if whole and (whole.moves or not place):
                whole.write(self.games)
                self._whole += bool(whole.header.played)
            if newer:
                doubtful.append(newer)
        for game in doubtful:
            self._add_part(game)

    def _add_part(self, game: StoredGame) -> None:
        """Keep the legal part of a damaged game, if that goes further than any whole copy.

        Its uid may be damaged too, so its id and start are also compared, or it could be added twice.
        """
        part, header = legal_part(game), game.header
        same = "WHERE uid = ? OR id = ? AND (started_at = ? OR setup = ?)"
        known = rows.headers(self.games, same, header.uid, header.id, header.started_at, header.setup)
        if not part or not part.header.played:
            return
        if all(
            each.uid == header.uid and not each.over and each.played < part.header.played for each in known
        ):
            part.write(self.games)
            self._whole -= sum(bool(each.played) for each in known)
            self._in_part += 1


def damaged_files(folder: Path) -> list[Path]:
    return [folder / f"games.damaged-{number + 1}.sqlite" for number in range(MOST_KEPT)]


def _newest_whole(versions: _Copies, *, replayed: bool) -> tuple[StoredGame | None, StoredGame | None]:
    """The newest copy that is whole; and the newest of all, if that one is damaged."""
    newest = None
    for header, source in versions:
        game = source.game(header)
        if whole := _completed(game, replayed=replayed):
            return whole, newest if newest and newest.header.revision > header.revision else None
        newest = newest or game
    return None, newest


def _completed(game: StoredGame, *, replayed: bool) -> StoredGame | None:
    """The game with its figures and its checksum, or None if it is not whole.

    Replaying is slow, so that is done only if figures are missing, or `replayed` asks for it.
    """
    if not game.is_whole:
        return None
    header = game.header
    lacks_figures = not summary.is_plausible(game.figures, begun=bool(header.played), over=bool(header.over))
    if header.checksum is None:  # Format 1 has no result for a player who left.
        lacks_figures |= replayed or any(str(move.line).startswith("leave ") for move in game.moves)
    if not lacks_figures:
        return replace(game, header=header.with_checksum(rows.sum_of(game.moves)))
    part = legal_part(game)
    if part and len(part.moves) == len(game.moves):
        return part
    return None if header.checksum is None else replace(game, figures={})
