"""Describe an image to Raspberry Pi Imager, which offers its settings only for an image in a manifest."""

import hashlib
import json
import sys
from datetime import date
from pathlib import Path

PIS = {"pi5-64bit": "Raspberry Pi 5", "pi4-64bit": "Raspberry Pi 4"}


def manifest_of(image: Path, init_format: str) -> dict[str, object]:
    with image.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    entry = {
        "name": image.stem,
        "description": "Raspberry Pi OS Lite with dicetray, a dice tray that keeps score",
        "icon": "",
        "url": image.resolve().as_uri(),
        "extract_size": image.stat().st_size,
        "extract_sha256": digest,
        "image_download_size": image.stat().st_size,
        "release_date": date.today().isoformat(),
        "init_format": init_format,
        "devices": list(PIS),
    }
    devices = [
        {"name": name, "description": "", "icon": "", "tags": [tag], "matching_type": "exclusive"}
        for tag, name in PIS.items()
    ]
    return {"imager": {"devices": devices}, "os_list": [entry]}


if __name__ == "__main__":
    image = Path(sys.argv[1])
    manifest = image.with_suffix(".rpi-imager-manifest")
    manifest.write_text(json.dumps(manifest_of(image, sys.argv[2]), indent=2) + "\n", encoding="utf-8")
    print(f"Made {image}. Open {manifest} with Raspberry Pi Imager 2.0 or later.")
