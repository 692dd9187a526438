# shellcheck shell=bash disable=SC2034
# Shared by the installer, the upgrade from the card and the trial of a new version. All run as root.
set -euo pipefail
umask 022

PROGRAM=/opt/dicetray
DATA=/var/lib/dicetray
# This folder exists while a new version is on trial. It holds a link to the old one, and a copy of the data.
BEFORE=$PROGRAM/before
# A line for each release that was found on the card: "installed", "failed" or "skipped", its checksum, size and name.
UPGRADES=$PROGRAM/upgrades

step() { echo "== $*"; }
systemd_runs() { [[ -d /run/systemd/system ]]; }

# The service may have put links in its folder, so root never reads or writes there as itself.
as_service() { runuser -u dicetray -- env --chdir=$DATA "$@"; }

# Wait for any other installation to end. The scripts that this one starts share its lock.
take_lock() {
    [[ ${DICETRAY_LOCKED-} ]] && return
    exec 9>/run/dicetray-install.lock
    flock 9
    export DICETRAY_LOCKED=1
}

# link TARGET NAME: a power cut leaves the name as it was, or as the new link.
link() {
    mkdir -p "$(dirname "$2")"
    ln -sfn "$1" "$2.new"
    mv -T "$2.new" "$2"
}

# make_current VENV: the program and its system files switch together.
make_current() {
    sync
    link "$1" $PROGRAM/current
    sync
    if systemd_runs; then
        systemctl daemon-reload
        systemctl try-restart polkit
    fi
}

# record OUTCOME RELEASE
record() {
    [[ $2 ]] || return 0
    echo "$1 $2" >>$UPGRADES
    sync
}
