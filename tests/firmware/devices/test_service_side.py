import socket
import types

import pytest

from dicetray_firmware.devices import wall_clock
from dicetray_firmware.devices.watchdog import Watchdog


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
