"""Questions about the saved games. Asking changes no game, and works beside a playing tray."""

import csv
import io
import re
import sqlite3
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from dicetray_core.games.journal import Journal
from dicetray_core.games.roster import NAMESAKE
from dicetray_core.history.connections import reading
from dicetray_core.history.fairness import Fairness, judge
from dicetray_core.history.names import is_former
from dicetray_core.store import StoreError, rows
from dicetray_core.store.rows import LARGEST_ID, Header, StoredGame
from dicetray_messages import joined, plural, say, say_in
from dicetray_scorer import GAMES, Game, ScorerError, replay
from dicetray_scorer.dice import FACES
from dicetray_scorer.errors import listed
from dicetray_scorer.seats import clean_name

KINDS = tuple(FACES)
_NAME = f"substr(player, 1, instr(player || '{NAMESAKE}', '{NAMESAKE}') - 1)"
"""SQL for a row's player without any namesake's number. Across games, only the name tells people apart."""
_CSV_COLUMNS = (
    "id",
    "started",
    "game",
    "player",
    "team",
    "score",
    "won",
    "turns",
    "busts",
    "best_turn",
    "left",
)


@dataclass(frozen=True)
class PastGame:
    id: int
    game: str
    started: str
    over: bool
    players: list[str]
    scores: dict[str, int]
    """Empty until the game is over."""
    winners: list[str]
    left: dict[str, int]
    """Once it is over, those who left before the end, with the scores that they left with."""
    title: str
    unfinished: bool
    """A game that has no end is neither over nor unfinished."""

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        """A description by which someone can recognise the game, when asked whether to delete it."""
        parts = {"game": self.title, "date": self.started}
        if self.players:
            return say("the {game} of {date} with {players}", players=listed(self.players), **parts)
        # Translators: a game that was played, as in "the Farkle of 2025-03-01 19:30".
        return say("the {game} of {date}", **parts)


@dataclass(frozen=True)
class Tally:
    player: str
    game: str
    games: int
    """The number of finished games. The other figures count unfinished games too."""
    wins: int
    turns: int
    bust_rate: float | None
    best_turn: int | None
    title: str


