# shellcheck shell=bash
# Shared by the checks that need root, mmdebstrap and some gigabytes outside the checkout.
# shellcheck source=hardware/image/chroot.sh
source "$(dirname "${BASH_SOURCE[0]}")/../image/chroot.sh"

CHROOTS=${CHROOTS:-/var/tmp/dicetray-chroots}
mkdir -p "$CHROOTS"

# fresh_debian SUITE DIR: a new minimal Debian, copied from one that is bootstrapped only once.
fresh_debian() {
    local base=$CHROOTS/base-$1
    if [[ ! -f $base/.ready ]]; then
        rm -rf --one-file-system "$base"
        mmdebstrap --quiet --variant=minbase --include=ca-certificates,systemd "$1" "$base"
        touch "$base/.ready"
    fi
    rm -rf --one-file-system "$2"
    cp -a "$base" "$2"
    touch "$2/etc/hosts"
}

# copy_checkout DIR: all that git does not ignore.
copy_checkout() {
    rm -rf "$1"
    mkdir -p "$1"
    git -C "$REPO" ls-files -z --cached --others --exclude-standard |
        tar -C "$REPO" --null --ignore-failed-read -T - -c | tar -C "$1" -x
}
