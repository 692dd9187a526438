#!/usr/bin/env bash
# Make an image from the stand-in for Raspberry Pi OS, and boot it. Any arguments are for pytest.
# shellcheck source=hardware/checks/common.sh
source "$(dirname "$0")/common.sh"
export WORK=$CHROOTS/boot
OLD_RELEASE=2a0322d
mkdir -p "$WORK"
cd "$REPO"

install_old_release() {
    mkdir "$1/src"
    git archive $OLD_RELEASE | tar -C "$1/src" -x
    # Its trial game would crash under qemu, as hardware/install.sh explains.
    sed -i 's/ demo >/ --version >/' "$1/src/hardware/install.sh"
    inside "$1" bash /src/hardware/install.sh
    rm -r "$1/src"
}

[[ -f $WORK/stand-in.img ]] || hardware/checks/stand_in.sh "$WORK/stand-in.img"
if [[ ! -f $WORK/$OLD_RELEASE.img ]]; then
    cp --sparse=always "$WORK/stand-in.img" "$WORK/old.part"
    in_card "$WORK/old.part" install_old_release
    mv "$WORK/old.part" "$WORK/$OLD_RELEASE.img"
fi
mv "$(hardware/image/release.sh "$WORK")" "$WORK/release.tar"
hardware/image/image.sh "$WORK/stand-in.img" "$WORK/release.tar" "$WORK/dicetray.img"
.venv/bin/pytest --verbose -rP --numprocesses=auto --maxprocesses=4 --dist=worksteal --basetemp="$WORK/c" hardware/checks/boot "$@"
