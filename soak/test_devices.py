"""The camera, the LEDs, a button or the clock misbehaves, or the tray is told to stop."""

import random
import signal
import threading
import time

import pytest

from dicetray_firmware.host.debouncer import QUIET_SECONDS, STUCK_SECONDS
from dicetray_firmware.host.panel import RETRY_SECONDS
from soak.trials.disk import saved_games
from soak.trials.hardware import FakeHardware, FakeParts
from soak.trials.process import TrayProcess, until
from soak.trials.trial import (
    await_no_trouble,
    expect,
    expect_on_disk,
    play_turn,
    playing,
    save_some_games,
    warning,
)

TAP = (0.08, 0.3)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_lost_camera(data, by_button):
    """In mid-throw. The throw counts once: as entered meanwhile, or else as it is seen afterwards."""
    save_some_games(data)
    hardware = FakeHardware()
    with playing(data, "0", hardware.install) as tray:
        hardware.do(FakeParts.throw, "12345", unplug=True)
        warning(tray, "stopped sending pictures")
        if by_button:
            play_turn(tray)
        hardware.do(FakeParts.plug_camera)
        await_no_trouble(tray)
        if not by_button:
            assert tray.next("throw", "question")["faces"] == list("12345")
            hardware.do(FakeParts.contact, "bank", *TAP)
        hardware.do(FakeParts.throw, "66612")
        assert tray.ask("/api/state")["turn_points"] == 700, "Ann's throw is not scored"
    assert saved_games(data)[-1].moves[2:] == ("throw 1 2 3 4 5", "bank", "throw 6 6 6 1 2")


@pytest.mark.parametrize("at_start", [False, True])
def test_failing_leds(data, at_start):
    save_some_games(data)
    hardware = FakeHardware(lambda parts: parts.set_spi(works=not at_start))
    with playing(data, prepare=hardware.install) as tray:
        expect(tray, "Bo", Ann=1000, Bo=0)
        sent = hardware.do(FakeParts.set_spi, works=False)
        play_turn(tray)
        warning(tray, "SPI")
        hardware.do(FakeParts.set_spi, works=True)
        hardware.do(FakeParts.wait, RETRY_SECONDS + 0.5)
        await_no_trouble(tray)
        assert hardware.do(FakeParts.set_spi, works=True) > sent, "the LEDs stay dark"
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize("at_start", [False, True])
def test_a_stuck_button(data, at_start):
    """It passes no turn, and works once it is freed."""
    save_some_games(data)
    hardware = FakeHardware(lambda parts: parts.jam("bank") if at_start else None)
    with playing(data, prepare=hardware.install) as tray:
        tray.ask("/api/move", {"move": "throw 1 2 3 4 5"})
        if not at_start:
            hardware.do(FakeParts.contact, "bank", 0)
        hardware.do(FakeParts.wait, STUCK_SECONDS + 0.5)
        warning(tray, "BANK is stuck")
        expect(tray, "Bo", Ann=1000, Bo=0)
        hardware.do(FakeParts.free, "bank")
        await_no_trouble(tray)
        hardware.do(FakeParts.wait, 0.5)
        hardware.do(FakeParts.contact, "bank", *TAP)
        tray.next("bank")
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


def test_a_chattering_button(data):
    """UNDO makes and breaks a hundred times. Only its first contact can pass for a finger's."""
    save_some_games(data)
    hardware, rng = FakeHardware(), random.Random(0)
    with playing(data, prepare=hardware.install) as tray:
        play_turn(tray)
        hardware.do(FakeParts.contact, "undo", 0.02, 0.02, *(rng.uniform(0.02, 0.08) for _ in range(198)))
        warning(tray, "UNDO chatters")
        hardware.do(FakeParts.contact, "bank", *TAP)
        expect(tray, "Ann", Ann=1000, Bo=1000)
        hardware.do(FakeParts.wait, QUIET_SECONDS)
        await_no_trouble(tray)
        hardware.do(FakeParts.contact, "undo", *TAP)
        expect(tray, "Bo", Ann=1000, Bo=0)


@pytest.mark.parametrize("days", [365, -365])
def test_a_clock_that_jumps(days, data):
    """A kiosk does not take it for a year of idling, and the game begun afterwards is the one resumed."""
    save_some_games(data)
    (data / "settings.toml").write_text("kiosk = true\n")
    hardware = FakeHardware()
    with playing(data, prepare=hardware.install) as tray:
        play_turn(tray)
        hardware.do(FakeParts.shift_clock, days)
        warning(tray, "clock jumped 365 days")
        tray.ask("/api/move", {"move": "throw 1 2 3 4 5"})
        hardware.do(FakeParts.contact, "bank", *TAP)
        expect(tray, "Bo", Ann=2000, Bo=1000)
    (data / "settings.toml").unlink()
    hardware = FakeHardware(lambda parts: parts.shift_clock(days))
    with playing(data, prepare=hardware.install) as tray:
        tray.ask("/api/game", {"game": "bones", "players": ["Cy", "Di"], "settings": {"roll_off": False}})
        play_turn(tray)
    with playing(data) as tray:
        expect(tray, "Di", Cy=1000, Di=0)


@pytest.mark.alone
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_stop(number, data):
    """A new interpreter each time, at moments from the start of `play` until well into the game."""
    save_some_games(data)
    before, statuses = saved_games(data), set()
    with TrayProcess(data, "--camera", "virtual", cold=True) as tray:
        until(tray.heeds_signals, "the command begins")
        began = time.monotonic()
        tray.start()
        tray.ask("/api/state")
        ready = time.monotonic() - began
    moments = [ready * step / 8 for step in range(12)]
    for moment in moments:
        with TrayProcess(data, "--camera", "virtual", cold=True) as tray:
            until(tray.heeds_signals, "the command begins")
            time.sleep(moment)
            statuses.add(tray.end(number))
        assert not tray.log, f"after {moment:.2f} s: {tray.log}"
    assert statuses <= {0, 130} and saved_games(data) == before, statuses


def test_a_crash_in_one_of_the_trays_threads_fails_a_trial(data):
    def crash():
        threading.Thread(target=lambda: 1 / 0).start()

    with pytest.raises(AssertionError, match="ZeroDivisionError"), playing(data, prepare=crash):
        pass
