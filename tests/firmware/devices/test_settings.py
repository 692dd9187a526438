import re
from dataclasses import replace
from pathlib import Path

import pytest

from dicetray_core.settings import (
    CameraSettings,
    Display,
    Pins,
    Settings,
    SettingsError,
    WebSettings,
    change_settings,
    load_settings,
)
from dicetray_core.settings.calibration import load_area, save_area
from dicetray_core.settings.document import without_logins
from dicetray_core.settings.schema import InvalidSetting, by_name

SAMPLES = Path(__file__).parent / "samples"
TEXT = (SAMPLES / "settings.toml").read_text(encoding="utf-8")
EXPECTED = Settings(
    sound=False,
    brightness=7,
    kiosk=True,
    idle_minutes=2.5,
    pins=Pins(dice=(5, 6, 13, 19, 22), chip=4),
    display=Display(block_orientation=90, board_order=(3, 2, 1), spi_hz=500_000),
    camera=CameraSettings(rotate=180, mains_hz=60, focus=3.1),
)


def save_settings(folder, settings):
    """Change each entry that differs from the file's."""
    stored = by_name(load_settings(folder, warn=print))
    change_settings(folder, {name: new for name, new in by_name(settings).items() if new != stored[name]})


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.upper().encode(),
        re.sub(r"= ([\d.]+)", r'= "\1"', TEXT).encode(),
    ],
    ids=["plain", "bom", "utf-16", "cp1252", "crlf", "capitals", "quoted numbers"],
)
def test_the_sample_reads_however_it_was_saved_and_can_be_changed(tmp_path, content):
    (tmp_path / "settings.toml").write_bytes(content)
    assert load_settings(tmp_path) == EXPECTED
    changed = replace(EXPECTED, sound=True, pins=Pins(), camera=replace(EXPECTED.camera, exposure=1))
    save_settings(tmp_path, changed)
    assert load_settings(tmp_path) == changed
    assert b"# the green boards" in (tmp_path / "settings.toml").read_bytes().replace(b"\0", b"").lower()


def test_a_new_folder_has_the_defaults_and_keeps_what_is_saved(tmp_path):
    assert load_settings(tmp_path / "new") == Settings()
    save_settings(tmp_path / "new", replace(Settings(), camera=CameraSettings(focus=2)))
    save_settings(tmp_path / "new", EXPECTED)
    assert load_settings(tmp_path / "new") == EXPECTED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("brightnes = 3", "did you mean brightness"),
        ("[camera]\nsound = false", "above the first"),
        ("brightness = 99", "brightness.*15"),
        ("[pins]\nkeep = 20", "GPIO20 cannot serve both button keep and button bank"),
        ("[pins]\nlight = 10", "SPI"),
        ("[pins]\ndice = [5, 6, 13, 19, 99]", "pins.dice"),
        ("[display]\nboard_order = [1, 1, 2]", "each once"),
        ("pins = 3", "pins"),
        ("[camera]\nfocus = nan", "focus"),
        ("\nsound = ", "line 2"),
        ("version = 2", "version 2"),
        ("#" * 30_000, "larger than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_and_play_can_go_on(tmp_path, text, words):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SettingsError, match=words):
        load_settings(tmp_path)
    warnings = []
    assert load_settings(tmp_path, warnings.append) == Settings()
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "slip", ["brightness = 99", "brightness = bright", "sound: off", "kiosk = true", "dice = [5,"]
)
def test_one_slip_does_not_unlock_a_kiosk(tmp_path, slip):
    (tmp_path / "settings.toml").write_text(f"kiosk = true\n{slip}\nhints = true")
    settings = load_settings(tmp_path, warn=print)
    assert settings == Settings(kiosk=True, hints=True)
    save_settings(tmp_path, replace(settings, sound=False))
    assert load_settings(tmp_path, warn=print) == Settings(kiosk=True, hints=True, sound=False)


def test_saving_sets_an_unreadable_file_aside(tmp_path):
    noises = {"settings.damaged.toml": "kiosk true\n" * 6, "settings.damaged-2.toml": "dice = [5,\n" * 6}
    for noise in noises.values():
        (tmp_path / "settings.toml").write_text(noise)
        save_settings(tmp_path, Settings(sound=False))
        assert load_settings(tmp_path) == Settings(sound=False)
    assert {name: (tmp_path / name).read_text() for name in noises} == noises


