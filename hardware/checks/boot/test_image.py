"""What is in the image, and that Raspberry Pi Imager's settings apply to it."""

import hashlib
import json
import re
import subprocess
from pathlib import Path

import pytest

from hardware.checks.boot import cards

USER_DATA = """#cloud-config
hostname: cabin
manage_etc_hosts: true
timezone: Europe/Vienna
users:
  - {name: ann, groups: "users,sudo", shell: /bin/bash, lock_passwd: false, plain_text_passwd: made-up-here}
"""
NETWORK_CONFIG = """network:
  version: 2
  wifis:
    renderer: NetworkManager
    wlan0: {dhcp4: true, optional: true, access-points: {Home: {password: made-up-too}}}
"""


@pytest.fixture
def files(tmp_path):
    subprocess.run(["mount", "-o", f"ro,loop,offset={cards.ROOT_START}", cards.IMAGE, tmp_path], check=True)
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_it_has_no_password_key_or_certificate(files):
    assert all(re.fullmatch(r"[!*]+", line.split(":")[1]) for line in (files / "etc/shadow").open())
    assert [each.name for each in (files / "var/lib/dicetray").iterdir()] == ["settings.toml"]
    assert (files / "etc/machine-id").read_text() == ""
    assert not list((files / "etc/NetworkManager/system-connections").iterdir())
    # Compiled libraries are left out, since some hold those words to read keys or to test themselves.
    search = ["grep", "-rlIE", "^-----BEGIN [A-Z ]*PRIVATE KEY", "etc", "var", "root", "home", "opt"]
    assert subprocess.run(search, cwd=files, capture_output=True, text=True).stdout == ""


def test_its_libraries_are_the_locked_ones(files):
    venv = files / (files / "opt/dicetray/current").readlink().relative_to("/")
    names = (each.stem.lower().rpartition("-") for each in venv.glob("lib/*/site-packages/*.dist-info"))
    installed = {f"{re.sub('[._]', '-', name)}=={version}" for name, _, version in names}
    locked = set(Path("hardware/locked/trixie.txt").read_text().split())
    assert {each.partition("==")[0] for each in installed - locked} == {"dicetray", "pip"}


def test_the_manifest_describes_it():
    (entry,) = json.loads(cards.IMAGE.with_suffix(".rpi-imager-manifest").read_bytes())["os_list"]
    with cards.IMAGE.open("rb") as image:
        assert entry["extract_sha256"] == hashlib.file_digest(image, "sha256").hexdigest()
    assert (entry["url"], entry["init_format"]) == (cards.IMAGE.resolve().as_uri(), "cloudinit-rpi")


def test_imagers_settings_apply(machine, tmp_path):
    settings = {"user-data": USER_DATA, "network-config": NETWORK_CONFIG}
    for name, text in settings.items():
        (tmp_path / name).write_text(text)
    pi = machine(cards.flash(cards.IMAGE, tmp_path / "card.img", [tmp_path / name for name in settings]))
    pi.power_on().await_tray()
    pi.run("cloud-init status --wait; id ann")
    assert pi.run("timedatectl show --value -p Timezone") == "Europe/Vienna"
    system = pi.ask("/page/system", curl="curl -H 'Host: cabin.local:8080' http://127.0.0.1:8080")
    assert (system["url"], system["known"]) == ("http://cabin.local:8080", ["Home"])
