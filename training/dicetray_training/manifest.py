"""A record of what went into a set of weights, so that they can be made again."""

import json
import platform
from importlib.metadata import version

from dicetray_training.caching import fingerprint
from dicetray_training.rounds import ROUNDS, Run
from dicetray_training.sources import FOLDERS, training_labels

LIBRARIES = (
    "numba",
    "transformers",
    "numpy",
    "onnx",
    "onnxruntime",
    "opencv-python-headless",
    "pillow",
    "scipy",
    "torch",
    "trimesh",
)


def write_manifest(run: Run, last: int) -> None:
    """Each digest is the `fingerprint` of the files, in the labels' order."""
    outside, models = run.outside, run.file(last, "")
    photos: dict[str, dict[str, object]] = {}
    for use, held_out in (("networks", False), ("judge", True)):
        labels = training_labels(outside, held_out)
        for source in sorted({each.source for each in labels}):
            files = [each.path for each in labels if each.source == source]
            photos[f"{source}, for the {use}"] = {"pictures": len(files), "digest": fingerprint(*files)}
    others = [*(f"{folder}/labels.jsonl" for folder in FOLDERS), "bones/talus.ply", "bones/landmarks.csv"]
    manifest = {
        "rounds": f"{last} of {ROUNDS}",
        "core hours": round(run.seconds(last) / 3600, 1),
        "versions": {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}},
        "photos": photos,
        "files": {name: fingerprint(outside / name) for name in others},
        "weights": {path.name: fingerprint(path) for path in sorted(models.glob("*.onnx"))},
    }
    (models / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
