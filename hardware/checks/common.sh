# shellcheck shell=bash
# Shared by the checks that need root, debootstrap and some gigabytes outside the checkout.
set -euo pipefail

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CHROOTS=${CHROOTS:-/var/tmp/dicetray-chroots}
mkdir -p "$CHROOTS"

# fresh_debian SUITE DIR: a new minimal Debian, copied from one that is bootstrapped only once.
fresh_debian() {
    local base=$CHROOTS/base-$1
    if [[ ! -f $base/.ready ]]; then
        debootstrap --variant=minbase --include=ca-certificates,systemd "$1" "$base" >"$base.log"
        touch "$base/.ready"
    fi
    rm -rf --one-file-system "$2"
    cp -a "$base" "$2"
    cp /etc/hosts /etc/resolv.conf "$2/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$2/etc/host-certificates.crt"
}

# inside DIR COMMAND...: the mounts are private to the command, and go with it.
inside() {
    # shellcheck disable=SC2016
    unshare --mount sh -ec '
        mount -t proc proc "$0/proc"
        mount -t sysfs -o ro sysfs "$0/sys"
        exec chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin \
            DEBIAN_FRONTEND=noninteractive PIP_CERT=/etc/host-certificates.crt "$@"' "$@"
}

# copy_checkout DIR: all that git does not ignore.
copy_checkout() {
    rm -rf "$1"
    mkdir -p "$1"
    git -C "$REPO" ls-files -z --cached --others --exclude-standard |
        tar -C "$REPO" --null --ignore-failed-read -T - -c | tar -C "$1" -x
}
