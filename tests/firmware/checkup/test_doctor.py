import json
import os
import re
import sys
import types

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_core.settings import CameraSettings, Settings
from dicetray_core.store import database
from dicetray_firmware.checkup import advice, hardware, software
from dicetray_firmware.cli import main
from dicetray_firmware.devices.matrix import numbered_blocks
from dicetray_firmware.devices.pi_camera import PiCamera
from tests.firmware.devices.stand_ins import Chain, Clock, Rig


def run_doctor(capsys, *arguments):
    status = main(["doctor", "--json", *map(str, arguments)])
    return status, {line["check"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}


def test_a_healthy_pc_passes_and_the_report_has_the_reading_time(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(software, "_THERMAL", tmp_path / "no-sensor")
    database.open_for_writing(tmp_path / database.FILE).close()
    status, found = run_doctor(capsys, "--data", tmp_path, "--report")
    assert (status, found["model"]["ok"], found["store"]["ok"], found["buttons"]["ok"]) == (
        0,
        True,
        True,
        None,
    )
    report = (tmp_path / "report.txt").read_text(encoding="utf-8")
    assert re.search(r"onnxruntime \d.*dice in [\d.]+ ms", report, re.DOTALL)


@pytest.mark.parametrize("source", ["none", "phone"])
def test_a_tray_with_no_camera_of_its_own_has_no_fault(tmp_path, capsys, source):
    named = run_doctor(capsys, "--data", tmp_path, "--camera", source)[1]
    assert (named["camera"]["ok"], "calibration" in named) == (None, False)


def test_every_fault_is_named_and_none_stops_the_rest(tmp_path, capsys):
    for name in ("settings.toml", "calibration.json", database.FILE):
        (tmp_path / name).write_text("noise " * 999)
    status, found = run_doctor(capsys, "--data", tmp_path, "--camera", 97)
    assert status == 1
    assert {"settings", "camera", "calibration", "store"} <= {
        name for name in found if found[name]["ok"] is False
    }
    assert "restart the tray" in found["store"]["words"]
    assert (tmp_path / database.FILE).read_text() == "noise " * 999


def test_each_button_is_tried_and_dead_swapped_and_stuck_ones_are_told_apart(monkeypatch):
    pins = MockFactory(pin_class=MockPWMPin)
    wired = {"1": 5, "2": 13, "3": 6, "4": 19, "KEEP": 16, "BANK": 20}

    def press(words):
        if pin := wired.get(re.search(r"Press (\w+)", words)[1]):
            pins.pin(pin).drive_low()
            pins.pin(pin).drive_high()

    monkeypatch.setattr(hardware, "PRESS_SECONDS", 0.01)
    monkeypatch.setattr(hardware.time, "sleep", lambda _: pins.pin(21).drive_low())
    findings = hardware.check_buttons(Settings(), types.SimpleNamespace(tell=press), pins)
    assert {each.check: each.words.split(":")[0] for each in findings if not each.ok} == {
        "button 2": "it acts as 3",
        "button 3": "it acts as 2",
        "button 5": "no press seen",
        "button undo": "stuck down",
    }


def test_the_person_is_asked_while_the_test_pattern_shows():
    def looking_at(chain, **wiring):
        return types.SimpleNamespace(
            confirms=lambda _: np.array_equal(chain.picture(**wiring), numbered_blocks())
        )

    chain = Chain()
    assert hardware.check_leds(Settings(), looking_at(chain), chain).ok
    assert "[display]" in hardware.check_leds(Settings(), looking_at(chain, boards=(2, 1, 0)), chain).words
    assert hardware.check_leds(Settings(), None, chain).ok is None


@pytest.mark.parametrize(
    ("flags", "ok"), [("0x0", True), ("0x50005", False), ("0x10000", False), ("0x80008", True)]
)
def test_low_voltage_is_told_from_the_firmwares_flags(tmp_path, monkeypatch, flags, ok):
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho throttled={flags}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert software.check_power().ok is ok


@pytest.mark.parametrize(("reading", "ok"), [("52100\n", True), ("83400\n", False)])
def test_a_hot_pi_is_told(tmp_path, monkeypatch, reading, ok):
    (tmp_path / "temp").write_text(reading)
    monkeypatch.setattr(software, "_THERMAL", tmp_path / "temp")
    assert software.check_temperature().ok is ok


@pytest.mark.parametrize(("contrast", "found"), [(255, 3.8), (1, 3.3)], ids=["dice", "nothing to focus on"])
def test_the_lens_is_left_where_the_picture_is_sharpest(monkeypatch, contrast, found):
    rig = Rig(Clock())
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=rig.picamera2()))
    sharp = np.random.default_rng(0).integers(0, contrast, (36, 64, 3), np.uint8)
    rig.scene = lambda controls: cv2.GaussianBlur(
        sharp, (0, 0), 0.5 + abs(controls.get("LensPosition", 1) - 3.8)
    )
    camera = PiCamera(CameraSettings(), rig.clock)
    next(camera.frames())
    assert advice.focus_lens(camera, 3.3) == rig.set["LensPosition"] == found
