"""Learning from a few examples: kernel ridge regression, on the classifier's features, of its errors.

The kernel fades with unlikeness, so dice unlike any example are read as if nothing had been taught.
"""

import contextlib
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN
from dicetray_vision.closeups import EXAMPLE_PIXELS, EXAMPLE_SPAN, close_up
from dicetray_vision.dice import NO_DIE, Picture
from dicetray_vision.reading.classifier import FLOOR, Classifier, Floats, Looks, normalised
from dicetray_vision.teaching.examples import DAMAGED, Example, ExampleStore, write_arrays

MOST_ROWS = 1200


@dataclass(frozen=True)
class Recipe:
    narrowness: float
    ridge: float
    turns: int


LESSON = Recipe(narrowness=4, ridge=0.03, turns=24)
CORRECTION = Recipe(narrowness=14, ridge=1.5, turns=6)
"""A correction may be a slip of the finger, so one alone moves only dice very like it, and not far."""


def _directions(features: Floats) -> Floats:
    return np.asarray(features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-6))


@dataclass(frozen=True)
class Patch:
    anchors: Floats
    weights: Floats
    narrowness: float

    def applied(self, looks: Looks) -> Looks:
        likeness = np.exp(self.narrowness * (_directions(looks.features) @ self.anchors.T - 1))
        return replace(
            looks, evidence=normalised(np.maximum(looks.evidence, FLOOR) + likeness @ self.weights)
        )

    @staticmethod
    def fit(looks: Looks, answers: np.ndarray, recipe: Recipe) -> "Patch":
        anchors = _directions(looks.features)
        wanted = np.where(np.arange(looks.evidence.shape[1]) == answers[:, None], 0, FLOOR)
        likeness = np.exp(recipe.narrowness * (anchors @ anchors.T - 1)) + recipe.ridge * np.eye(len(anchors))
        weights = np.linalg.solve(likeness, wanted - np.maximum(looks.evidence, FLOOR))
        return Patch(anchors, weights.astype(np.float32), recipe.narrowness)


@dataclass(frozen=True)
class Adapter:
    lessons: Patch | None = None
    corrections: Patch | None = None

    def applied(self, looks: Looks) -> Looks:
        for patch in (self.lessons, self.corrections):
            looks = patch.applied(looks) if patch else looks
        return looks


def views(example: Example, count: int) -> list[Picture]:
    """The example as the classifier might meet it: turned, mirrored, a little off centre and off scale."""
    rng, edge = np.random.default_rng(0), EXAMPLE_PIXELS / EXAMPLE_SPAN
    pictures = []
    for view in range(count):
        x, y = (EXAMPLE_PIXELS - 1) / 2 + rng.normal(0, 0.03 * edge, 2)
        span = edge * CLOSE_UP_SPAN * math.exp(rng.normal(0, 0.06))
        turn = 2 * math.pi * view / count
        pictures.append(close_up(example.crop, x, y, span, CLOSE_UP_PIXELS, turn, mirror=view % 2 == 1))
    return pictures


def study(examples: Sequence[Example], classifier: Classifier, recipe: Recipe) -> tuple[Looks, np.ndarray]:
    """An equal number of looks at each example, and the right answer for each look."""
    turns = max(2, min(recipe.turns, MOST_ROWS // len(examples)))
    answers = [(*classifier.faces, NO_DIE).index(example.face) for example in examples]
    return classifier.look([view for each in examples for view in views(each, turns)]), np.repeat(
        answers, turns
    )


def fit_adapter(store: ExampleStore, classifier: Classifier) -> Adapter:
    """What the store's examples teach this classifier."""
    examples = store.load()
    adapter = Adapter(
        lessons=_patch([each for each in examples if not each.corrected], Adapter(), store, classifier)
    )
    return replace(
        adapter, corrections=_patch([each for each in examples if each.corrected], adapter, store, classifier)
    )


def _patch(
    examples: Sequence[Example], earlier: Adapter, store: ExampleStore, classifier: Classifier
) -> Patch | None:
    """Cached beside the examples, because fitting takes seconds on a Pi."""
    if not examples:
        return None
    name, recipe = ("corrections", CORRECTION) if examples[0].corrected else ("lessons", LESSON)
    digest = hashlib.sha256(classifier.model.read_bytes() + repr(recipe).encode())
    digest.update(earlier.lessons.weights.tobytes() if earlier.lessons else b"")
    for example in examples:
        digest.update(example.crop.tobytes() + example.face.encode())
    key, cache = digest.hexdigest(), store.path.with_suffix(f".{name}.cache")
    with contextlib.suppress(OSError, *DAMAGED), cache.open("rb") as file:
        saved = np.load(file)
        if saved["key"] == key:
            return Patch(saved["anchors"], saved["weights"], recipe.narrowness)
    looks, answers = study(examples, classifier, recipe)
    patch = Patch.fit(earlier.applied(looks), answers, recipe)
    with contextlib.suppress(OSError):
        write_arrays(cache, key=np.array(key), anchors=patch.anchors, weights=patch.weights)
    return patch
