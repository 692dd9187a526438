"""Setting a running tray up over HTTP. Its Pi is mock pins and a model of the LED chain."""

import json
import re
import sys
import time
from functools import partial
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from dicetray_core.settings import load_settings
from dicetray_firmware.checkup import hardware, software
from dicetray_firmware.devices.matrix import numbered_blocks
from dicetray_firmware.devices.pi_camera import PiCamera
from dicetray_firmware.host import setup_mode
from dicetray_firmware.host.panel import Panel
from tests.firmware.devices.stand_ins import Chain, Clock, Rig
from tests.firmware.waiting import until
from tests.firmware.web.served import PHONE, SAMPLES
from tests.firmware.web.test_safety import shown_code


@pytest.fixture
def pi(monkeypatch):
    pins, leds = MockFactory(pin_class=MockPWMPin), Chain()
    for module in ("host.tray", "devices", "web.doctor_run"):
        monkeypatch.setattr(f"dicetray_firmware.{module}.is_pi", lambda: True)
    monkeypatch.setattr("dicetray_firmware.host.panel.Panel", partial(Panel, pin_factory=pins, spi=leds))
    monkeypatch.setattr(hardware, "check_leds", partial(hardware.check_leds, spi=leds))
    for check in ("check_light", "check_buzzer", "check_buttons"):
        monkeypatch.setattr(hardware, check, partial(getattr(hardware, check), pins=pins))
    yield pins, leds
    pins.reset()


def change(tray, **changes):
    return tray.post("/page/settings", changes={name.replace("__", "."): to for name, to in changes.items()})


def pair(tray, capsys, user_agent):
    tray.ask("/api/pairing", {}, PHONE)
    with tray.open(
        "/api/pair", {"code": shown_code(capsys)}, {**PHONE, "User-Agent": user_agent}
    ) as response:
        return {**PHONE, "Cookie": response.headers["Set-Cookie"].split(";")[0]}


def test_the_leds_and_pins_follow_the_page_at_once_and_the_file_keeps_the_rest(pi, serve, tmp_path):
    (pins, leds), path = pi, tmp_path / "settings.toml"
    path.write_text("version = 1\nBrightness = 2  # dim\nSound = True  # for Gran\nsleep = never\n")
    tray = serve()
    assert "'sleep': no such setting" in tray.ask("/page/settings")[1]["faults"][0]
    change(tray, brightness=11)
    until(lambda: leds.chips[0][0x0A] == 11)

    def shows_pattern(**wiring):
        tray.post("/page/setup", part="leds", on=True)
        return np.array_equal(leds.picture(**wiring), numbered_blocks())

    until(shows_pattern)
    change(tray, display__board_order=[3, 2, 1])
    until(lambda: shows_pattern(boards=(2, 1, 0)))
    tray.post("/page/setup", part="leds", on=False)
    until(lambda: not np.array_equal(leds.picture(boards=(2, 1, 0)), numbered_blocks()))

    status, refusal = tray.ask("/page/settings", {"changes": {"pins.light": 20}})
    assert (status, "GPIO20 cannot serve both" in refusal["error"]) == (400, True)
    change(tray, pins__light=23)
    until(lambda: pins.pin(23).state)
    assert path.read_text() == (
        "version = 1\nbrightness = 11  # dim\nSound = True  # for Gran\nsleep = never\n"
        "\n[display]\nboard_order = [3, 2, 1]\n\n[pins]\nlight = 23\n"
    )


def test_a_pi_camera_takes_its_settings_and_is_focused_from_the_page(serve, tmp_path, monkeypatch):
    rig, sharp = Rig(Clock()), np.random.default_rng(0).integers(0, 255, (36, 64, 3), np.uint8)
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=rig.picamera2()))
    monkeypatch.setattr("dicetray_firmware.devices.cameras.PiCamera", partial(PiCamera, clock=rig.clock))

    def scene(controls):
        time.sleep(0.002)
        return cv2.GaussianBlur(sharp, (0, 0), 0.5 + abs(controls.get("LensPosition", 1) - 3.8))

    rig.scene, tray = scene, serve("pi")
    until(lambda: tray.post("/page/setup", part="camera", on=True)["ready"])
    tray.post("/page/calibrate")
    assert load_settings(tmp_path).camera.focus == 3.8
    change(tray, camera__mains_hz=60, camera__exposure=1)
    until(
        lambda: rig.set.items() >= {"AeFlickerPeriod": 8333, "ExposureValue": 1, "LensPosition": 3.8}.items()
    )


def test_a_change_that_cannot_be_saved_is_refused_and_play_goes_on(tray, tmp_path):
    (tmp_path / "settings.toml").write_text("version = 2")
    assert tray.ask("/page/settings", {"changes": {"sound": False}})[0] == 507
    assert tray.loop.table.preferences.sound and tray.play("pass")["to_play"] == "Bo"


