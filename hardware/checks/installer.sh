#!/usr/bin/env bash
# In a Debian chroot of each suite named: install from the checkout, install again, fail an upgrade, uninstall;
# then install the first release, play, and upgrade from it.
# shellcheck disable=SC2016  # The quoted commands are for the chroot's shell to expand.
# shellcheck source=hardware/checks/common.sh
source "$(dirname "$0")/common.sh"
root=$CHROOTS/installer
RELEASE=a717410

expect() {
    echo "check: $1"
    inside "$root" bash -ec "$2"
}

for suite in "$@"; do
    fresh_debian "$suite" "$root"
    copy_checkout "$root/src"
    mkdir -p "$root/boot/firmware"
    printf '[cm4]\notg_mode=1\n' | tee "$root/boot/firmware/config.txt" >"$root/config-before.txt"

    expect "$suite installs" '/src/hardware/install.sh >/install.log; cp /boot/firmware/config.txt /config-once.txt'
    expect "systemd accepts the unit" 'systemd-analyze verify --recursive-errors=no dicetray.service
        systemd-analyze verify --recursive-errors=no dicetray-upgrade.service; systemctl is-enabled dicetray'
    expect "numpy is the system's" '/opt/dicetray/current/bin/python -c "import numpy; print(numpy.__file__)" |
        grep ^/usr/lib/'
    expect "calibrate runs as the service's user" 'cd /root
        dicetray calibrate --camera virtual --picture tray.jpg || [[ $? == 1 ]]; [[ -s /tmp/tray.jpg ]]
        [[ $(stat -c %U /var/lib/dicetray/calibration.json) == dicetray ]]
        echo "# mine" >>/var/lib/dicetray/settings.toml; cp -a /var/lib/dicetray /data-before'
    expect "a second run changes neither data nor boot settings" '/src/hardware/install.sh >>/install.log
        diff -r /data-before /var/lib/dicetray; cmp /config-once.txt /boot/firmware/config.txt
        grep -x dtparam=spi=on /boot/firmware/config.txt; [[ $(ls /opt/dicetray | wc -l) == 2 ]]'
    expect "a failed upgrade leaves the old version" 'echo broken >/src/pyproject.toml
        if /src/hardware/install.sh &>>/install.log; then exit 1; fi
        dicetray --version; [[ $(ls /opt/dicetray | wc -l) == 2 ]]'
    expect "uninstalling keeps the games" '/src/hardware/install.sh --uninstall; /src/hardware/install.sh --uninstall
        diff -r /data-before /var/lib/dicetray; cmp /config-before.txt /boot/firmware/config.txt
        [[ -z $(find /opt /usr/local/bin /etc/systemd /etc/polkit-1 -name "*dicetray*") ]]'

    copy_checkout "$root/src"
    mkdir "$root/release"
    git -C "$REPO" archive $RELEASE | tar -C "$root/release" -x
    expect "the release installs and stores a game" 'rm -r /var/lib/dicetray; /release/hardware/install.sh >>/install.log
        sed -i "s/^brightness = 3 /brightness = 9 /" /var/lib/dicetray/settings.toml
        runuser -u dicetray -- dicetray demo --data /var/lib/dicetray >/dev/null; dicetray history csv >/results.csv
        dicetray calibrate --camera virtual >>/install.log || [[ $? == 1 ]]; cp -a /var/lib/dicetray /data-released'
    expect "an upgrade keeps it, the settings and calibration" 'bash /src/hardware/install.sh >>/install.log
        [[ $(dicetray history csv | wc -l) == $(wc -l </results.csv) && $(wc -l </results.csv) -gt 1 ]]
        cmp /data-released/calibration.json /var/lib/dicetray/calibration.json
        grep -vx "source = .pi." /var/lib/dicetray/settings.toml | cmp - /data-released/settings.toml
        grep -x "source = .pi." /var/lib/dicetray/settings.toml'
done
echo "The installer passed on: $*"
