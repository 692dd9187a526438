from dicetray_core.games.journal import Journal
from dicetray_core.store import Store
from dicetray_core.table import Table
from dicetray_core.table.events import Press, Said, Trouble
from dicetray_firmware.display.signs import Signboard
from dicetray_firmware.host.address_sign import AddressSign
from dicetray_firmware.host.loop import Loop
from dicetray_firmware.web import WebServer
from dicetray_scorer import new_game
from tests.firmware.devices.stand_ins import Clock


def test_the_leds_show_the_ip_address_once_wifi_is_up_and_after_any_warning(tmp_path, monkeypatch):
    clock, address = Clock(), None
    monkeypatch.setattr("dicetray_firmware.web.server.home_address", lambda: address)
    monkeypatch.setattr("socket.gethostname", lambda: "dicetray")

    def shown_after(seconds):
        clock.now += seconds
        loop.step(0)
        prompt = signs.over(loop.table.view(), clock.now).prompt
        return prompt and prompt.short.replace(str(web.port), "PORT")

    with Store(tmp_path) as store, WebServer("0.0.0.0", 0) as web:
        loop, signs = Loop(Table(Journal(new_game("bones", "Ann, Bo"))), store, clock), Signboard(clock)
        loop.listeners.append(AddressSign(web.urls, signs))
        loop.apply(Said(clock.now, "a setting was ignored", warning=True))
        assert [shown_after(seconds) for seconds in (1, 20, 40)] == [None, "dicetray.local:PORT", None]
        address = "192.168.1.20"
        assert [shown_after(seconds) for seconds in (6, 40)] == [
            "192.168.1.20:PORT or dicetray.local:PORT",
            None,
        ]


def test_a_warning_hides_a_sign_only_while_it_lasts_and_a_press_ends_it(tmp_path):
    clock = Clock()

    def is_shown_after(seconds, *events):
        for event in events:
            loop.apply(event)
        clock.now += seconds
        loop.step(0)
        prompt = signs.over(loop.table.view(), clock.now).prompt
        return bool(prompt and prompt.title == "Password")

    with Store(tmp_path) as store:
        loop, signs = Loop(Table(Journal(new_game("bones", "Ann, Bo"))), store, clock), Signboard(clock)
        loop.step(0)
        signs.show({"Password": "123456"}, "", seconds=600)
        assert is_shown_after(1)
        assert not is_shown_after(1, Trouble(clock.now, "camera", "the camera is lost"))
        assert is_shown_after(30)
        assert not is_shown_after(30, Press(clock.now, "1"))
