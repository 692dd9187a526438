#!/usr/bin/env bash
# image.sh BASE RELEASE IMAGE: install a release in a copy of Raspberry Pi OS Lite, and write Imager's manifest.
# shellcheck source=hardware/image/chroot.sh
source "$(dirname "$0")/chroot.sh"
base=$1 release=$2 made=$3

fail() {
    echo "image.sh: $*" >&2
    exit 2
}

copy_with_room() {
    if [[ $base == *.xz ]]; then
        xz --decompress --stdout "$base" >"$1" || fail "$base could not be unpacked: if it is cut short, download it again"
    else
        cp --sparse=always "$base" "$1"
    fi
    [[ $(partx --noheadings --output TYPE "$1" 2>&1 | xargs) == "0xc 0x83" ]] ||
        fail "$base is no image of Raspberry Pi OS: it needs a boot partition and a root partition"
    truncate --size=+1500M "$1"
    echo ",+" | sfdisk --quiet -N 2 "$1"
    (
        device=$(losetup --find --show --offset "$(start_of "$1" 2)" "$1")
        trap 'losetup --detach "$device"' EXIT
        e2fsck -fp "$device" >/dev/null
        resize2fs "$device" >/dev/null
    )
}

install_release() {
    local root=$1
    [[ -e $root/usr/lib/aarch64-linux-gnu ]] || fail "$base is 32-bit: download the 64-bit Raspberry Pi OS Lite"
    inside "$root" true || fail "this machine cannot run Arm programs: install qemu-user-static"
    mkdir "$root/release"
    tar --extract --file="$release" --directory="$root/release"
    inside "$root" env DICETRAY_EMULATED=1 bash /release/hardware/install.sh
    # apt's daily timer would otherwise write its index again on every tray, which is 96 MB.
    inside "$root" sh -ec 'apt-get clean; apt-cache gencaches >/dev/null'
    rm -r "$root/release"

    sed -i "s/\b$(<"$root/etc/hostname")\b/dicetray/" "$root/etc/hostname" "$root/etc/hosts"
    # Raspberry Pi OS keeps Wi-Fi off until it is given a country, but the hotspot's channel is free everywhere.
    rm -f "$root/var/lib/NetworkManager/NetworkManager.state" "$root"/var/lib/systemd/rfkill/*:wlan
    # Its wizard would wait for ever to make a user, for anyone with a keyboard. Imager's settings do not need it.
    printf '[Unit]\nConditionPathExistsGlob=/boot/firmware/userconf*\n' |
        install -D -m 644 /dev/stdin "$root/etc/systemd/system/userconfig.service.d/dicetray.conf"
}

((EUID == 0)) || fail "run this with sudo"
for tool in mcopy sfdisk partx resize2fs xz; do
    command -v $tool >/dev/null || fail "$tool is missing: install mtools, fdisk, e2fsprogs and xz-utils"
done

trap 'rm -f "$made.part"' EXIT
copy_with_room "$made.part"
in_card "$made.part" install_release
mv "$made.part" "$made"
# The first Trixie took its settings from a script. Later ones have cloud-init's files on the boot partition.
if mdir -i "$(boot_partition "$made")" ::user-data &>/dev/null; then format=cloudinit-rpi; else format=systemd; fi
"$REPO/.venv/bin/python" "$REPO/hardware/image/manifest.py" "$made" $format
