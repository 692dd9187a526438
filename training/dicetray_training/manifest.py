"""A record of what went into a set of weights, so that they can be made again."""

import json

from dicetray_training.caching import fingerprint
from dicetray_training.rounds import ROUNDS, Run
from dicetray_training.sources import FOLDERS, training_labels


def write_manifest(run: Run) -> None:
    """Each digest is the `fingerprint` of the files, in the labels' order."""
    outside, models = run.outside, run.folder(ROUNDS)
    photos: dict[str, dict[str, object]] = {}
    for use, held_out in (("networks", False), ("judge", True)):
        labels = training_labels(outside, held_out)
        for source in sorted({each.source for each in labels}):
            files = [each.path for each in labels if each.source == source]
            photos[f"{source}, for the {use}"] = {"pictures": len(files), "digest": fingerprint(*files)}
    others = [*(f"{folder}/labels.jsonl" for folder in FOLDERS), "bones/talus.ply", "bones/landmarks.csv"]
    manifest = {
        "machine": json.loads(run.machine.read_bytes()),
        "portions": run.portions,
        "photos": photos,
        "files": {name: fingerprint(outside / name) for name in others},
        "weights": {path.name: fingerprint(path) for path in sorted(models.glob("*.onnx*"))},
        "rounds": run.log(),
    }
    (models / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
