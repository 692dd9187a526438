"""What the tray decides about its Wi-Fi. `make check-boot` has it carried out by the real NetworkManager."""

import inspect
from functools import partial

import pytest

from dicetray_core.errors import DeviceError, Refusal
from dicetray_firmware.system import appliance
from dicetray_firmware.system.network_manager import NetworkManager
from dicetray_firmware.system.networks import Hotspot, Link
from dicetray_firmware.system.wifi import ALONE_SECONDS, LOOK_SECONDS, PATIENCE_SECONDS, Wifi
from soak.monkeying.machine import Machine, Radio
from tests.firmware.devices.stand_ins import Clock

HOTSPOT, HOME = Link(hotspot=True), Link(network="Home")


class Tray(Machine):
    def __init__(self, folder):
        self.clock = Clock()
        super().__init__(folder, self.clock)

    def after(self, seconds):
        for _ in range(seconds // LOOK_SECONDS):
            self.clock.now += LOOK_SECONDS
            self.wifi.step()
        return self.wifi.status.link

    def join(self, name, password):
        self.wifi.ask(partial(self.wifi.join, name, password))
        return self.wifi.status


@pytest.fixture
def tray(tmp_path):
    return Tray(tmp_path)


@pytest.fixture
def at_home(tray):
    assert tray.join("Home", "right password").link == HOME
    return tray


def test_the_stand_in_has_the_real_methods():
    def methods(kind):
        public = {name: each for name, each in vars(kind).items() if not name.startswith("_")}
        return {name: len(inspect.signature(each).parameters) for name, each in public.items()}

    assert methods(Radio) == methods(NetworkManager)


def test_a_new_tray_makes_its_own_network_at_once_and_knows_what_is_in_range(tray):
    assert tray.wifi.status.link == HOTSPOT
    assert [each.name for each in tray.wifi.status.in_range] == ["Home", "Café"]
    assert (tray.after(3 * ALONE_SECONDS), tray.radio.hotspots_started) == (HOTSPOT, 1)


def test_each_tray_has_a_password_of_its_own_and_keeps_it(tmp_path):
    first, second = Hotspot.of_tray(tmp_path / "a"), Hotspot.of_tray(tmp_path / "b")
    assert first.password != second.password and len(first.password) == 12
    assert Hotspot.of_tray(tmp_path / "a") == first
    (tmp_path / "a/hotspot.json").write_text('{"name": "x", "password": ""}')
    assert len(Hotspot.of_tray(tmp_path / "a").password) == 12, "a spoilt file never opens the network"


@pytest.mark.parametrize(
    ("name", "words"), [("Home", "check the password"), ("Hom", "its name and password")]
)
def test_a_failed_join_brings_back_the_hotspot_and_says_why(tray, name, words):
    status = tray.join(name, "wrong password")
    assert (status.link, status.known) == (HOTSPOT, ()) and words in status.failure
    assert tray.join("Café", "").failure == ""


def test_a_failed_join_goes_back_to_where_the_phone_is(at_home):
    assert at_home.join("Next door", "a password").link == HOME
    at_home.wifi.ask(at_home.wifi.use_hotspot)
    assert at_home.join("Next door", "a password").link == HOTSPOT


def test_a_short_loss_is_waited_out_and_after_a_long_one_the_tray_finds_its_way_back(at_home):
    password = at_home.radio.in_range.pop("Home")
    assert at_home.after(PATIENCE_SECONDS - LOOK_SECONDS) == Link()
    assert at_home.after(2 * LOOK_SECONDS) == HOTSPOT
    at_home.radio.in_range["Home"] = password
    assert at_home.after(ALONE_SECONDS + LOOK_SECONDS) == HOME


def test_the_hotspot_never_closes_under_a_guest(at_home):
    at_home.wifi.ask(at_home.wifi.use_hotspot)
    at_home.radio.guests, started = True, at_home.radio.hotspots_started
    assert (at_home.after(3 * ALONE_SECONDS), at_home.radio.hotspots_started) == (HOTSPOT, started)


def test_a_cable_or_a_radio_that_is_off_means_no_hotspot(tray):
    tray.radio.cable = True
    assert tray.after(ALONE_SECONDS + LOOK_SECONDS) == Link(cable=True)
    tray.radio.cable = tray.radio.on = False
    assert tray.after(ALONE_SECONDS) == Link(radio=False)
    with pytest.raises(Refusal, match="switched off"):
        tray.join("Home", "right password")


def test_with_no_network_manager_the_owner_is_told_and_nothing_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    (wifi := Wifi(Hotspot.of_tray(tmp_path))).step()
    with pytest.raises(Refusal, match="the system does not answer"):
        wifi.ask(wifi.search)
    with pytest.raises(DeviceError, match="the system does not answer"):
        appliance.Appliance(tmp_path, wifi).power("restart")


@pytest.mark.parametrize(
    ("is_set", "ahead", "taken"), [(False, 999, True), (False, 9, False), (True, 999, False)]
)
def test_a_phones_date_is_taken_only_if_the_tray_knows_no_better(tmp_path, monkeypatch, is_set, ahead, taken):
    dates, now = [], appliance.time.time() + ahead
    monkeypatch.setattr(appliance.time, "clock_settime", lambda _, date: dates.append(date), raising=False)
    monkeypatch.setattr(appliance, "_CLOCK_IS_SET", tmp_path if is_set else tmp_path / "no")
    assert appliance.Appliance(tmp_path, None).offer_date(now) == taken
    assert dates == [now] * taken


def test_the_history_takes_the_phones_time_zone(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        for name in ("Asia/Tokyo", "", "../etc/passwd", "Nowhere", "Asia"):
            appliance.Appliance(tmp_path, None).offer_time_zone(name)
        hour = appliance.time.localtime(0).tm_hour
    appliance.time.tzset()
    assert hour == 9


def test_a_hotspot_that_fails_is_tried_again_and_its_fault_lasts_until_then(at_home, monkeypatch):
    at_home.radio.in_range.clear()
    with monkeypatch.context() as patch:
        patch.setattr(Radio, "start_hotspot", lambda *_: int("no radio"))
        at_home.after(2 * PATIENCE_SECONDS)
        assert "no radio" in at_home.wifi.status.fault and not at_home.wifi.status.busy
    assert (at_home.after(2 * PATIENCE_SECONDS), at_home.wifi.status.fault) == (HOTSPOT, "")
