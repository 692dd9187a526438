"""Files as a tray wrote them, which every later version has to read. Add to the samples, and never edit them.

The store, backups, presets, calibration, odds, reports and taught dice have theirs beside their own tests.
"""

import shutil
from pathlib import Path

import pytest

from dicetray_core.games.catalogue import Catalogue
from dicetray_core.games.journal import Entry, Journal, Source
from dicetray_core.listeners.tentative_file import TentativeFile
from dicetray_core.settings import CameraSettings, Pins, Settings, WebSettings, load_settings
from dicetray_core.table import Table
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.system.networks import Hotspot
from dicetray_firmware.web.pairing import Device, Pairing
from dicetray_scorer import new_game, parse_move


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(Path(__file__).parent / "samples/format-1", tmp_path / "data")


@pytest.mark.parametrize(
    ("name", "faces", "points"), [("porch", "3366", 400), ("last-orders", "222", 40), ("bedtime", "3524", 25)]
)
def test_an_own_game_of_each_engine(data, name, faces, points):
    assert Catalogue(data).find(name).score(list(faces)).points == points


def test_the_settings_that_were_added_to_format_1(data):
    assert load_settings(data) == Settings(
        hints=True,
        sleep_minutes=10,
        camera=CameraSettings(source="http://camera.example:8080/video"),
        pins=Pins(dice=(5, 6, 13, 19, 26, 22)),
        web=WebSettings(
            allowed_hosts=("tray.example",),
            allowed_origins=("https://overlay.example",),
            webhooks=("https://hooks.example/Dice",),
        ),
    )


def test_a_paired_device_with_its_name_and_date(data):
    devices = Pairing(data, Signboard(lambda: 0.0)).devices
    assert list(devices.values()) == [Device("Safari on an iPhone", 1798520247.5363007)]


def test_the_chosen_dice(data):
    journal = Journal(new_game("yahtzee", "Ann, Bo", roll_off=False))
    journal.play(Entry(parse_move("throw 1 2 3 3 6")))
    TentativeFile(table := Table(journal, Source.TYPED), data)
    assert [place.kept for place in table.view().places] == [False, False, True, True, False]


def test_a_throw_in_question():
    table = Table(Journal(new_game("pig", "Ann, Bo", roll_off=False)))
    TentativeFile(table, Path(__file__).parent / "samples/format-2")
    assert ([place.face for place in table.view().places], table.view().waiting) == (["3"], 1)


def test_the_hotspot(data):
    assert Hotspot.of_tray(data) == Hotspot(name="dicetray-0417", password="093482716550")
