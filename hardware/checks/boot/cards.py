"""The images that `boot.sh` makes, and cards that are written from them."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

WORK = Path(os.environ.get("WORK", "/var/tmp/dicetray-chroots/boot"))
IMAGE, OLD_IMAGE, RELEASE = WORK / "dicetray.img", WORK / "2a0322d.img", WORK / "release.tar"
FILMS = Path(os.environ.get("OUTSIDE", "../shared"), "films")
BOOT_START, ROOT_START = 8 << 20, 520 << 20

# It does the worst that an upgrade can: it leaves the data in a form that the old version cannot read.
SPOILER = """ExecStart=/usr/bin/python3 -c "import sqlite3; \\
sqlite3.connect('games.sqlite').execute('PRAGMA user_version = 99').connection.close(); \\
open('settings.toml', 'w').write('version = 99'); raise SystemExit('the broken release gives up')"
"""


def flash(image: Path, card: Path, files=()) -> Path:
    """Copy an image, and put files or folders on its boot partition, as an owner's computer can."""
    subprocess.run(["cp", "--sparse=always", image, card], check=True)
    for file in files:
        subprocess.run(["mcopy", "-s", "-D", "o", "-i", f"{card}@@{BOOT_START}", file, "::"], check=True)
    return card


def copy_boot_files(image: Path, folder: Path) -> Path:
    subprocess.run(["mcopy", "-n", "-i", f"{image}@@{BOOT_START}", "::*", folder], check=True)
    # A Pi's firmware adds the board's revision, without which gpiozero opens no pin.
    revision = ["/system", "linux,revision", "a02082"]
    subprocess.run(["fdtput", "-p", "-t", "x", folder / "bcm2837-rpi-3-b.dtb", *revision], check=True)
    return folder


def overlay(base: Path, path: Path) -> Path:
    """A 4 GB card that begins as a copy of another."""
    form = "qcow2" if base.suffix == ".qcow2" else "raw"
    subprocess.run(
        ["qemu-img", "create", "-q", "-f", "qcow2", "-b", base, "-F", form, path, "4G"], check=True
    )
    return path


def write_broken_release(path: Path) -> None:
    """The release with another command in its unit, so that it installs and reads its trial dice."""
    with tarfile.open(RELEASE) as good, tarfile.open(path, "w") as broken:
        for member in good:
            content = good.extractfile(member)
            if member.name.endswith("/dicetray.service"):
                lines = content.read().decode().splitlines(keepends=True)
                unit = "".join(SPOILER if line.startswith("ExecStart=") else line for line in lines).encode()
                member.size, content = len(unit), io.BytesIO(unit)
            broken.addfile(member, content)