def test_the_guided_doctor_asks_the_page_and_gives_the_tray_back_when_it_leaves(pi, serve, monkeypatch):
    monkeypatch.setattr(software, "check_model", lambda _: [])
    (pins, leds), tray = pi, serve()

    def report():
        return tray.ask("/page/doctor")[1]

    tray.post("/page/doctor", step="guide")
    for asked, step in {"LEDs": "no", "lamps": "yes", "notes": "yes"}.items():
        until(lambda asked=asked: asked in report()["question"])
        assert np.array_equal(leds.picture(), numbered_blocks()) == (asked == "LEDs")
        question = report()["question"]
        for _ in range(2):
            tray.post("/page/doctor", step=step, question=question)
    until(lambda: report()["instruction"].startswith("Press 1"))
    assert "doctor" in tray.state["troubles"]
    tray.post("/page/doctor", step="stop")
    pins.pin(5).drive_low()
    pins.pin(5).drive_high()
    until(lambda: not tray.state["troubles"] and pins.pin(17).state)
    found = {each["check"]: each["ok"] for each in report()["findings"]}
    assert found.items() >= {"SPI and LEDs": False, "light": True, "buzzer": True, "button 1": True}.items()


def test_set_up_ends_by_itself_when_the_page_is_gone():
    now = 0
    lease = setup_mode.Lease(lambda: now)
    lease.hold()
    assert lease.held
    now += setup_mode.LEASE_SECONDS
    assert not lease.held


def test_a_kiosk_is_locked_and_unlocked_with_its_pin_across_a_restart(serve, tmp_path):
    tray = serve()
    assert tray.ask("/page/settings", {"changes": {"kiosk": True}})[0] == 400
    assert tray.ask("/page/kiosk", {"on": True, "pin": "12"})[0] == 400
    tray.post("/page/kiosk", on=True, pin="2468")
    tray.close()
    tray = serve()
    assert (tray.ask("/page/settings")[0], tray.ask("/page/kiosk")[1]) == (403, {"has_pin": True})
    locked = {
        "/page/settings": {"changes": {"sound": False}},
        "/page/settings/list": {"name": "web.allowed_hosts", "add": "a"},
        "/page/kiosk": {"on": True, "pin": "1111"},
        "/page/setup": {"part": "leds", "on": True},
        "/page/calibrate": {},
        "/page/calibrate/forget": {},
        "/page/doctor": {"step": "check"},
        "/page/devices": None,
        "/page/devices/remove": {"ids": []},
    }
    assert {tray.ask(path, body)[0] for path, body in locked.items()} == {403}
    assert "tries left: 4" in tray.ask("/page/kiosk", {"on": False, "pin": "1111"})[1]["error"]
    tray.post("/page/kiosk", on=False, pin="2468")
    assert not load_settings(tmp_path).kiosk and not (tmp_path / "kiosk-pin.json").exists()


def test_the_first_format_of_the_pin_is_read_and_guessing_is_limited(serve, tmp_path):
    (tmp_path / "settings.toml").write_text("kiosk = true")
    tray = serve()
    assert "no PIN" in tray.ask("/page/kiosk", {"on": False, "pin": "2468"})[1]["error"]
    (tmp_path / "kiosk-pin.json").write_bytes((SAMPLES / "kiosk-pin.json").read_bytes())
    tries = [tray.ask("/page/kiosk", {"on": False, "pin": pin})[0] for pin in ["0000"] * 5 + ["2468"]]
    assert tries == [403] * 4 + [429] * 2
    tray.close()
    assert serve().post("/page/kiosk", on=False, pin="2468") == {"kiosk": False}


def test_an_unpaired_device_is_cut_off_at_once_and_for_good(serve, capsys, tmp_path):
    tray = serve()
    owner = pair(tray, capsys, "Mozilla/5.0 (iPhone; like Mac OS X) Version/17.4 Safari/604.1")
    guest = pair(tray, capsys, "Mozilla/5.0 (Linux; Android 14) Chrome/124.0 Mobile Safari/537.36")
    devices = tray.ask("/page/devices", headers=owner)[1]
    named = [(device["name"], device["this"]) for device in devices]
    assert named == [("Safari on an iPhone", True), ("Chrome on Android", False)]
    with tray.open("/api/events?page=camera", headers=guest) as news:
        assert news.readline() + news.readline() == b"event: paired\ndata: true\n"
        assert tray.ask("/page/devices/remove", {"ids": [devices[1]["id"]]}, owner)[0] == 200
        tray.play("pass")
        with pytest.raises(Exception, match=r"IncompleteRead|reset"):
            news.read()
    tray.close()
    tray = serve()
    assert [tray.ask("/page/settings", headers=each)[0] for each in (owner, guest)] == [200, 403]
    assert tray.ask("/page/devices")[1][0]["name"] == "Safari on an iPhone"
    assert json.loads((tmp_path / "paired.json").read_text())["devices"] == [devices[0]["id"]]


def test_an_empty_or_unfinished_code_uses_up_no_try(tray, capsys):
    tray.ask("/api/pairing", {}, PHONE)
    for code in ("", " ", "12", "1234") * 2:
        assert re.match("type the 5 digits", tray.ask("/api/pair", {"code": code}, PHONE)[1]["error"])
    assert "tries left: 4" in tray.ask("/api/pair", {"code": "wrong"}, PHONE)[1]["error"]
    assert tray.ask("/api/pair", {"code": shown_code(capsys)}, PHONE)[0] == 200
