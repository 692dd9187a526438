"""The camera, the LEDs, a button or the clock misbehaves, or the tray is told to stop."""

import random
import signal
import threading
import time

import pytest

from dicetray_firmware.host.debouncer import QUIET_SECONDS, STUCK_SECONDS
from dicetray_firmware.host.panel import RETRY_SECONDS
from soak.trials.disk import saved_games
from soak.trials.hardware import on_a_pi
from soak.trials.process import TrayProcess, until
from soak.trials.trial import expect_on_disk, playing

TAP = (0.08, 0.3)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_lost_camera(data, by_button):
    """In mid-throw. The throw counts once: as entered meanwhile, or else as it is seen afterwards."""
    with on_a_pi(data, "0") as (tray, parts):
        parts.throw("12345", unplug=True)
        tray.warning("stopped sending pictures")
        if by_button:
            tray.play_turn()
        parts.plug_camera()
        tray.await_no_trouble()
        if not by_button:
            assert tray.next("throw", "question")["faces"] == list("12345")
            parts.contact("bank", *TAP)
        parts.throw("66612")
        assert tray.ask("/api/state")["turn_points"] == 700, "Ann's throw is not scored"
    assert saved_games(data)[-1].moves[2:] == ("throw 1 2 3 4 5", "bank", "throw 6 6 6 1 2")


@pytest.mark.parametrize("at_start", [False, True])
def test_failing_leds(data, at_start):
    with on_a_pi(data, first=lambda parts: parts.set_spi(works=not at_start)) as (tray, parts):
        tray.expect("Bo", Ann=1000, Bo=0)
        sent = parts.set_spi(works=False)
        tray.play_turn()
        tray.warning("SPI")
        parts.set_spi(works=True)
        parts.wait(RETRY_SECONDS + 0.5)
        tray.await_no_trouble()
        assert parts.set_spi(works=True) > sent, "the LEDs stay dark"
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


@pytest.mark.parametrize("at_start", [False, True])
def test_a_stuck_button(data, at_start):
    """It passes no turn, and works once it is freed."""
    with on_a_pi(data, first=lambda parts: parts.jam("bank") if at_start else None) as (tray, parts):
        tray.ask("/api/move", {"move": "throw 1 2 3 4 5"})
        if not at_start:
            parts.contact("bank", 0)
        parts.wait(STUCK_SECONDS + 0.5)
        tray.warning("BANK is stuck")
        tray.expect("Bo", Ann=1000, Bo=0)
        parts.free("bank")
        tray.await_no_trouble()
        parts.wait(0.5)
        parts.contact("bank", *TAP)
        tray.next("bank")
    expect_on_disk(data, 4, Ann=1000, Bo=1000)


def test_a_chattering_button(data):
    """UNDO makes and breaks a hundred times. Only its first contact can pass for a finger's."""
    rng = random.Random(0)
    with on_a_pi(data) as (tray, parts):
        tray.play_turn()
        parts.contact("undo", 0.02, 0.02, *(rng.uniform(0.02, 0.08) for _ in range(198)))
        tray.warning("UNDO chatters")
        parts.contact("bank", *TAP)
        tray.expect("Ann", Ann=1000, Bo=1000)
        parts.wait(QUIET_SECONDS)
        tray.await_no_trouble()
        parts.contact("undo", *TAP)
        tray.expect("Bo", Ann=1000, Bo=0)


@pytest.mark.parametrize("days", [365, -365])
def test_a_clock_that_jumps(days, data):
    """A kiosk does not take it for a year of idling, and the game begun afterwards is the one resumed."""
    (data / "settings.toml").write_text("kiosk = true\n")
    with on_a_pi(data) as (tray, parts):
        tray.play_turn()
        parts.shift_clock(days)
        tray.warning("clock jumped 365 days")
        tray.ask("/api/move", {"move": "throw 1 2 3 4 5"})
        parts.contact("bank", *TAP)
        tray.expect("Bo", Ann=2000, Bo=1000)
    (data / "settings.toml").unlink()
    with on_a_pi(data, first=lambda parts: parts.shift_clock(days)) as (tray, parts):
        tray.ask("/api/game", {"game": "bones", "players": ["Cy", "Di"], "settings": {"roll_off": False}})
        tray.play_turn()
    with playing(data) as tray:
        tray.expect("Di", Cy=1000, Di=0)


@pytest.mark.alone
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_stop(number, data):
    """A new interpreter each time, at moments from the start of `play` until well into the game."""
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
