"""What a backup holds besides games."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from dicetray_core.games import presets
from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.presets import Setup, change_preset, load_presets
from dicetray_core.history import History, back_up, restore
from dicetray_core.settings import Pins, load_settings
from tests.firmware.history.games import SAMPLES

TESTS = SAMPLES.parents[2]
OWN_GAME = (TESTS.parent / "scorer/dicetray_scorer/examples/yacht.toml").read_bytes()
SETTINGS = b'sound = false  # the baby\nhints = true\n[pins]\nkeep = 23\n[camera]\nsource = "http://me:secret@cam/a"\n'
FILES = {
    "games/yacht.toml": OWN_GAME,
    "presets.json": (TESTS / "firmware/web/samples/presets.json").read_bytes(),
    "calibration.json": (TESTS / "firmware/devices/samples/calibration.json").read_bytes(),
    "taught/pips.npz": bytes(range(256)) * 40,
    "settings.toml": SETTINGS,
}
PRIVATE = ("certificate.pem", "paired.json", "odds/solved.npz", "games/.draft.toml")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture
def backup(tmp_path):
    write(tmp_path / "first", FILES | dict.fromkeys(PRIVATE, b"private"))
    back_up(tmp_path / "first", tmp_path / "backup")
    return tmp_path / "backup"


def test_keys_pairings_and_passwords_do_not_travel(backup):
    with closing(sqlite3.connect(backup)) as saved:
        files = {name: zlib.decompress(content) for name, content in saved.execute("SELECT * FROM files")}
    assert files == FILES | {"settings.toml": SETTINGS.replace(b"me:secret@", b"")}


def test_hardware_is_restored_only_when_asked(tmp_path, backup, history):
    told = history("restore", backup, data=(data := tmp_path / "new"))
    assert "only when asked" in told
    for name in ("games/yacht.toml", "presets.json", "taught/pips.npz"):
        assert (data / name).read_bytes() == FILES[name]
    settings = load_settings(data)
    assert (settings.sound, settings.hints, settings.pins) == (False, True, Pins())
    assert not (data / "calibration.json").exists()
    assert "only when asked" not in history("restore", backup, "--hardware", data=data)
    assert load_settings(data).pins.keep == 23
    assert (data / "calibration.json").read_bytes() == FILES["calibration.json"]


def test_no_file_here_is_lost(tmp_path, backup):
    presets = json.loads(FILES["presets.json"])
    name, setup = next(iter(presets["presets"].items()))
    presets["presets"] = {name: setup | {"players": ["Ed", "Flo"]}}
    mine = {
        "games/yacht.toml": OWN_GAME + b"# mine\n",
        "taught/pips.npz": b"mine",
        "calibration.json": b"mine",
        "settings.toml": b"brightness = 9\n",
        "presets.json": json.dumps(presets).encode(),
    }
    write(data := tmp_path / "new", mine)
    for _ in range(2):
        assert "taught/pips.npz.from-backup" in str(restore(data, backup, hardware=True))
    taught = [(data / f"taught/pips.npz{end}").read_bytes() for end in ("", ".from-backup")]
    assert taught == [b"mine", FILES["taught/pips.npz"]]
    assert (data / "games/yacht.toml").read_bytes() == mine["games/yacht.toml"]
    assert {name for name, game in Catalogue(data).games().items() if game.own} == {"yacht", "yacht-2"}
    assert (data / "calibration.json.before-restore").read_bytes() == b"mine"
    assert (load_settings(data).brightness, load_settings(data).sound) == (9, False)
    joined = load_presets(data)
    assert (joined[name].players, joined[f"{name} (2)"].players) == (["Ed", "Flo"], setup["players"])
    assert len(joined) == len(load_presets(tmp_path / "first")) + 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("presets.json", b'{"version": 1, "presets": {"Typo": {"game": "pig", "playres": ["Ann"]}}}'),
        ("presets.json", b'{"version": 2, "presets": {}}'),
        ("settings.toml", b"noise\n" * 9),
        ("settings.toml", b"version = 2\n[pins]\nkeep = 24\n"),
        ("calibration.json", b"noise"),
        ("calibration.json", FILES["calibration.json"].replace(b'"version": 1', b'"version": 2')),
    ],
)
@pytest.mark.parametrize("is_here", [False, True])
def test_an_unreadable_file_on_either_side_spoils_nothing_here(tmp_path, name, content, is_here):
    ours, theirs = (content, FILES[name]) if is_here else (FILES[name], content)
    write(tmp_path / "there", {name: theirs})
    back_up(tmp_path / "there", tmp_path / "backup")
    write(data := tmp_path / "here", {name: ours})
    restored = restore(data, tmp_path / "backup", hardware=True)
    assert ours in [path.read_bytes() for path in data.glob(f"{name}*")]
    if not is_here:
        assert ((data / name).read_bytes(), restored.files) == (ours, ())
        assert ((data / f"{name}.from-backup").read_bytes(), "from-backup" in restored.text) == (theirs, True)


def test_a_backup_cannot_write_other_files_and_a_damaged_one_is_left_out(tmp_path, backup):
    with closing(sqlite3.connect(backup)) as saved, saved:
        saved.execute("UPDATE files SET content = substr(content, 1, 50) WHERE name = 'taught/pips.npz'")
        for name in ("../out.toml", "games/../../out.toml", f"{tmp_path}/out.toml", "paired.json"):
            saved.execute("INSERT INTO files VALUES (?, ?)", [name, zlib.compress(b"x")])
    restored = restore(tmp_path / "new", backup)
    assert (set(restored.files), "is damaged" in str(restored)) == (
        {"own games", "presets", "settings"},
        True,
    )
    assert not [*tmp_path.rglob("out.toml"), *(tmp_path / "new").glob("paired.json")]


def test_the_second_format_of_backup_restores(tmp_path):
    restored = restore(tmp_path, shutil.copy(SAMPLES / "backup-2.sqlite", tmp_path / "backup"), hardware=True)
    assert (restored.added, restored.damaged, len(restored.files)) == (2, 0, 5)
    own, bones = History(tmp_path).games()
    assert (own.title, own.unfinished, bones.scores, bones.left) == (
        "Yacht",
        True,
        {"Bo": 800, "Ann": 0},
        {"Cy": 0},
    )
    assert "yacht" in Catalogue(tmp_path).games()


def test_a_preset_follows_its_game_to_the_name_that_it_gets_here(tmp_path):
    write(there := tmp_path / "there", {"games/yacht.toml": OWN_GAME})
    change_preset(there, "Friday", Setup(game="yacht", players=["Ann"]))
    back_up(there, tmp_path / "backup")
    write(here := tmp_path / "here", {"games/yacht.toml": OWN_GAME.replace(b"50", b"60")})
    for _ in range(2):
        restore(here, tmp_path / "backup")
        assert {name: setup.game for name, setup in load_presets(here).items()} == {"Friday": "yacht-2"}


def test_presets_that_a_restore_took_past_the_limit_can_be_deleted(tmp_path, monkeypatch):
    for name in "abc":
        presets.change_preset(tmp_path, name, presets.Setup(game="pig", players=["Ann"]))
    monkeypatch.setattr(presets, "MOST_PRESETS", 1)
    assert list(presets.change_preset(tmp_path, "a", None)) == ["b", "c"]
