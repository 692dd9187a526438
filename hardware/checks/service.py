"""Run the unit's command as systemd would, on the virtual tray. `installer.sh` runs this in its chroot."""

import configparser
import os
import shlex
import socket
import subprocess
import tempfile
from pathlib import Path

unit = configparser.ConfigParser(interpolation=None)
unit.read("/etc/systemd/system/dicetray.service")
service = unit["Service"]
instead = {"pi": "virtual", "0.0.0.0": "127.0.0.1", "8080": "0"}
command = [instead.get(word, word) for word in shlex.split(service["ExecStart"])]
os.chdir(service["WorkingDirectory"])

splash = subprocess.run(shlex.split(service["ExecStartPre"].lstrip("-")), capture_output=True, text=True)
assert "spidev" in splash.stderr, splash  # It gets as far as the bus, which a chroot lacks.

with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
    systemd.bind(f"{folder}/notify")
    systemd.settimeout(float(service["WatchdogSec"]))
    environment = os.environ | {"NOTIFY_SOCKET": systemd.getsockname()}
    tray = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        assert b"READY=1" in systemd.recv(99)
        subprocess.run(["dicetray", "doctor", "--camera", "virtual", "--report"], stdin=subprocess.DEVNULL)
        report = Path("report.txt").read_text()
        assert "ok  store" in report and "FIX devices" not in report, report
        for _ in range(12):  # More than can have queued up meanwhile.
            assert b"WATCHDOG=1" in systemd.recv(99)
    finally:
        tray.terminate()
    assert tray.wait(float(service["TimeoutStopSec"])) == 0
