import importlib
import sys
import threading
import types

import pytest

from dicetray_core.settings import Pins, Settings
from dicetray_firmware.devices import DeviceError, gpio
from dicetray_firmware.devices.buttons import Buttons
from dicetray_firmware.devices.buzzer import Buzzer
from dicetray_firmware.devices.light import Light
from dicetray_firmware.display.tunes import TUNES

LGPIO = """
open(".lgd-nfy0", "w").close()
class error(Exception): pass
labels = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}
def gpiochip_open(number):
    if number not in labels:
        raise error("can not open gpiochip")
    return number
def gpio_get_chip_info(handle): return [0, 54, f"gpiochip{handle}", labels[handle]]
def gpiochip_close(handle): pass
"""


@pytest.fixture
def pi(tmp_path, monkeypatch, pins):
    """A Pi 5 whose header is gpiochip15. Gives the log of factories opened and closed."""
    for number in (0, 1, 4, 15):
        (tmp_path / f"gpiochip{number}").touch()
    (tmp_path / "lgpio.py").write_text(LGPIO)
    (tmp_path / "here").mkdir()
    log = []
    monkeypatch.setattr(pins, "close", lambda: log.append("closed"))
    backend = types.SimpleNamespace(LGPIOFactory=lambda chip: log.append(chip) or pins)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", backend)
    monkeypatch.setattr(gpio, "_DEVICES", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path / "here")
    yield log
    sys.modules.pop("lgpio", None)


def test_each_button_reports_both_edges(pins):
    edges = []
    with Buttons(Settings(), lambda *edge: edges.append(edge), pins) as buttons:
        for name, pin in Settings().pins.buttons.items():
            pins.pin(pin).drive_low()
            assert buttons.down == [name]
            pins.pin(pin).drive_high()
    names = ["1", "2", "3", "4", "5", "keep", "bank", "undo"]
    assert edges == [(name, down) for name in names for down in (True, False)]


def test_r7_a_callback_that_raises_never_reaches_the_pin_thread(pins):
    edges = []

    def on_edge(name, down):
        edges.append(name)
        raise RuntimeError

    with Buttons(Settings(), on_edge, pins):
        pins.pin(16).drive_low()
        pins.pin(20).drive_low()
    assert edges == ["keep", "bank"]


def test_pins_in_use_give_one_line_and_the_rest_are_freed(pins):
    with Light(Settings(pins=Pins(light=21, undo=22)), pins), pytest.raises(DeviceError, match="the buttons"):
        Buttons(Settings(), print, pins)
    with Buttons(Settings(), print, pins) as buttons:
        assert buttons.down == []


def test_r8_the_light_is_on_or_off_and_never_pulsed(pins):
    with Light(Settings(), pins):
        assert (pins.pin(17).state, pins.pin(17).frequency) == (1, None)
    assert pins.pin(17).state == 0


def test_a_tune_plays_in_the_background_and_every_tunes_notes_are_in_range(pins, monkeypatch):
    heard, reached_the_long_note = [], threading.Event()
    pitches = sorted({hz for tune in TUNES.values() for hz, _ in tune} - {0})
    with Buzzer(Settings(), pins) as buzzer:
        pin = pins.pin(12)
        set_frequency = pin._set_frequency

        def listen(hz):
            set_frequency(hz)
            if hz and hz not in heard[-1:]:
                heard.append(hz)
            if hz == 3520:
                reached_the_long_note.set()

        monkeypatch.setattr(pin, "_set_frequency", listen)
        buzzer.play([(0, 0.001), *((hz, 0.001) for hz in pitches), (3520, 3600)])
        assert reached_the_long_note.wait(30)
    assert heard == [*pitches, 3520]
    assert pin.frequency is None


def test_r5_lgpio_needs_no_writable_working_directory(pi, tmp_path):
    with Light(Settings()):
        assert list((tmp_path / "here").iterdir()) == []


def test_r6_the_header_is_found_by_label_unless_the_settings_name_it(pi):
    Light(Settings()).close()
    Light(Settings(pins=Pins(chip=4))).close()
    assert pi == [15, "closed", 4, "closed"]


def test_the_pins_are_freed_only_with_the_last_device(pi):
    with Light(Settings()):
        Buttons(Settings(), print).close()
        assert pi == [15]
    assert pi == [15, "closed"]


def test_pips_empty_lgpio_is_named(pi, tmp_path):
    (tmp_path / "lgpio.py").write_text("")
    importlib.invalidate_caches()
    with pytest.raises(DeviceError, match="python3-lgpio"):
        Light(Settings())
