#!/usr/bin/env bash
# Run the camera code on the real picamera2, over libcamera's virtual camera, in a Debian Trixie chroot.
# shellcheck source=hardware/checks/common.sh
source "$(dirname "$0")/common.sh"
root=$CHROOTS/camera

if [[ ! -f $root/.camera-ready ]]; then
    fresh_debian trixie "$root"
    inside "$root" apt-get update -qq
    inside "$root" apt-get install -qq --no-install-recommends python3-libcamera libcamera-ipa \
        python3-numpy python3-pil python3-prctl python3-venv libarchive13t64 gcc python3-dev >"$root.log"
    inside "$root" python3 -m venv --system-site-packages /venv
    inside "$root" /venv/bin/pip install --quiet --no-deps \
        picamera2 piexif simplejpeg videodev2 av libarchive-c tqdm OpenEXR PiDNG
    touch "$root/.camera-ready"
fi
copy_checkout "$root/src"
inside "$root" /venv/bin/pip install --quiet --no-warn-conflicts jsonschema /src
inside "$root" env PYTHONPATH=/src timeout 300 /venv/bin/python /src/hardware/checks/camera.py
