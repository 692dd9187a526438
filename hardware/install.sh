#!/usr/bin/env bash
# Install or upgrade dicetray as a service on 64-bit Raspberry Pi OS, or remove it. Saved games always stay.
HERE=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=hardware/system/common.sh
source "$HERE/system/common.sh"
WHEELS=$HERE/../wheels
BOOT_CONFIG=/boot/firmware/config.txt
DEVICE_GROUPS=(video render gpio spi)
# Each of these is a link into the current version, so that switching versions is one step.
declare -A SYSTEM_FILES=(
    [dicetray.sh]=/usr/local/bin/dicetray
    [dicetray.service]=/etc/systemd/system/dicetray.service
    [dicetray-upgrade.service]=/etc/systemd/system/dicetray-upgrade.service
    [watchdog.conf]=/etc/systemd/system.conf.d/dicetray-watchdog.conf
    [dicetray.rules]=/etc/polkit-1/rules.d/50-dicetray.rules
)
AT_BOOT=/etc/systemd/system/multi-user.target.wants
PACKAGES=(python3-venv python3-numpy polkitd iw dnsmasq-base)
# Never from pip: these are built against the system's libcamera and numpy, and pip's lgpio is empty.
PI_PACKAGES=(python3-picamera2 python3-lgpio python3-gpiozero python3-spidev)

usage() {
    echo "Usage: sudo bash $0              install, or upgrade to this checkout or release"
    echo "       sudo bash $0 --uninstall  remove everything but $DATA"
}

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

# python_step VERSION STEP
python_step() { as_service "$1/bin/python" -I -m dicetray_firmware.installing "$2"; }

check_system() {
    [[ $(getconf LONG_BIT) == 64 ]] || fail "this system is 32-bit: flash 64-bit Raspberry Pi OS"
    suite=$(sed -n 's/^VERSION_CODENAME="\?\([a-z]*\).*/\1/p' /etc/os-release)
    [[ -f $HERE/locked/$suite.txt ]] || fail "this is not for $suite: flash Raspberry Pi OS Trixie"
    [[ -f $HERE/../pyproject.toml || -d $WHEELS ]] || fail "run this from a whole checkout or release of dicetray"
}