class History:
    def __init__(self, folder: Path, games: sqlite3.Connection | None = None) -> None:
        """`games` stand in for the folder's, while a tray has some that it could not save."""
        self._folder, self._games = folder, games

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return nullcontext(self._games) if self._games else reading(self._folder)

    def count(self) -> int:
        return sum(count for (count,) in self._ask("SELECT count(*) FROM games WHERE played"))

    def games(self, most: int = 20, skip: int = 0, player: str | None = None) -> list[PastGame]:
        """A page of the saved games, latest first."""
        names = [] if player is None else self.spellings(player)
        theirs = f"AND id IN (SELECT game_id FROM turns WHERE {_NAME} IN ({', '.join('?' * len(names))}))"
        return self._listed(
            f"WHERE played {theirs if names else ''} ORDER BY listed_at DESC, id DESC LIMIT ? OFFSET ?",
            *names,
            min(most, LARGEST_ID),
            min(skip, LARGEST_ID),
        )

    def game(self, game_id: int) -> PastGame:
        return self._listed("WHERE id = ?", self.header(game_id).id)[0]

    def tallies(self) -> list[Tally]:
        """For each player and game, the most wins first. Names that differ only in case are one player."""
        groups: dict[tuple[str, str], list[Any]] = {}
        with self._reading() as saved:
            for row in saved.execute(
                f"SELECT {_NAME} AS name, game, count(DISTINCT CASE WHEN won NOTNULL THEN id END),"
                " count(DISTINCT CASE WHEN won THEN id END), total(taken), total(busts), max(best)"
                " FROM turns JOIN games ON id = turns.game_id LEFT JOIN results USING (game_id, player)"
                " GROUP BY name, game"
            ):
                if not is_former(row[0]):
                    groups.setdefault((row[0].casefold(), row[1]), []).append(row)
            latest = saved.execute(
                "SELECT game, setup FROM games WHERE id IN (SELECT max(id) FROM games GROUP BY game)"
            )
            starts = {name: _start_of(setup) for name, setup in latest}
        tallies = []
        for (_, name), group in groups.items():
            games, wins, turns, busts = (int(sum(row[n] for row in group)) for n in range(2, 6))
            best = max((int(row[6]) for row in group if row[6] is not None), default=None)
            start = starts[name]
            bust_rate = busts / turns if turns and start and start.has_busts else None
            title = start.title if start else name
            tallies.append(Tally(group[0][0], name, games, wins, turns, bust_rate, best, title))
        return sorted(tallies, key=lambda each: (-each.wins, -each.games, each.player.casefold(), each.game))

    def spellings(self, player: str) -> list[str]:
        wanted = clean_name(player).casefold()
        names = [
            name for (name,) in self._ask(f"SELECT DISTINCT {_NAME} FROM turns") if name.casefold() == wanted
        ]
        if not names:
            raise StoreError(say("no saved game has a player called {player}", player=player))
        return names

    def deletion_of(self, player: str) -> str:
        """The question to ask before a player is deleted."""
        names = self.spellings(player)
        ((count, first, last),) = self._ask(
            "SELECT count(*), min(started_at), max(started_at) FROM games"
            f" WHERE id IN (SELECT game_id FROM turns WHERE {_NAME} IN ({', '.join('?' * len(names))}))",
            *names,
        )
        first, last = (_date(at).split()[0] for at in (first, last))
        question = plural(
            "Delete {player} for good, from their one game ({days})?",
            "Delete {player} for good, from all {count:,} of their games ({days})?",
            count,
            player=names[0],
            days=first if first == last else say_in("dates", "{first} to {last}", first=first, last=last),
        )
        return joined(" ", [question, say("Their figures go, and so do games that nobody else was in.")])

    def header(self, game_id: int) -> Header:
        with self._reading() as saved:
            return _header(saved, game_id)

    def journal(self, game_id: int) -> Journal:
        with self._reading() as saved:
            return StoredGame.read(saved, _header(saved, game_id)).journal()

    def results_csv(self) -> str:
        """A row for each player of each finished game. The byte order mark is for spreadsheets."""
        text = io.StringIO()
        sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(_CSV_COLUMNS)
        for game_id, started, *names, score, won, turns, busts, best, gone in self._ask(
            f"SELECT id, started_at, game, {_NAME}, team, score, won, taken, busts, best, gone FROM games"
            " JOIN results ON id = results.game_id JOIN turns USING (game_id, player)"
            " ORDER BY listed_at, id, player"
        ):
            figures = int(score), won, turns, busts, best and int(best), gone
            sheet.writerow([game_id, _date(started), *map(_without_formula, names), *figures])
        return "\ufeff" + text.getvalue()

    def fairness(self, kind: str, settings: Mapping[str, object] | None = None) -> Fairness:
        """Judge the dice by the chances of the latest built-in game with them, with `settings` changed."""
        games = [name for name, game in GAMES.items() if game.dice.kind == kind]
        latest = self._ask(
            f"SELECT setup FROM games WHERE game IN ({', '.join('?' * len(games))})"
            f" {rows.LATEST_FIRST} LIMIT 1",
            *games,
        )
        game = replay(latest[0][0]) if latest else GAMES[games[0]].start(["A", "B"])
        assumed = game.start(game.players, game.rules.changed(settings or {})).chances
        counts = self._ask("SELECT face, sum(count) FROM faces WHERE kind = ? GROUP BY face", kind)
        return judge(kind, dict(counts), assumed)

    def _listed(self, clause: str, *values: object) -> list[PastGame]:
        with self._reading() as saved:
            games = {header.id: _without_players(header) for header in rows.headers(saved, clause, *values)}
            for game_id, name, team, score, won, gone in saved.execute(
                f"SELECT game_id, {_NAME}, team, score, won, gone FROM turns LEFT JOIN results"
                f" USING (game_id, player) WHERE game_id IN ({', '.join(map(str, games))})"
                " ORDER BY gone, score DESC, player"
            ):
                game = games[game_id]
                game.players.append(name)
                if gone:
                    game.left[f"{name} ({len(game.left) + 1})" if name in game.left else name] = int(score)
                elif score is not None and (team or name) not in game.scores:
                    game.scores[team or name] = int(score)
                    game.winners.extend([team or name] if won else [])
        return list(games.values())

    def _ask(self, question: str, *values: object) -> list[Any]:
        with self._reading() as saved:
            return saved.execute(question, values).fetchall()


def _header(saved: sqlite3.Connection, game_id: int) -> Header:
    for header in rows.headers(saved, "WHERE id = ?", game_id) if 0 < game_id <= LARGEST_ID else ():
        return header
    raise StoreError(say("there is no such game in the history"))


def _without_players(header: Header) -> PastGame:
    start = _start_of(header.setup)
    title, endless = (start.title, start.endless) if start else (header.game, False)
    over = bool(header.over)
    return PastGame(
        header.id, header.game, _date(header.started_at), over, [], {}, [], {}, title, not (over or endless)
    )


@lru_cache(maxsize=256)
def _start_of(setup: str) -> Game | None:
    """The game at its start, or None if its setup cannot be replayed. Such a game is still listed."""
    try:
        return replay(setup)
    except ScorerError:
        return None


@lru_cache(maxsize=16)
def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).isoformat(" ", "minutes")


@lru_cache(maxsize=1024)
def _without_formula(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, also where ; parts the columns."""
    if isinstance(cell, str):
        return re.sub(r"(^|;)(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])", r"\1'", cell)
    return cell
