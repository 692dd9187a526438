"""Questions about the saved games. Asking never changes them, and works beside a playing tray."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from dicetray_firmware.history.fairness import Fairness, judge
from dicetray_firmware.history.files import reading, whole_journal
from dicetray_firmware.journal import Journal
from dicetray_firmware.store import StoreError, database
from dicetray_scorer import GAMES, replay
from dicetray_scorer.seats import clean_name

FORMER = "Former player"
"""With a number, what a deleted player is called in the games that others played with them."""
KINDS = tuple(dict.fromkeys(game.dice.kind for game in GAMES.values()))
_BUSTING = ("bones",)
_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class PastGame:
    id: int
    game: str
    started: str
    over: bool
    players: list[str]
    scores: dict[str, int]
    """Once it is over."""
    winners: list[str]


@dataclass(frozen=True)
class Tally:
    player: str
    game: str
    games: int
    """Finished ones. The other figures count unfinished games too."""
    wins: int
    turns: int
    bust_rate: float | None
    best_turn: int | None


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def count(self) -> int:
        return sum(count for (count,) in self._ask("SELECT count(*) FROM games WHERE played"))

    def games(self, most: int = 20, skip: int = 0, player: str | None = None) -> list[PastGame]:
        """The latest first."""
        names = [] if player is None else self.spellings(player)
        theirs = f"AND id IN (SELECT game_id FROM turns WHERE player IN ({', '.join('?' * len(names))}))"
        found = self._ask(
            f"SELECT id, game, started_at, over FROM games WHERE played {theirs if names else ''}"
            " ORDER BY recency DESC LIMIT ? OFFSET ?",
            *names,
            min(most, _LARGEST_ID),
            min(skip, _LARGEST_ID),
        )
        if not found:
            return []
        games = {id_: PastGame(id_, game, _date(at), bool(over), [], {}, []) for id_, game, at, over in found}
        for game_id, name, team, score, won in self._ask(
            "SELECT game_id, player, team, score, won FROM turns LEFT JOIN results USING (game_id, player)"
            f" WHERE game_id IN ({', '.join(map(str, games))}) ORDER BY score DESC, player"
        ):
            game = games[game_id]
            game.players.append(name)
            if score is not None and (team or name) not in game.scores:
                game.scores[team or name] = score
                game.winners.extend([team or name] if won else [])
        return list(games.values())

    def tallies(self) -> list[Tally]:
        """For each player and game, the most wins first. Names that differ only in case are one player."""
        groups: dict[tuple[str, str], list[Any]] = {}
        for row in self._ask(
            "SELECT player, game, count(won), total(won), total(taken), total(busts), max(best)"
            " FROM turns JOIN games ON id = turns.game_id LEFT JOIN results USING (game_id, player)"
            " GROUP BY player, game"
        ):
            if not re.fullmatch(rf"{FORMER} \d+", row[0]):
                groups.setdefault((row[0].casefold(), row[1]), []).append(row)
        tallies = []
        for (_, game), group in groups.items():
            games, wins, turns, busts = (int(sum(row[n] for row in group)) for n in range(2, 6))
            best = max((row[6] for row in group if row[6] is not None), default=None)
            bust_rate = busts / turns if turns and game in _BUSTING else None
            tallies.append(Tally(group[0][0], game, games, wins, turns, bust_rate, best))
        return sorted(tallies, key=lambda each: (-each.wins, -each.games, each.player.casefold(), each.game))

    def spellings(self, player: str) -> list[str]:
        wanted = clean_name(player).casefold()
        names = [
            name for (name,) in self._ask("SELECT DISTINCT player FROM turns") if name.casefold() == wanted
        ]
        if not names:
            raise StoreError(f"no saved game has a player called {player}")
        return names

    def require(self, game_id: int) -> None:
        if not (0 < game_id <= _LARGEST_ID and self._ask("SELECT id FROM games WHERE id = ?", game_id)):
            raise StoreError(f"there is no game {game_id}")

    def journal(self, game_id: int) -> Journal:
        self.require(game_id)
        with reading(self._folder) as saved:
            journal, played = whole_journal(saved, game_id)
        journal.rewind(played)
        return journal

    def results_csv(self) -> str:
        """A row for each player of each finished game. The byte order mark is for spreadsheets."""
        text = io.StringIO()
        sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(
            ["id", "started", "game", "player", "team", "score", "won", "turns", "busts", "best_turn"]
        )
        for game_id, started, *row in self._ask(
            "SELECT id, started_at, game, player, team, score, won, taken, busts, best FROM games"
            " JOIN results ON id = results.game_id JOIN turns USING (game_id, player)"
            " ORDER BY recency, player"
        ):
            sheet.writerow([game_id, _date(started), *map(_inert, row[:3]), *row[3:]])
        return "\ufeff" + text.getvalue()

    def fairness(self, kind: str, settings: Mapping[str, object] | None = None) -> Fairness:
        """The assumed chances are those of the latest game with such dice, with `settings` changed."""
        games = [name for name, game in GAMES.items() if game.dice.kind == kind]
        latest = self._ask(
            f"SELECT setup FROM games WHERE game IN ({', '.join('?' * len(games))})"
            " ORDER BY recency DESC LIMIT 1",
            *games,
        )
        game = replay(latest[0][0]) if latest else GAMES[games[0]].start(["A", "B"])
        assumed = game.start(game.players, game.rules.changed(settings or {})).chances
        counts = self._ask("SELECT face, sum(count) FROM faces WHERE kind = ? GROUP BY face", kind)
        return judge(kind, dict(counts), assumed)

    def _ask(self, question: str, *values: object) -> list[Any]:
        if not (self._folder / database.FILE).exists():
            return []
        with reading(self._folder) as saved:
            return saved.execute(question, values).fetchall()


@lru_cache(maxsize=16)
def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).isoformat(" ", "minutes")


@lru_cache(maxsize=1024)
def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, also where ; parts the columns."""
    if isinstance(cell, str):
        return re.sub(r"(^|;)(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])", r"\1'", cell)
    return cell
