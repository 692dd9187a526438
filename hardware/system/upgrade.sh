#!/usr/bin/env bash
# Install the newest release on the card's boot partition, of those that are new there. The tray plays meanwhile.
# Nothing is written to that partition, since a power cut there could keep the Pi from starting.
HERE=$(cd -P "$(dirname "$0")" && pwd)
# shellcheck source=hardware/system/common.sh
source "$HERE/common.sh"

LOG=$PROGRAM/upgrade.log

was_tried() { grep -qsxF -e "installed $1" -e "failed $1" -e "skipped $1" $UPGRADES; }

take_lock
bash "$HERE/trial.sh" &>>$LOG || true

cd /boot/firmware
release=
while read -r name; do
    found=$(cksum "$name")
    if ! was_tried "$found"; then
        record skipped "$release"
        file=$name release=$found
    fi
done < <(find . -maxdepth 1 -type f -iname 'dicetray*.tar' -printf '%f\n' | sort --version-sort)
[[ $release ]] || exit 0

echo "installing $release" >"$RUNTIME_DIRECTORY/status"
unpacked=$(mktemp -d)
{
    step "Unpacking $file"
    tar --extract --no-same-owner --file="$file" --directory="$unpacked" &&
        DICETRAY_RELEASE=$release bash "$unpacked/hardware/install.sh"
} &>$LOG || was_tried "$release" || record failed "$release"
