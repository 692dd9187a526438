"""What a backup holds besides games. A restore never loses a file that is here."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from dicetray_core.files import write_safely
from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.presets import PRESETS_FILE, PresetError, add_presets, with_games_renamed
from dicetray_core.history.restored_settings import merged_settings
from dicetray_core.settings import SETTINGS_FILE, SettingsError, change_settings, load_settings
from dicetray_core.settings.calibration import CALIBRATION_FILE, is_calibration
from dicetray_core.settings.document import Garbled, without_logins
from dicetray_core.settings.schema import changed
from dicetray_core.settings.storage import settings_from
from dicetray_core.store.salvage import SalvageReader
from dicetray_messages import say, say_in
from dicetray_scorer import ScorerError, define_game

MOST_BYTES = 200_000_000
"""The limit for one unpacked file. The largest file of taught dice is a quarter of that."""
_MOST_FILES = 1000
_OWN_GAMES, _CALIBRATION = say_in("in a backup", "own games"), say_in("in a backup", "calibration")
# Only these are backed up. The pairings and the certificate would let others in, and the odds are a cache.
_KINDS = {
    r"games/[^./\\\0][^/\\\0]*\.(?i:toml)": _OWN_GAMES,
    re.escape(PRESETS_FILE): say_in("in a backup", "presets"),
    re.escape(SETTINGS_FILE): say_in("in a backup", "settings"),
    re.escape(CALIBRATION_FILE): _CALIBRATION,
    r"taught/[a-z]+\.npz": say_in("in a backup", "taught dice"),
}


def kind_of(name: str) -> str | None:
    return next((kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, name)), None)


def packed(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Names and compressed contents. The largest come last, where a backup that is cut short loses them."""
    named = {path.relative_to(folder).as_posix(): path for path in (*folder.glob("*"), *folder.glob("*/*"))}
    files = {
        name: path for name, path in named.items() if kind_of(name) and name.isprintable() and path.is_file()
    }
    for name, path in sorted(files.items(), key=lambda item: item[1].stat().st_size):
        content = path.read_bytes()
        if name == SETTINGS_FILE:  # Passwords in its addresses stay out of the backup.
            content = without_logins(content)
        yield name, zlib.compress(content)


def unpacked(content: object) -> bytes | None:
    """The file's content, or None if zlib's checksum shows it to be damaged."""
    stream = zlib.decompressobj()
    with suppress(zlib.error):
        if isinstance(content, bytes):
            plain = stream.decompress(content, MOST_BYTES)
            return plain if stream.eof else None
    return None


class Unpacker:
    """Puts a backup's files into a data folder, and notes what became of them."""

    def __init__(self, folder: Path, *, hardware: bool) -> None:
        self.restored: list[str] = []
        """The kind of each file that has been restored."""
        self.set_aside: list[str] = []
        """The backup's files that could not join those here, by the names that they were given."""
        self.left_out: list[str] = []
        """The parts that were left out because they suit only one tray, and were not asked for."""
        self.notes: list[str] = []
        self._folder, self._hardware = folder, hardware
        self._renamed: dict[str, str] = {}
        """The new name of each of the backup's own games that has another name here."""

    def put_all(self, backup: SalvageReader) -> bool:
        """Restore every file that can be read, and return whether all of them were whole."""
        all_whole, files = True, {}
        if backup.ask("SELECT name FROM sqlite_master WHERE name = 'files' AND type = 'table'"):
            for number in range(1, _MOST_FILES + 1):  # One by one, since a bad page would end a scan.
                for name, stored in backup.ask("SELECT name, content FROM files WHERE rowid = ?", number):
                    if (content := unpacked(stored)) is None or not isinstance(name, str):
                        all_whole = False
                    else:
                        files[name] = content
        # The presets come last, since they name own games.
        for name, content in sorted(files.items(), key=lambda file: file[0] == PRESETS_FILE):
            self._put(name, with_games_renamed(content, self._renamed) if name == PRESETS_FILE else content)
        return all_whole

    def _put(self, name: str, content: bytes) -> None:
        path, kind = self._folder / name, kind_of(name)
        before = _content_of(path)
        if not kind or before == content:
            return
        if kind == _OWN_GAMES and self._put_game(path, content):
            return
        try:
            if name == SETTINGS_FILE:
                self._put_settings(path, content)
            elif name == CALIBRATION_FILE and not self._hardware:
                self.left_out.append(_CALIBRATION)
            elif before is None or (name == CALIBRATION_FILE and is_calibration(content)):
                _keep_old(path)
                write_safely(path, content)
            elif name == PRESETS_FILE:
                add_presets(self._folder, content)
            else:
                self._put_aside(path, content)
        except (
            Garbled,
            PresetError,
            SettingsError,
        ):  # One of the two files is damaged, or of a newer format.
            self._put_aside(path, content)
        if _content_of(path) != before:
            self.restored.append(kind)

    def _put_game(self, path: Path, content: bytes) -> bool:
        """Add an own game. Returns False if it cannot be played, and must be restored as a plain file."""
        try:
            game, is_new = Catalogue(self._folder).adopt(content, path.stem)
            theirs = define_game(content, path.stem).name
        except ScorerError:
            return False
        if is_new:
            self.restored.append(_OWN_GAMES)
        if game.name != theirs:
            self._renamed[theirs] = game.name
        if is_new and game.name != theirs:
            names = {"name": theirs, "new_name": game.name}
            self.notes.append(
                say("Its game {name} differs from the one here, and is added as {new_name}.", **names)
            )
        return True

    def _put_aside(self, path: Path, content: bytes) -> None:
        self.set_aside.append(_keep_beside(path, "from-backup", content).relative_to(self._folder).as_posix())

    def _put_settings(self, path: Path, content: bytes) -> None:
        ours, theirs = load_settings(self._folder, warn=lambda _: None), settings_from(content, path)
        merged = merged_settings(ours, theirs, hardware=self._hardware)
        self.left_out += merged.left_out
        self.notes += merged.notes
        wanted = changed(ours, merged.changes)
        if wanted == theirs and not path.exists():
            write_safely(path, content)  # Writing the file whole keeps its comments.
        elif wanted != ours:
            _keep_old(path)
            change_settings(self._folder, merged.changes)


def _keep_old(path: Path) -> None:
    if (old := _content_of(path)) is not None:
        _keep_beside(path, "before-restore", old)


def _keep_beside(path: Path, ending: str, content: bytes) -> Path:
    """Write `content` beside `path`, numbered so that it replaces no file that an earlier restore kept."""
    places = (path.with_name(f"{path.name}.{ending}{f'-{number}' * (number > 1)}") for number in count(1))
    place = next(each for each in places if _content_of(each) in (None, content))
    write_safely(place, content)
    return place


def _content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
