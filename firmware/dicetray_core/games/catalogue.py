"""The games on offer: those built in, and the definitions in the data folder's `games/`."""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

from dicetray_core.files import FileError, parse_file, write_safely
from dicetray_messages import joined, say
from dicetray_scorer import GAMES, Game, ScorerError, define_game
from dicetray_scorer.definitions import game_name, numbered
from dicetray_scorer.definitions.source import MOST_CHARACTERS
from dicetray_scorer.errors import quoted
from dicetray_scorer.games import find_among
from dicetray_scorer.text import decode

FOLDER = "games"
SUFFIX = ".toml"
MOST_FILES = 200
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")


@dataclass(frozen=True)
class GameFile:
    path: Path
    game: type[Game] | None
    reason: str = ""
    """Why there is no game."""

    @property
    def fault(self) -> str:
        return self.reason and joined(": ", [str(self.path), self.reason])

    @property
    def text(self) -> str:
        """The file's text, or an empty string if it cannot be read as text."""
        try:
            return parse_file(self.path, decode)[: 2 * MOST_CHARACTERS]
        except ScorerError:
            return ""


class Catalogue:
    """The folder is read on every call, so an edit shows at once. Any thread may call the methods."""

    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER
        self._from_paths: dict[str, type[Game]] = {}

    def games(self) -> Mapping[str, type[Game]]:
        own = {file.game.name: file.game for file in self.files() if file.game}
        return ChainMap(own | self._from_paths, GAMES)  # type: ignore[arg-type]

    def faults(self) -> list[str]:
        # Testing `GAMES` loads the installed games, which is when their faults are found.
        return [file.fault for file in self.files() if file.fault] + (GAMES.faults if GAMES else [])

    def find(self, name: str) -> type[Game]:
        """Find a game by its name or its file's name. A file with a mistake raises that mistake."""
        games = self.games()
        if game_name(name) not in games:
            for file in self.files():
                if game_name(file.path.stem) == game_name(name):
                    if file.game is None:
                        raise ScorerError(file.fault)
                    return file.game
        return find_among(games, name)

    def find_or_read(self, name: str) -> type[Game]:
        """Find a game, or read one from a path and add it to the offer. Only the command line may do this."""
        if not name.lower().endswith(SUFFIX):
            known = {*self.games(), *(game_name(file.path.stem) for file in self.files())}
            if game_name(name) not in known:
                for path in Path().glob(f"*{SUFFIX}"):
                    if game_name(path.stem) == game_name(name):
                        raise ScorerError(f"unknown game {quoted(name)}: did you mean the file {path}?")
            return self.find(name)
        game = _read(Path(name))
        self._from_paths = {**self._from_paths, game.name: game}
        return game

    def save(self, text: str, replacing: Path | None = None) -> type[Game]:
        """Only a definition with no mistake is written, and never over another game."""
        game = define_game(text, replacing.stem if replacing else "")
        others = [file for file in self.files() if file.path != replacing]
        if any(file.game and file.game.name == game.name for file in others):
            raise ScorerError(
                say(
                    "there is a game named {name} already: change that one, or choose another name",
                    name=game.name,
                )
            )
        if len(others) >= MOST_FILES:
            raise ScorerError(
                say("the tray holds at most {most} own games: delete one first", most=MOST_FILES)
            )
        write_safely(replacing or self._free_path(game.name), text.rstrip() + "\n")
        return game

    def adopt(self, content: bytes, usual_name: str = "") -> tuple[type[Game], bool]:
        """Add a game from elsewhere, numbered if its name is another's. Also says whether it was new."""
        text, games = decode(content), self.games()
        first = define_game(text, usual_name)
        if first.name in games and games[first.name].definition == first.definition:
            return games[first.name], False
        versions = (define_game(numbered(first, number)) for number in count(1))
        game = next(each for each in versions if games.get(each.name, each).definition == each.definition)
        return (game, False) if game.name in games else (self.save(game.definition), True)

    def _free_path(self, name: str) -> Path:
        """An unused path for a game. A renamed game keeps its old file, so the plain name may be taken."""
        stem = f"{name}-game" if _RESERVED_BY_WINDOWS.fullmatch(name) else name
        taken = {file.path.name.lower() for file in self.files()}
        paths = (self._folder / f"{stem}{f'-{number}' * (number > 1)}{SUFFIX}" for number in count(1))
        return next(path for path in paths if path.name not in taken and not path.exists())

    def files(self) -> list[GameFile]:
        files: list[GameFile] = []
        first: dict[str, Path] = {}
        for path, version in self._versions():
            if len(files) == MOST_FILES:
                return [*files, GameFile(path, None, say("only {most} own games are read", most=MOST_FILES))]
            file = _file(path, version)
            if file.game and (earlier := first.setdefault(file.game.name, path)) != path:
                taken = say("{file} has the name {name} already", file=earlier.name, name=file.game.name)
                file = GameFile(path, None, taken)
            files.append(file)
        return files

    def _versions(self) -> list[tuple[Path, object]]:
        try:
            paths = sorted(self._folder.iterdir())
        except OSError:
            return []
        versions: list[tuple[Path, object]] = []
        for path in paths:
            # Editors and Macs leave hidden files beside the real ones.
            if path.suffix.lower() == SUFFIX and not path.name.startswith("."):
                try:
                    if path.is_file():
                        found = path.stat()
                        versions.append((path, (found.st_ino, found.st_ctime_ns, found.st_size)))
                except OSError:
                    versions.append((path, None))
        return versions


@lru_cache(maxsize=2 * MOST_FILES)
def _file(path: Path, version: object) -> GameFile:
    try:
        return GameFile(path, _read(path))
    except FileError as error:
        return GameFile(path, None, error.reason)


def _read(path: Path) -> type[Game]:
    return parse_file(path, partial(define_game, name=path.stem))
