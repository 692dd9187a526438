import shutil

import cv2
import pytest

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.history import back_up
from dicetray_core.store import Store
from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_scorer import Record, define_game
from tests.manual.pages import REPO, blocks

RECORDS = [REPO / "docs/files.md"]
FRAME_RATE = 15


@pytest.fixture(scope="session")
def _sample_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for file, language in {"friday.txt": "record", "evening.presses": "presses"}.items():
        (folder / file).write_text(blocks(language, RECORDS)[0].text, encoding="utf-8")
    _house_rules, *games = blocks("toml", [REPO / "docs/own-games.md"])
    for block in games:
        (folder / f"{define_game(block.text).name}.toml").write_text(block.text, encoding="utf-8")

    pictures = {"throw.jpg": ("pips", "14526"), "bones/a.jpg": ("astragali", ["flat", "convex"])}
    for face in ("green", "blue", "black", "double"):
        pictures[f"my-moguls/{face}/a.jpg"] = ("moguls", [face] * 3)
    for seed, (file, (kind, faces)) in enumerate(pictures.items()):
        tray = VirtualTray(seed, lambda: 0.0)
        tray.throw(kind, len(faces), faces=list(faces))
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / file), tray.frame_at(tray.still_from))
    shutil.copy(folder / "throw.jpg", folder / "my-dice.jpg")

    film = cv2.VideoWriter(
        str(folder / "evening.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), FRAME_RATE, (576, 324)
    )
    for frame in range(round((tray.still_from + 1.5) * FRAME_RATE)):
        film.write(cv2.resize(tray.frame_at(frame / FRAME_RATE), (576, 324)))
    film.release()

    record = Record.parse(blocks("record", RECORDS)[0].text)
    with Store(folder / "data") as store:
        for _ in range(13):
            journal = Journal(record.start)
            for move in record.moves:
                journal.play(Entry(move))
            store.save(journal)
    back_up(folder / "data", folder / "last-year.sqlite")
    (folder / "data/odds").symlink_to(tmp_path_factory.mktemp("odds"))  # Solve once for all the examples.
    return folder


@pytest.fixture
def desk(_sample_files, tmp_path, monkeypatch):
    """A working folder with the files that the examples name, and some saved games."""
    shutil.copytree(_sample_files, tmp_path, symlinks=True, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DICETRAY_DATA", str(tmp_path / "data"))
    return tmp_path