BY_HAND = """\
# Café tray: ASK before you change it
Sound = False   # the neighbours
brightness = bright
colour = "Red"
idle_minutes = 0

[Camera]
Source = http://Me:Pa#ss@127.0.0.1:9/Video  # the old phone
ROTATE = 180    # upside down

[web]
webhooks = [
  “http://127.0.0.1:9/api/webhook/AbC”,  # the lamp
  "ftp://nowhere",
]
allowed_origins = HTTP://Dash.Example:80/home
allowed_hosts = ["Dice.Example.org", "http://würfel.example:8080/"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_change_touches_only_its_own_lines_of_a_file_written_by_hand(tmp_path, encoding, newline):
    (own := tmp_path / "mine.toml").write_text(BY_HAND, encoding, newline=newline)
    own.chmod(0o600)
    (tmp_path / "settings.toml").symlink_to(own)
    faults = []
    before = load_settings(tmp_path, faults.append)
    assert (len(faults), before.camera.source) == (4, "http://Me:Pa#ss@127.0.0.1:9/Video")
    assert before.web == WebSettings(
        ["dice.example.org", "xn--wrfel-kva.example"],
        ["http://dash.example"],
        ["http://127.0.0.1:9/api/webhook/AbC"],
    )
    after = change_settings(tmp_path, {"camera.rotate": 90, "brightness": 3, "display.upside_down": True})
    assert load_settings(tmp_path, print) == after
    wanted = (
        BY_HAND.replace("ROTATE = 180", "rotate = 90")
        .replace("brightness = bright", "brightness = 3")
        .replace("idle_minutes = 0\n", "idle_minutes = 0\nversion = 1\n")
    ) + "\n[display]\nupside_down = true\n"
    assert own.read_bytes() == wanted.replace("\n", newline).encode(encoding)
    assert own.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_logins_are_taken_out_for_a_backup(encoding):
    text = 'Source = "http://{}a/v"  # me@home\nwebhooks = ["http://{}b/x", "http://c/to?me@home"]\n'
    assert without_logins(text.format("me:p/w#@@", "me:pw@").encode(encoding)).decode(
        encoding
    ) == text.format("", "")


@pytest.mark.parametrize(("comment", "encoding"), [("設定、ですー", "shift_jis"), ("żółć ťŹ", "cp1250")])
def test_comments_in_any_code_page_are_read_and_kept(tmp_path, comment, encoding):
    (path := tmp_path / "settings.toml").write_text(f"version = 1\n# {comment}\nsound = false\n", encoding)
    assert change_settings(tmp_path, {"hints": True}) == Settings(sound=False, hints=True)
    assert path.read_text(encoding) == f"version = 1\n# {comment}\nsound = false\nhints = true\n"


@pytest.mark.parametrize(
    "changes",
    [
        {"brightness": 16},
        {"camera.source": "film.mp4"},
        {"pins.keep": 20},
        {"camera": {}},
        {"web.webhooks": "x"},
    ],
)
def test_a_wrong_change_leaves_the_file_alone(tmp_path, changes):
    (tmp_path / "settings.toml").write_text(TEXT, "utf-8")
    with pytest.raises(InvalidSetting):
        change_settings(tmp_path, {"sound": True, **changes})
    assert (tmp_path / "settings.toml").read_text("utf-8") == TEXT


def test_a_calibration_holds_only_for_the_camera_that_made_it(tmp_path):
    area = load_area(SAMPLES, "pi", Settings())
    assert area == ((0.2, 0.05), (0.8, 0.05), (0.8, 0.95), (0.2, 0.95))
    assert load_area(SAMPLES, "virtual", Settings()) is None
    assert load_area(SAMPLES, "pi", EXPECTED) is None
    assert load_area(tmp_path, "pi", Settings()) is None
    save_area(tmp_path, "pi", Settings(), area)
    assert (tmp_path / "calibration.json").read_text() == (SAMPLES / "calibration.json").read_text()


@pytest.mark.parametrize("content", [b"", b"\xff\x00noise", b'{"version": 1}', b"[]"])
def test_a_damaged_calibration_names_the_fix(tmp_path, content):
    (tmp_path / "calibration.json").write_bytes(content)
    with pytest.raises(SettingsError, match="dicetray calibrate"):
        load_area(tmp_path, "pi", Settings())
    save_area(tmp_path, "pi", Settings(), area := ((0, 0), (1, 0), (1, 1)))
    assert load_area(tmp_path, "pi", Settings()) == area


def test_newer_files_are_refused_and_never_written_over(tmp_path):
    files = {tmp_path / "settings.toml": "version = 2", tmp_path / "calibration.json": '{"version": 2}'}
    for path, text in files.items():
        path.write_text(text)
    with pytest.raises(SettingsError, match="version 2"):
        save_settings(tmp_path, Settings(sound=False))
    with pytest.raises(SettingsError, match="newer"):
        save_area(tmp_path, "pi", Settings(), ((0, 0), (1, 0), (1, 1)))
    assert {path: path.read_text() for path in tmp_path.iterdir()} == files
