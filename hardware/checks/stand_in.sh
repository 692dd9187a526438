#!/usr/bin/env bash
# stand_in.sh IMAGE: Debian for arm64, laid out like Raspberry Pi OS Lite and set up as that is on its first start.
# shellcheck source=hardware/checks/common.sh
source "$(dirname "$0")/common.sh"
made=$1 tree=$CHROOTS/pi-like

PACKAGES=(
    systemd-sysv systemd-timesyncd udev dbus kmod ca-certificates e2fsprogs dosfstools tzdata sudo
    iproute2 iw wireless-regdb network-manager wpasupplicant dnsmasq-base avahi-daemon polkitd openssh-server curl
    cloud-init cloud-guest-utils netplan.io linux-image-arm64 initramfs-tools zstd python3-spidev
)
BUILD_TOOLS=(gcc swig python3-dev python3-pip python3-setuptools)
# The emulated Pi needs these to find its card.
MODULES=(bcm2835 mmc_block virtio_blk ext4)

bootstrap() {
    rm -rf --one-file-system "$tree"
    # shellcheck disable=SC2016
    mmdebstrap --quiet --skip=check/qemu --architectures=arm64 --variant=apt --include="${PACKAGES[*]}" \
        --setup-hook='mkdir -p $1/etc/initramfs-tools/conf.d; echo MODULES=list >$1/etc/initramfs-tools/conf.d/list' \
        trixie "$tree"
}

# Debian has no lgpio, so it is built from its makers' source.
add_lgpio() {
    inside "$tree" apt-get update -qq
    inside "$tree" apt-get install -qq --no-install-recommends "${BUILD_TOOLS[@]}" >/dev/null
    inside "$tree" env PYPI=1 CFLAGS="-O0 -std=gnu17" pip install -qq --no-build-isolation --no-cache-dir \
        --target /usr/lib/python3/dist-packages lgpio==0.2.2.0
    inside "$tree" apt-get purge -qq --autoremove "${BUILD_TOOLS[@]}" >/dev/null
    inside "$tree" apt-get clean
}

configure() {
    printf '%s\n' "${MODULES[@]}" >"$tree/etc/initramfs-tools/modules"
    # The check starts the machine some eighty times, so what is slow to emulate and of no use here goes.
    rm -f "$tree"/usr/share/initramfs-tools/{hooks,scripts/*}/{udev,resume,keymap} \
        "$tree"/usr/lib/systemd/system-generators/systemd-{gpt,hibernate,rc,run,ssh,system,sysv,tpm2}-*
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n[ "$1" = prereqs ] && exit\n. /usr/share/initramfs-tools/hook-functions\ncopy_exec /sbin/blkid\n' |
        install /dev/stdin "$tree/etc/initramfs-tools/hooks/blkid"
    printf '%s\n' "PARTUUID=d1ce7a11-01 /boot/firmware vfat defaults 0 2" \
        "PARTUUID=d1ce7a11-02 / ext4 defaults,noatime 0 1" >"$tree/etc/fstab"
    echo raspberrypi >"$tree/etc/hostname"
    printf '127.0.0.1 localhost\n127.0.1.1 raspberrypi\n' >"$tree/etc/hosts"
    echo 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"' >"$tree/etc/udev/rules.d/99-gpio.rules"
    echo "options rfkill default_state=0" >"$tree/etc/modprobe.d/rfkill_default.conf"
    printf '[main]\nWirelessEnabled=false\n' >"$tree/var/lib/NetworkManager/NetworkManager.state"
    cat >"$tree/etc/cloud/cloud.cfg.d/99_raspberry-pi.cfg" <<'YAML'
datasource_list: [NoCloud, None]
datasource: {NoCloud: {seedfrom: "file:///boot/firmware/"}}
system_info: {network: {renderers: [netplan]}}
ssh_genkeytypes: [ed25519]
apt: {preserve_sources_list: true}
YAML
    inside "$tree" sh -ec 'groupadd --system --force gpio; systemctl --quiet disable ssh; update-initramfs -u'
    rm -f "$tree"/etc/ssh/ssh_host_* "$tree/var/lib/dbus/machine-id"
    truncate --size=0 "$tree/etc/machine-id" "$tree/etc/resolv.conf"
    mkdir -p "$tree/boot/firmware"
}

write_image() {
    local boot
    boot=$(mktemp -d)
    cp "$tree"/boot/vmlinuz-* "$boot/kernel8.img"
    cp "$tree"/boot/initrd.img-* "$boot/initramfs8"
    cp "$tree"/usr/lib/linux-image-*/broadcom/bcm2837-rpi-3-b.dtb "$boot"
    echo "root=PARTUUID=d1ce7a11-02 rootfstype=ext4 fsck.repair=yes rootwait" >"$boot/cmdline.txt"
    printf '[cm4]\notg_mode=1\n' >"$boot/config.txt"
    echo "#cloud-config" >"$boot/user-data"
    printf 'dsmode: local\ninstance-id: stand-in\n' >"$boot/meta-data"

    rm -f "$made.part"
    truncate --size=2500M "$made.part"
    printf 'label-id: 0xd1ce7a11\n8MiB,512MiB,c\n520MiB,,83\n' | sfdisk --quiet "$made.part"
    mformat -i "$(boot_partition "$made.part")" -F -T $((512 * 2048)) -v bootfs
    mcopy -i "$(boot_partition "$made.part")" "$boot"/* ::
    mkfs.ext4 -q -L rootfs -d "$tree" -E "offset=$(start_of "$made.part" 2)" "$made.part" $((2500 - 520))M
    mv "$made.part" "$made"
    rm -r "$boot"
}

if [[ ! -f $tree.ready ]]; then
    bootstrap
    add_lgpio
    touch "$tree.ready"
fi
configure
write_image
