#!/usr/bin/env bash
# Read samples with the built wheel on Arm wheels, under qemu as a Pi 4's Cortex-A72, and compare with here.
# shellcheck source=hardware/checks/common.sh
source "$(dirname "$0")/common.sh"
root=$CHROOTS/arm64 work=$CHROOTS/arm64-work python=$REPO/.venv/bin/python

if [[ ! -f $root/.ready ]]; then
    rm -rf --one-file-system "$root"
    debootstrap --foreign --arch=arm64 --variant=minbase --include=python3,libstdc++6 bookworm "$root" >"$root.log"
    for package in "$root"/var/cache/apt/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$root"
    done
    # onnxruntime crashes on the host's cpuinfo, to which this is a link.
    if [[ -L $root/proc ]]; then unlink "$root/proc"; fi
    mkdir -p "$root/proc"
    for core in 0 1; do
        printf '%s\t: %s\n' processor $core Features "fp asimd evtstrm crc32 cpuid" "CPU implementer" 0x41 \
            "CPU architecture" 8 "CPU variant" 0x0 "CPU part" 0xd08 "CPU revision" 3
        echo
    done >"$root/proc/cpuinfo"
    touch "$root/.ready"
fi

rm -rf "$work"
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$work" "$REPO"
# The numpy of Raspberry Pi OS Bookworm, to which the installer holds pip.
"$python" -m pip install --quiet --no-compile --target "$work/site" --only-binary=:all: --python-version 3.11 \
    --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 \
    --no-warn-conflicts numpy==1.24.2 "$work"/dicetray-*.whl
cd "$work"
"$python" "$REPO/hardware/checks/arm.py" env PYTHONPATH="$work/site" \
    qemu-aarch64-static -cpu cortex-a72 -L "$root" "$root/usr/bin/python3.11"
