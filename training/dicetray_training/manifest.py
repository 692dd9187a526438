"""A record of what went into a set of weights, so that they can be made again."""

import json
import platform
from importlib.metadata import version
from pathlib import Path

from dicetray_training.caching import fingerprint
from dicetray_training.networks.released import START
from dicetray_training.sources import FOLDERS, training_labels

LIBRARIES = (
    "numba",
    "numpy",
    "onnx",
    "onnxruntime",
    "opencv-python-headless",
    "pillow",
    "scipy",
    "torch",
    "trimesh",
)


def write_manifest(outside: Path, models: Path) -> None:
    """Each digest is the `fingerprint` of the files, in the labels' order."""
    photos: dict[str, dict[str, object]] = {}
    for use, held_out in (("networks", False), ("judge", True)):
        labels = training_labels(outside, held_out)
        for source in sorted({each.source for each in labels}):
            files = [each.path for each in labels if each.source == source]
            photos[f"{source}, for the {use}"] = {"pictures": len(files), "digest": fingerprint(*files)}
    others = [*(f"{folder}/labels.jsonl" for folder in FOLDERS), "bones/talus.ply", "bones/landmarks.csv"]
    manifest = {
        "start": START,
        "versions": {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}},
        "photos": photos,
        "files": {name: fingerprint(outside / name) for name in others},
        "weights": {path.name: fingerprint(path) for path in sorted(models.glob("*.onnx"))},
    }
    (models / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
