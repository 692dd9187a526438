# shellcheck shell=bash
# Running commands in another system's files, and reaching the two partitions of a card image. It needs root.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# qemu's own choice of processor signs every pointer, which makes Trixie several times slower. This is a Pi 4's.
export REPO QEMU_CPU=cortex-a72

# inside DIR COMMAND...: the mounts are private to the command, and go with it.
# It borrows this machine's name servers, proxy and certificates, and leaves none of them behind.
inside() {
    # shellcheck disable=SC2016
    unshare --mount sh -ec '
        mount -t proc proc "$0/proc"
        mount -t sysfs -o ro sysfs "$0/sys"
        mount --rbind /dev "$0/dev"
        mount -t tmpfs -o mode=755 tmpfs "$0/run"
        cp /etc/ssl/certs/ca-certificates.crt "$0/run/certificates.crt"
        for file in /etc/hosts /etc/resolv.conf; do mount --bind $file "$0$file"; done
        exec chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin \
            ${http_proxy:+http_proxy=$http_proxy} ${https_proxy:+https_proxy=$https_proxy} \
            QEMU_CPU=$QEMU_CPU DEBIAN_FRONTEND=noninteractive PIP_CERT=/run/certificates.crt "$@"' "$@"
}

# start_of IMAGE N: where partition N begins, in bytes.
start_of() { echo $((512 * $(partx --noheadings --output START --nr "$2" "$1"))); }

# boot_partition IMAGE: its name for mtools, which needs no FAT driver in the kernel.
boot_partition() { echo "$1@@$(start_of "$1" 1)"; }

# in_card IMAGE COMMAND...: run a command, giving it the folder of the card's files. The boot partition's are a copy.
in_card() (
    image=$1 card=$(mktemp -d)
    trap 'umount "$card"; rmdir "$card"' EXIT
    mount -o "loop,offset=$(start_of "$image" 2)" "$image" "$card"
    mcopy -s -i "$(boot_partition "$image")" '::*' "$card/boot/firmware"
    "${@:2}" "$card"
    mcopy -s -D o -i "$(boot_partition "$image")" "$card"/boot/firmware/* ::
    rm -r "$card"/boot/firmware/*
    fstrim "$card"
)
