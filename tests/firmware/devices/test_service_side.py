import socket
import subprocess
import sys
import threading
import types

import pytest

from dicetray_firmware import sharing
from dicetray_firmware.devices import DeviceError, wall_clock
from dicetray_firmware.devices.watchdog import Watchdog
from dicetray_firmware.sharing import DeviceLock, borrow_devices


@pytest.fixture
def systemd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("notify")
        listener.setblocking(False)
        yield listener


def test_the_watchdog_is_fed_now_and_then_but_not_while_the_camera_hangs(systemd, clock):
    watchdog = Watchdog(clock)
    watchdog.feed()
    watchdog.feed()
    assert systemd.recv(99) == b"READY=1\nWATCHDOG=1"
    clock.now += 5
    watchdog.feed(types.SimpleNamespace(stuck=True))
    with pytest.raises(BlockingIOError):
        systemd.recv(99)
    watchdog.feed(types.SimpleNamespace(stuck=False))
    assert b"WATCHDOG=1" in systemd.recv(99)


def test_only_a_great_jump_of_the_date_is_news(monkeypatch):
    days = iter([0, 3, 368, 368, 3])
    monkeypatch.setattr(wall_clock, "time", types.SimpleNamespace(time=lambda: 86_400 * next(days)))
    date = wall_clock.WallClock()
    jump_warning = [date.jump_warning().partition(".")[0] for _ in range(4)]
    assert jump_warning == ["", "The clock jumped 365 days forward", "", "The clock jumped 365 days back"]


def test_a_tray_steps_aside_for_a_borrower_and_then_resumes(tmp_path):
    story, playing, waiting = [], threading.Event(), threading.Event()

    def tray():
        lock = DeviceLock(tmp_path)
        with lock.holding(waiting.set):
            playing.set()
            while not lock.asked():
                waiting.wait(0.01)
            story.append("tray closes its devices")
        with lock.holding(waiting.set):
            story.append("tray resumes")

    thread = threading.Thread(target=tray, daemon=True)
    thread.start()
    assert playing.wait(30)
    with borrow_devices(tmp_path):
        assert waiting.wait(30)
        story.append("borrower works")
    thread.join(30)
    assert story == ["tray closes its devices", "borrower works", "tray resumes"]


def test_a_second_borrower_is_refused_and_a_killed_one_gives_the_devices_back(tmp_path):
    script = (
        "import pathlib, sys\n"
        "from dicetray_firmware.sharing import borrow_devices\n"
        "with borrow_devices(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as borrower:
        borrower.stdout.readline()
        with pytest.raises(DeviceError, match="another calibrate"), borrow_devices(tmp_path):
            pass
        assert DeviceLock(tmp_path).asked()
        borrower.kill()
    assert not DeviceLock(tmp_path).asked()


def test_a_tray_that_never_answers_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "HANDOVER_SECONDS", 0.01)
    with (
        DeviceLock(tmp_path).holding(pytest.fail),
        pytest.raises(DeviceError, match="does not hand over"),
        borrow_devices(tmp_path),
    ):
        pass
