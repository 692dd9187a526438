"""The care of an installed tray, from the page and the buttons, with a stand-in for its machine."""

import time
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from dicetray_core.core import Update
from dicetray_core.store import Store
from dicetray_firmware.checkup import software
from dicetray_firmware.display.frames import DICE, MIDDLE, render
from dicetray_firmware.display.glyphs import text
from dicetray_firmware.display.signs import CARD_SECONDS, Signboard
from dicetray_firmware.host.address_sign import AddressSign
from soak.monkeying.machine import Machine
from tests.firmware.table.players import Players
from tests.firmware.waiting import until
from tests.firmware.web.test_browser import button, shown
from tests.firmware.web.test_tray_page import open_the_tray


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def installed(serve, machine):
    return serve(appliance=machine)


def press(tray, *buttons):
    for each in buttons:
        tray.post("press", button=each.removeprefix("hold "), held=each.startswith("hold "))


def test_a_tray_that_is_not_installed_leaves_its_machine_alone(tray):
    assert tray.ask("/page/power", {"step": "shutdown"})[0] == 409
    assert tray.ask("/page/wifi", {"step": "hotspot"})[0] == 409
    assert tray.ask("/page/date", {"now": 2e9})[0] == 409
    press(tray, "hold undo", "1")
    assert tray.loop.moment.view.prompt.short == "Teach"


def test_only_an_installed_tray_that_is_no_kiosk_wants_a_date(serve, machine):
    tray = serve()
    assert not tray.state["wants_date"]
    tray.close()
    tray = serve(appliance=machine)
    until(lambda: tray.state["wants_date"])
    tray.post("/page/kiosk", on=True, pin="2468")
    until(lambda: not tray.state["wants_date"])


def test_the_buttons_shut_down_restart_and_open_the_hotspot(installed, machine):
    press(installed, "hold undo", "1", "keep", "keep")
    until(lambda: machine.asked == ["shutdown"])
    press(installed, "hold undo", "1", "keep", "5", "keep")
    until(lambda: machine.asked == ["shutdown", "restart"])
    installed.post("/page/wifi", step="join", name="Café")
    assert not machine.radio.hotspot
    press(installed, "hold undo", "1", "1", "keep", "5", "keep")
    until(lambda: machine.radio.hotspot)


def test_the_power_stays_on_while_a_game_is_not_saved(installed, machine, monkeypatch):
    monkeypatch.setattr(Store, "unsaved", [installed.loop.table.journal])
    status, answer = installed.ask("/page/power", {"step": "restart"})
    assert status == 409 and "would be lost" in answer["error"]
    press(installed, "hold undo", "1", "keep", "keep")
    until(lambda: "would be lost" in installed.state["message"])
    assert machine.asked == []


@pytest.mark.parametrize(("name", "password"), [("", ""), ("é" * 17, ""), ("Home", ""), ("Hidden", "short")])
def test_a_join_that_could_only_fail_cuts_nobody_off(installed, machine, name, password):
    assert installed.ask("/page/wifi", {"step": "join", "name": name, "password": password})[0] == 400
    assert machine.radio.hotspots_started == 1


def test_the_leds_show_the_hotspot_and_its_whole_password_and_the_log_does_not(machine):
    told, hotspot, view = [], machine.wifi.hotspot, replace(Players("bones", "Ann, Bo").view, changed_at=0)
    signs = Signboard(lambda: 10.0, told.append)
    AddressSign(lambda: ["http://10.42.0.1:8080"], signs, machine.wifi)(Update(10.0, view, ()))
    times = [11 + turn * CARD_SECONDS for turn in range(4)]
    cards = [signs.over(view, t).prompt.short.replace("\n", "") for t in times]
    assert cards == [hotspot.name, hotspot.password, "10.42.0.1:8080", hotspot.name]
    frame = render(signs.over(view, times[1]), times[1])
    for top, digits in ((MIDDLE + 1, hotspot.password[:6]), (DICE, hotspot.password[6:])):
        assert np.array_equal(frame[top : top + 5].sum(axis=1), text(digits).sum(axis=1))
    assert hotspot.name in told[0] and hotspot.password not in told[0]


