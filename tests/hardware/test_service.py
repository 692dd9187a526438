import ast
import configparser
import os
import re
import shlex
import shutil
import subprocess
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from dicetray_core.settings import CameraSettings, Pins, Settings, load_settings
from dicetray_firmware.cli.play import play
from dicetray_firmware.installing import steps

REPO = Path(__file__).parents[2]
HARDWARE = REPO / "hardware"
UNIT = configparser.ConfigParser(interpolation=None)
UNIT.read(HARDWARE / "system/dicetray.service")
SERVICE = UNIT["Service"]


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def test_systemd_accepts_the_unit(tmp_path):
    unit = (HARDWARE / "system/dicetray.service").read_text()
    (tmp_path / "dicetray.service").write_text(unit.replace(SERVICE["ExecStart"].split()[0], "/bin/true"))
    command = [tool("systemd-analyze"), "verify", "--recursive-errors=no", tmp_path / "dicetray.service"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_systemd_accepts_the_manuals_override(tmp_path):
    override = (REPO / "docs/pi.md").read_text(encoding="utf-8").split("```text\n")[-1].partition("```")[0]
    (tmp_path / "dicetray.service.d").mkdir()
    texts = {
        "dicetray.service": (HARDWARE / "system/dicetray.service").read_text(),
        "dicetray.service.d/a.conf": override,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text.replace(SERVICE["ExecStart"].split()[0], "/bin/true"))
    command = [tool("systemd-analyze"), "verify", "--recursive-errors=no", tmp_path / "dicetray.service"]
    assert subprocess.run(command).returncode == 0
    assert SERVICE["ExecStart"].replace("8080", "8000") in override


def test_shellcheck_passes():
    scripts = sorted(HARDWARE.rglob("*.sh"))
    result = subprocess.run([tool("shellcheck"), "-x", *scripts], capture_output=True, text=True, cwd=REPO)
    assert (result.returncode, result.stdout) == (0, "")


def test_the_services_command_is_one_that_play_takes():
    _, command, *arguments = shlex.split(SERVICE["ExecStart"])
    options = play.make_context(command, arguments).params
    assert (command, options["data"]) == ("play", Path("/var/lib", SERVICE["StateDirectory"]))
    assert options["source"] is None, "the settings choose the camera"


def test_the_service_is_unprivileged_and_always_comes_back():
    assert (SERVICE["User"], SERVICE["CapabilityBoundingSet"]) == ("dicetray", "CAP_SYS_TIME")
    assert (SERVICE["Restart"], UNIT["Unit"]["StartLimitIntervalSec"]) == ("always", "0")
    assert (SERVICE["Type"], SERVICE["WatchdogSec"]) == ("notify", "30")
    assert not {"privatedevices", "protectclock"} & set(SERVICE)


def test_the_installed_settings_are_the_defaults_for_the_printed_tray():
    camera, pins = CameraSettings(source="pi", rotate=180), Pins(dice=(*Pins().dice, 22))
    assert load_settings(HARDWARE) == replace(Settings(), camera=camera, pins=pins)


def test_a_checkout_made_on_windows_has_scripts_that_run_on_the_pi(tmp_path):
    files = [HARDWARE / "install.sh", HARDWARE / "settings.toml", *(HARDWARE / "system").iterdir()]
    names = [each.relative_to(REPO) for each in files]
    (tmp_path / "hardware/system").mkdir(parents=True)
    for name in (".gitattributes", *names):
        shutil.copy(REPO / name, tmp_path / name)
    for command in ("init --quiet", "add .", "checkout-index --all --prefix=windows/"):
        subprocess.run([tool("git"), "-c", "core.autocrlf=true", *command.split()], cwd=tmp_path, check=True)
    changed = [each.name for each in names if b"\r" in (tmp_path / "windows" / each).read_bytes()]
    assert changed == ["settings.toml"]
    assert load_settings(tmp_path / "windows/hardware") == load_settings(HARDWARE)


@pytest.mark.skipif(os.name != "posix", reason="needs bash")
def test_the_installer_refuses_an_unknown_option_before_doing_anything():
    result = subprocess.run([HARDWARE / "install.sh", "--uninstal"], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_the_installers_steps_in_python_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("settings.toml").write_text("# Mine\nbrightness = 9\n")
    named = re.findall(r"^ +python_step \S+ (\S+)", (HARDWARE / "install.sh").read_text(), re.MULTILINE)
    assert set(named) == set(steps.commands)
    for name in named:
        assert CliRunner().invoke(steps, [name], catch_exceptions=False).exit_code == 0
    settings = load_settings(tmp_path)
    assert (settings.camera.source, settings.brightness) == ("pi", 9)
    assert [each.name for each in tmp_path.iterdir()] == ["settings.toml"]


def test_r1_r11_the_dependencies_suit_a_pi():
    listed = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    wanted = {requirement.name: requirement.specifier for requirement in map(Requirement, listed)}
    assert "1.21.0" not in wanted["onnxruntime"]
    assert all(version in wanted["numpy"] for version in ("1.24.2", "2.2.4"))  # Bookworm's and Trixie's
    assert "4.11.0.86" in wanted["opencv-python-headless"]  # the last to accept numpy 1
    assert not {"opencv-python", "lgpio", "picamera2"} & wanted.keys()


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_every_dependency_is_locked_at_a_version_that_suits(suite):
    listed = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    locked = dict(line.split("==") for line in (HARDWARE / f"locked/{suite}.txt").read_text().split())
    for each in map(Requirement, listed):
        if each.name != "numpy" and (not each.marker or each.marker.evaluate({"sys_platform": "linux"})):
            assert locked[canonicalize_name(each.name)] in each.specifier, "run make lock"


def test_r12_the_calendar_clock_times_nothing():
    """It jumps when a Pi gets online, so it is read only for dates, and to tell of the jump."""
    calendar = {"time.time", "time.time_ns", "datetime.now", "datetime.datetime.now"}
    readers = {
        "/".join(path.relative_to(REPO).parts[2:])
        for package in ("firmware/dicetray_core", "firmware/dicetray_firmware", "vision/dicetray_vision")
        for path in (REPO / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and ast.unparse(node) in calendar
    }
    dates = {"store/games.py", "web/certificate.py", "web/pairing.py", "host/fault_reports.py"}
    dates |= {"history/connections.py", "history/deleting.py"}  # They look for the dated backups.
    assert readers == dates | {"devices/wall_clock.py", "system/appliance.py"}
