#!/usr/bin/env bash
# Install or upgrade dicetray as a service on 64-bit Raspberry Pi OS, or remove it. Saved games always stay.
set -euo pipefail
umask 022

HERE=$(cd "$(dirname "$0")" && pwd)
PROGRAM=/opt/dicetray
DATA=/var/lib/dicetray
COMMAND=/usr/local/bin/dicetray
UNIT=/etc/systemd/system/dicetray.service
WATCHDOG=/etc/systemd/system.conf.d/dicetray-watchdog.conf
BOOT_CONFIG=/boot/firmware/config.txt
DEVICE_GROUPS=(video render gpio spi)
# Never from pip: these are built against the system's libcamera and numpy, and pip's lgpio is empty.
PI_PACKAGES=(python3-picamera2 python3-lgpio python3-gpiozero python3-spidev)

usage() {
    echo "Usage: sudo bash $0              install, or upgrade to this checkout"
    echo "       sudo bash $0 --uninstall  remove everything but $DATA"
}

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

step() { echo "== $*"; }
systemd_runs() { [[ -d /run/systemd/system ]]; }
is_pi() { grep -qs "Raspberry Pi" /proc/device-tree/model; }

check_system() {
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this system is 32-bit: flash 64-bit Raspberry Pi OS"
    grep -Eq '^VERSION_CODENAME="?(bookworm|trixie)' /etc/os-release ||
        fail "this needs Raspberry Pi OS Bookworm or Trixie"
    [[ -f $HERE/../pyproject.toml ]] || fail "run this from a whole checkout of dicetray"
}

install_packages() {
    step "Installing system packages"
    local packages=(python3-venv python3-numpy)
    apt-get update -qq
    if is_pi || apt-cache show python3-picamera2 &>/dev/null; then
        packages+=("${PI_PACKAGES[@]}")
    else
        echo "This is no Raspberry Pi OS: leaving out the camera module, pins and LEDs."
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
}

create_user() {
    id dicetray &>/dev/null ||
        useradd --system --user-group --home-dir $DATA --no-create-home --shell /usr/sbin/nologin dicetray
    for group in "${DEVICE_GROUPS[@]}"; do
        groupadd --system --force "$group"
        usermod --append --groups "$group" dicetray
    done
    install -d -m 750 $DATA
    [[ -e $DATA/settings.toml ]] || install -m 644 "$HERE/settings.toml" $DATA/
    chown -R --no-dereference dicetray: $DATA
}

# The new version is built and tried beside the old one, so a failed upgrade leaves a working tray.
build_program() {
    step "Installing dicetray, which takes some minutes"
    mkdir -p $PROGRAM
    fresh=$(mktemp -d $PROGRAM/venv-XXXXXX)
    trap 'rm -rf "$fresh"' EXIT
    chmod 755 "$fresh"
    /usr/bin/python3 -m venv --system-site-packages "$fresh"
    # Any other numpy than the system's breaks picamera2.
    /usr/bin/python3 -I -c 'import numpy; print("numpy==" + numpy.__version__)' >"$fresh/constraints.txt"
    "$fresh/bin/pip" install --quiet --no-cache-dir --only-binary=:all: \
        --constraint "$fresh/constraints.txt" "$HERE/.."
    step "Playing a trial game"
    runuser -u dicetray -- env --chdir=$DATA "$fresh/bin/dicetray" demo >/dev/null ||
        fail "the new version does not run here, so nothing was replaced"
}

switch_program() {
    if systemd_runs && [[ -f $UNIT ]]; then systemctl stop dicetray; fi
    sync
    ln -sfn "$fresh" $PROGRAM/current
    trap - EXIT
    find $PROGRAM -maxdepth 1 -name 'venv-*' ! -path "$fresh" -exec rm -rf {} +
    install -m 755 "$HERE/dicetray.sh" $COMMAND
}

# Settings that name no camera would start the virtual tray whenever the ribbon is loose.
name_the_camera() {
    runuser -u dicetray -- env --chdir=$DATA $PROGRAM/current/bin/python - <<'PYTHON'
from dataclasses import replace
from pathlib import Path

from dicetray_core.settings import load_settings, save_settings

faults = []
settings = load_settings(Path(), faults.append)
if not faults and settings.camera.source is None:
    save_settings(Path(), replace(settings, camera=replace(settings.camera, source="pi")))
for fault in faults:
    print(fault)
PYTHON
}

# Replace our block of config.txt with the lines given, or with nothing.
write_boot_config() {
    [[ -f $BOOT_CONFIG ]] || return 0
    {
        awk '/^# dicetray begins/ { ours = 1 } !ours; /^# dicetray ends/ { ours = 0 }' $BOOT_CONFIG
        if (($#)); then printf '%s\n' "# dicetray begins" "[all]" "$@" "# dicetray ends"; fi
    } >$BOOT_CONFIG.dicetray
    sync $BOOT_CONFIG.dicetray
    mv $BOOT_CONFIG.dicetray $BOOT_CONFIG
}

start_service() {
    step "Setting up the service"
    write_boot_config dtparam=spi=on dtoverlay=gpio-shutdown
    install -D -m 644 "$HERE/dicetray.service" $UNIT
    # The Pi's hardware watchdog cannot count past 15 seconds.
    printf '[Manager]\nRuntimeWatchdogSec=15\n' | install -D -m 644 /dev/stdin $WATCHDOG
    systemctl --quiet enable dicetray
    if systemd_runs; then
        systemctl daemon-reload
        systemctl start --no-block dicetray
    fi
    [[ -e /dev/spidev0.0 ]] || echo "Reboot now, to switch on SPI and the shutdown button: sudo reboot"
    echo "Installed. Next: dicetray doctor, then dicetray calibrate."
}

uninstall() {
    if [[ -f $UNIT ]]; then
        if systemd_runs; then systemctl stop dicetray; fi
        systemctl --quiet disable dicetray
    fi
    rm -rf $PROGRAM $COMMAND $UNIT $WATCHDOG
    write_boot_config
    if systemd_runs; then systemctl daemon-reload; fi
    echo "Removed. Saved games stay in $DATA, with the user dicetray who owns them."
}

case "$*" in
-h | --help) usage && exit ;;
"" | --uninstall) ((EUID == 0)) || fail "run this with sudo" ;;
*) fail "unknown option $*; try --help" ;;
esac

if (($#)); then
    uninstall
else
    check_system
    install_packages
    create_user
    build_program
    switch_program
    name_the_camera
    start_service
fi