def test_looking_for_a_known_network_does_not_bring_the_sign_back(machine):
    told, wifi, view = [], machine.wifi, Players("bones", "Ann, Bo").view
    sign = AddressSign(lambda: [] if wifi.status.busy else ["x"], Signboard(lambda: 0.0, told.append), wifi)
    for t, busy in enumerate([False, True, False]):
        wifi.status = replace(wifi.status, busy=busy)
        sign(Update(10.0 * t, view, ()))
    assert len(told) == 1


def test_a_tray_that_can_make_no_network_says_so(installed, machine):
    machine.wifi.status = replace(machine.wifi.status, fault="it did not start")
    until(lambda: installed.state["troubles"] == {"wifi": "it did not start"})


def test_the_file_for_a_fault_report_has_no_secret(serve, machine, tmp_path, monkeypatch):
    monkeypatch.setattr(software, "check_model", lambda _: [])
    (tmp_path / "upgrade.log").write_text("the new version does not run here")
    (tmp_path / "settings.toml").write_text(
        '[camera]\nsource = "http://me:SECRET@127.0.0.1:9/video?key=SECRET"\n'
        '[web]\nwebhooks = ["http://127.0.0.1:9/hook/SECRET"]'
    )
    tray = serve(appliance=machine)
    tray.post("/page/wifi", step="join", name="Home", password="right password")
    tray.post("/page/doctor", step="check")
    until(lambda: not tray.ask("/page/doctor")[1]["running"])
    with tray.open("/page/doctor/report.txt") as response:
        report = response.read().decode()
    assert all(words in report for words in ("saved games", "Python", "127.0.0.1:9", "does not run here"))
    assert not any(each in report for each in ("SECRET", "right password", machine.wifi.hotspot.password))


def test_wifi_the_date_and_power_on_a_small_phone(page, installed, machine, tmp_path):
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(installed.web.url)
    shown(page)
    until(lambda: machine.asked)
    assert machine.asked.pop() == pytest.approx(time.time(), abs=600)
    dialog = page.get_by_role("dialog")

    def is_cut_off_by(tap, told):
        """The page says where the tray has gone. Then the tray is within reach again."""
        page.route("**/page/system", lambda route: route.abort())
        tap()
        expect(dialog).to_contain_text(told)
        assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
        page.unroute("**/page/system")

    def join(row, name, password):
        button(page, row).click()
        if row != name:
            page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Password").fill(password)
        is_cut_off_by(lambda: page.keyboard.press("Enter"), f"The tray is moving to {name}")

    open_the_tray(page, "Wi-Fi")
    expect(page.locator("dialog .verdict")).to_contain_text(machine.wifi.hotspot.name)
    assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    join("Home", "Home", "wrong password")
    expect(dialog).to_contain_text("check the password")
    join("Another network", "W" * 32, "wrong password")
    expect(dialog).to_contain_text("check its name and password")
    expect(dialog).not_to_contain_text("is moving")
    join("Home", "Home", "right password")
    expect(dialog).to_contain_text("The tray is on Home")
    assert machine.radio.network == "Home"
    button(page, "Home").click()
    is_cut_off_by(button(page, "Forget").click, f"http://10.42.0.1:{installed.web.port}")

    page.keyboard.press("Escape")
    (tmp_path / "upgrades").write_text("installed 1 2 dicetray-1.tar\n")
    open_the_tray(page, "Power and upgrades")
    expect(dialog).to_contain_text("dicetray-1.tar is installed")
    (tmp_path / "upgrades").write_text("installed 1 2 dicetray-1.tar\nfailed 3 4 dicetray-2 (1).tar\n")
    expect(dialog).to_contain_text("dicetray-2 (1).tar did not work")
    page.once("dialog", lambda question: question.dismiss())
    button(page, "Shut down").click()
    expect(dialog).to_be_visible()
    assert machine.asked == []
    page.once("dialog", lambda question: question.accept())
    button(page, "Shut down").press("Enter")
    until(lambda: machine.asked == ["shutdown"])
