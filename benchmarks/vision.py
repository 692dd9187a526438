"""Reading against the usual blob recipe, the multiply-adds, and the cost of watching a still tray.

Decoding is left out. The photos have three to six dice; one full of tiles or coins takes ten times as long.
"""

import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import onnx

from dicetray_models import CLASSIFIER, CLOSE_UP_PIXELS, FINDER, HANDS
from dicetray_training.labels import read_labels
from dicetray_training.samples.augment import sensor
from dicetray_training.scenes import compose
from dicetray_vision import Picture, Reader, Watcher, load_picture

MOST_RATIO = 0.5
"""The share of the blob recipe's time that a reading may take."""
MOST_STILL_SHARE = 0.02
"""The share of a core that watching a still tray may take."""


def cpu_ms(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def blob_recipe(picture: Picture) -> object:
    return cv2.SimpleBlobDetector.create().detect(
        cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 7)
    )


def against_blobs(photos: Path) -> bool:
    """Returns whether a reading is quick enough, by the median and by the mean."""
    ratios: list[float] = []
    labels = [each for each in read_labels(photos) if each.split != "train" and each.view == "top"]
    pictures = [load_picture(each.path) for each in labels if 3 <= len(each.faces) <= 6]
    pairs = [
        [cpu_ms(partial(read, picture)) for read in (Reader().read, blob_recipe)] for picture in pictures
    ]
    for name, middle in (("median", statistics.median), ("mean", statistics.mean)):
        ours, blobs = (middle(times) for times in zip(*pairs, strict=True))
        print(f"{len(pairs)} photos, {name}: {ours:.1f} ms, blobs {blobs:.1f} ms: {ours / blobs:.2f}")
        ratios.append(ours / blobs)
    return max(ratios) <= MOST_RATIO


def multiply_adds(model: Path, height: int, width: int) -> int:
    graph = onnx.load(model)
    for side, size in zip(graph.graph.input[0].type.tensor_type.shape.dim, (1, height, width), strict=False):
        side.dim_value = size
    graph = onnx.shape_inference.infer_shapes(graph, data_prop=True).graph
    shapes = {
        each.name: [side.dim_value for side in each.type.tensor_type.shape.dim]
        for each in [*graph.value_info, *graph.output]
    }
    layers = [node for node in graph.node if node.op_type in ("Conv", "Gemm")]
    shapes |= {each.name: list(each.dims) for each in graph.initializer}
    return sum(math.prod([*shapes[node.input[1]], *shapes[node.output[0]][2:]]) for node in layers)


def still_tray() -> bool:
    rng = np.random.default_rng(0)
    picture = compose.tray_throw(rng, compose.Stock(), "pips", compose.empty_tray(rng)).render()[0]
    frames = [sensor(rng, picture, blur=0.5, noise=4) for _ in range(30)]
    watcher = Watcher(Reader())

    def watch(numbers: range) -> None:
        for number in numbers:
            watcher.see(frames[number % len(frames)], number / 30)

    watch(range(30))
    share = cpu_ms(partial(watch, range(30, 630)), 1) / 20_000
    print(f"watching a still 1152×648 tray: {share:.1%} of a core (limit {MOST_STILL_SHARE:.0%})")
    return share <= MOST_STILL_SHARE


if __name__ == "__main__":
    os.environ["DICETRAY_THREADS"] = "1"
    cv2.setNumThreads(1)
    photos = Path(sys.argv[1] if sys.argv[1:] else "../shared") / "photos"
    is_quick = not photos.is_dir() or against_blobs(photos)
    if not photos.is_dir():
        print(f"no comparison with blobs: {photos} is absent")
    finder, close_up = (
        multiply_adds(FINDER, 256, 320),
        multiply_adds(CLASSIFIER, CLOSE_UP_PIXELS, CLOSE_UP_PIXELS),
    )
    print(f"multiply-adds: {finder / 1e6:.0f} M to find, {close_up / 1e6:.0f} M a look")
    print(f"multiply-adds: {multiply_adds(HANDS, 96, 128) / 1e6:.0f} M to find hands")
    sys.exit(not (still_tray() and is_quick))
