"""Read the same pictures with this Python and with the one on the command line. `arm.sh` runs this."""

import json
import subprocess
import sys

import cv2
import numpy as np

from dicetray_firmware.devices.virtual import VirtualTray
from dicetray_firmware.devices.virtual.tray import CHANCES

DICETRAY = "import sys; from dicetray_firmware.cli import main; sys.exit(main())"


def read(python, kind):
    command = [*python, "-c", DICETRAY, "read", f"{kind}.png", "--dice", kind, "--data", "data", "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main(arm_python):
    for kind, faces in CHANCES.items():
        tray = VirtualTray(1, lambda: 0.0)
        tray.throw(kind, len(faces), faces=list(faces))
        cv2.imwrite(f"{kind}.png", tray.frame_at(9))
        here, there = read([sys.executable], kind), read(arm_python, kind)
        assert [die["face"] for die in here["dice"]] == list(faces), here
        assert [die["face"] for die in there["dice"]] == list(faces), there
        confidence, box = (
            np.abs(np.subtract(*([die[key] for die in side["dice"]] for side in (here, there)))).max()
            for key in ("confidence", "box")
        )
        assert here["sure"] == there["sure"] and confidence < 0.01 and box <= 1, (here, there)
        print(f"{kind}: {' '.join(faces)} on both; confidence within {confidence:.4f}, boxes {box} px")


if __name__ == "__main__":
    main(sys.argv[1:])