# A tray that has them all needs no network.
install_packages() {
    local packages=("${PACKAGES[@]}")
    if [[ -f /etc/rpi-issue ]] || apt-cache show python3-picamera2 &>/dev/null; then
        packages+=("${PI_PACKAGES[@]}")
    else
        echo "This is no Raspberry Pi OS: leaving out the camera module, pins and LEDs."
    fi
    if [[ $(dpkg-query --status "${packages[@]}" 2>&1 | grep -c "ok installed$") != "${#packages[@]}" ]]; then
        step "Installing system packages"
        if systemd_runs; then nm-online --quiet --timeout=120 || true; fi
        dpkg --configure --pending # A power cut may have interrupted it.
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
    fi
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

pip_install() {
    local source=("$HERE/..")
    if [[ -d $WHEELS ]]; then source=(--no-index --find-links "$WHEELS" "$WHEELS"/dicetray-*.whl); fi
    "$fresh/bin/python" -m pip install --quiet --no-cache-dir --only-binary=:all: "$@" "${source[@]}"
}

# Libraries that have not changed are shared with the old version, which saves minutes and spares the card.
install_libraries_and_program() {
    # Any other numpy than the system's breaks picamera2.
    /usr/bin/python3 -I -c 'import numpy; print("numpy==" + numpy.__version__)' |
        cat - "$HERE/locked/$suite.txt" >"$fresh/constraints.txt"
    if cmp -s "$fresh/constraints.txt" $PROGRAM/current/constraints.txt; then
        /usr/bin/python3 -m venv --system-site-packages --without-pip "$fresh"
        cp --archive --link $PROGRAM/current/lib "$fresh"
        pip_install --force-reinstall --no-deps
    else
        /usr/bin/python3 -m venv --system-site-packages "$fresh"
        pip_install --constraint "$fresh/constraints.txt"
    fi
}

# The new version is built and tried beside the old one, which plays on meanwhile.
build_program() {
    step "Installing dicetray, which takes some minutes"
    mkdir -p $PROGRAM
    fresh=$(mktemp -d $PROGRAM/venv-XXXXXX)
    trap 'rm -rf "$fresh"' EXIT
    chmod 755 "$fresh"
    install_libraries_and_program
    install -D -m 755 -t "$fresh/system" "$HERE"/system/*.sh
    install -m 644 -t "$fresh/system" "$HERE"/system/*.{service,conf,rules}
    echo "${DICETRAY_RELEASE-}" >"$fresh/release"
    # onnxruntime crashes under qemu on a PC, where it reads the wrong processor's description.
    [[ ! ${DICETRAY_EMULATED-} ]] || return 0
    step "Reading trial dice"
    python_step "$fresh" read-trial-dice || fail "the new version does not read here, so nothing was replaced"
    if as_service /usr/bin/python3 -I -c 'import picamera2' 2>/dev/null; then
        as_service "$fresh/bin/python" -I -c 'import picamera2' ||
            fail "the new version's libraries break the camera's, so nothing was replaced"
    fi
}

# Earlier installers wrote the system files in place. They go into the old version, which may have to return.
link_system_files() {
    for name in "${!SYSTEM_FILES[@]}"; do
        local path=${SYSTEM_FILES[$name]}
        if [[ -f $path && ! -L $path && -e $PROGRAM/current ]]; then
            mkdir -p $PROGRAM/current/system
            cp -p "$path" "$PROGRAM/current/system/$name"
            sync
        fi
        link "$PROGRAM/current/system/$name" "$path"
        if [[ $name == *.service ]]; then link "$path" "$AT_BOOT/$name"; fi
    done
}

# The data is copied because the new version may change its format, and then fail.
keep_the_way_back() {
    local folder
    folder=$(mktemp -d $PROGRAM/venv-XXXXXX)
    chmod 755 "$folder"
    ln -s "$(readlink $PROGRAM/current)" "$folder/program"
    (umask 077 && as_service tar --create . >"$folder/data.tar")
    sync
    mv -T "$folder" $BEFORE
}

# However the installation ends, a version that became current is tried, and the tray runs.
finish() {
    bash "$HERE/system/trial.sh" || true
    if systemd_runs; then systemctl start --no-block dicetray; fi
}

switch_program() {
    step "Setting up the service"
    link_system_files
    trap finish EXIT
    if systemd_runs && [[ -e $PROGRAM/current ]]; then
        systemctl daemon-reload
        systemctl stop dicetray
        keep_the_way_back
    fi
    make_current "$fresh"
}

# Replace our block of config.txt with the lines given, or with nothing.
write_boot_config() {
    [[ -f $BOOT_CONFIG ]] || return 0
    local block=
    if (($#)); then block=$(printf '%s\n' "# dicetray begins" "[all]" "$@" "# dicetray ends"); fi
    [[ $block != "$(tr -d '\r' <$BOOT_CONFIG | sed -n '/^# dicetray begins/,/^# dicetray ends/p')" ]] || return 0
    {
        awk '/^# dicetray begins/ { ours = 1 } !ours; /^# dicetray ends/ { ours = 0 }' $BOOT_CONFIG
        if (($#)); then echo "$block"; fi
    } >$BOOT_CONFIG.dicetray
    sync
    mv $BOOT_CONFIG.dicetray $BOOT_CONFIG
    sync
}

start_service() {
    write_boot_config dtparam=spi=on dtoverlay=gpio-shutdown
    bash "$HERE/system/trial.sh"
    [[ -e /dev/spidev0.0 ]] || echo "Reboot now, to switch on SPI and the shutdown button: sudo reboot"
    echo "Installed. The LEDs show where its page is."
}

uninstall() {
    if systemd_runs && [[ -e ${SYSTEM_FILES[dicetray.service]} ]]; then systemctl stop dicetray; fi
    rm -rf $PROGRAM "${SYSTEM_FILES[@]}" $AT_BOOT/dicetray*.service
    write_boot_config
    if systemd_runs; then systemctl daemon-reload; fi
    echo "Removed. Saved games stay in $DATA, with the user dicetray who owns them."
}

case "$*" in
-h | --help) usage && exit ;;
"" | --uninstall) ((EUID == 0)) || fail "run this with sudo" ;;
*) fail "unknown option $*; try --help" ;;
esac

take_lock
if (($#)); then
    uninstall
else
    check_system
    bash "$HERE/system/trial.sh" || true
    [[ ! -d $BEFORE ]] || fail "the last upgrade could not be undone; the games from before it are in $BEFORE/data.tar"
    install_packages
    create_user
    build_program
    switch_program
    python_step $PROGRAM/current name-the-camera
    start_service
fi
