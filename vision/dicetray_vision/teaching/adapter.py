"""Learning from a few examples: kernel ridge regression, on the classifier's features, of its errors.

The kernel fades with unlikeness, so dice unlike any example are read as if nothing had been taught.
"""

import contextlib
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from dicetray_models import CLOSE_UP_PIXELS, CLOSE_UP_SPAN, Pose
from dicetray_vision.closeups import EXAMPLE_PIXELS, EXAMPLE_SPAN, close_up
from dicetray_vision.dice import NO_DIE, Picture
from dicetray_vision.reading.classifier import (
    FLOOR,
    NOTHING,
    UNREADABLE,
    Classifier,
    Floats,
    Looks,
    directions,
    normalised,
)
from dicetray_vision.teaching.examples import DAMAGED, Example, ExampleStore, write_arrays
from dicetray_vision.teaching.logo import Logo, PlainFaces

MOST_ROWS, EVEN = 1200, 0.5
ALIKE = 0.5
"""The kernel's value from which a die counts as one that was taught, even if it reads as before."""


@dataclass(frozen=True)
class Recipe:
    narrowness: float
    ridge: float
    contrary_ridge: float
    """For an example that clearly reads as another face."""
    turns: int
    likeness: float = EVEN
    """Its share of the traits. It tells symbols apart, whereas the features also vary with the viewpoint."""


LESSON = Recipe(narrowness=12, ridge=0.03, contrary_ridge=0.03, turns=40, likeness=0.75)
CORRECTION = Recipe(narrowness=25, ridge=1.5, contrary_ridge=6, turns=6)
"""A correction may be a slip of the finger, so one alone moves only dice very like it, and not far.
If it goes against a clear reading, it only brings a doubt."""
CLEAR_READING = 0.9


def traits(looks: Looks, likeness: float = EVEN) -> Floats:
    """As directions. Symbols are set apart from plain faces, or teaching one would change a like numeral."""
    angle = np.pi / 2 * (1 - looks.pose[:, [Pose.SYMBOL]].clip(FLOOR, 0) / FLOOR)
    features = directions(looks.features) * math.sqrt(2 * (1 - likeness))
    symbol = directions(looks.likeness) * math.sqrt(2 * likeness)
    return directions(np.hstack((features, symbol, 2 * np.cos(angle), 2 * np.sin(angle))))


@dataclass(frozen=True)
class Patch:
    anchors: Floats
    weights: Floats
    recipe: Recipe
    lacks_a_face: NDArray[np.bool_] | None = None
    """For each anchor, whether its lesson skipped a face."""

    def applied(self, looks: Looks) -> Looks:
        kernel = np.exp(self.recipe.narrowness * (traits(looks, self.recipe.likeness) @ self.anchors.T - 1))
        evidence = normalised(np.maximum(looks.evidence, FLOOR) + kernel @ self.weights)
        is_taught = (kernel.max(1) > ALIKE) | (evidence.argmax(1) != looks.evidence.argmax(1))
        if self.lacks_a_face is not None:
            partly = self.lacks_a_face[kernel.argmax(1)]
            evidence[partly] = _no_surer(evidence[partly], looks.evidence[partly])
            # The expert keeps its say on a face that such a lesson leaves as it was.
            is_taught &= ~partly | (evidence.argmax(1) == UNREADABLE % evidence.shape[1])
        return replace(looks, evidence=evidence, is_taught=looks.is_taught | is_taught)

    @staticmethod
    def fit(looks: Looks, answers: np.ndarray, recipe: Recipe) -> "Patch":
        anchors = traits(looks, recipe.likeness)
        wanted = np.where(np.arange(looks.evidence.shape[1]) == answers[:, None], 0, FLOOR)
        is_contrary = ((np.exp(looks.evidence) > CLEAR_READING) & (wanted < 0))[:, :NOTHING].any(1)
        ridges = np.where(is_contrary, recipe.contrary_ridge, recipe.ridge)
        kernel = np.exp(recipe.narrowness * (anchors @ anchors.T - 1)) + np.diag(ridges)
        weights = np.linalg.solve(kernel, wanted - np.maximum(looks.evidence, FLOOR))
        return Patch(anchors, weights.astype(np.float32), recipe)


def _no_surer(taught: Floats, untaught: Floats) -> Floats:
    """Keeps the faces' new order, but gives the likeliest no more chance than it had untaught, or 2%.

    A skipped face looks more like the rest of its set than like anything else, so no test of likeness can
    tell it from them. The chance that is taken from the faces goes to a die that cannot be read.
    """
    rows, best = np.arange(len(taught)), taught[:, :NOTHING].argmax(1)
    gain = (taught[rows, best] - np.maximum(untaught[rows, best], FLOOR / 2)).clip(0)
    chances = np.exp(taught)
    chances[:, :NOTHING] *= np.exp(-gain)[:, None]
    chances[:, UNREADABLE] += (1 - chances.sum(1)).clip(0)
    return np.asarray(np.log(chances + 1e-30))


@dataclass(frozen=True)
class Adapter:
    lessons: Patch | None = None
    logo: Logo | None = None
    corrections: Patch | None = None

    def applied(self, looks: Looks, plain: PlainFaces | None = None) -> Looks:
        """`plain` is kept up from these looks. Without it, no logo is read."""
        if plain:
            plain.note(looks)
        for patch in (self.lessons, self.corrections):
            looks = patch.applied(looks) if patch else looks
        return self.logo.applied(looks, plain) if self.logo and plain else looks


def views(crop: Picture, count: int) -> list[Picture]:
    """A die's crop as the classifier might meet it: turned, mirrored, a little off centre and off scale."""
    rng, edge = np.random.default_rng(0), EXAMPLE_PIXELS / EXAMPLE_SPAN
    pictures = []
    for view in range(count):
        x, y = (EXAMPLE_PIXELS - 1) / 2 + rng.normal(0, 0.03 * edge, 2)
        span = edge * CLOSE_UP_SPAN * math.exp(rng.normal(0, 0.06))
        turn = 2 * math.pi * view / count
        pictures.append(close_up(crop, x, y, span, CLOSE_UP_PIXELS, turn, mirror=view % 2 == 1))
    return pictures


def study(examples: Sequence[Example], classifier: Classifier, recipe: Recipe) -> tuple[Looks, np.ndarray]:
    """An equal number of looks at each example, and the right answer for each look."""
    turns = max(2, min(recipe.turns, MOST_ROWS // len(examples)))
    answers = [(*classifier.faces, NO_DIE).index(example.face) for example in examples]
    return classifier.look([view for each in examples for view in views(each.crop, turns)]), np.repeat(
        answers, turns
    )


def fit_adapter(store: ExampleStore, classifier: Classifier) -> Adapter:
    """What the store's examples teach this classifier."""
    examples = store.load()
    shown, corrected = ([each for each in examples if each.corrected is kind] for kind in (False, True))
    if lessons := _patch(shown, Adapter(), store, classifier):
        turns = len(lessons.anchors) // len(shown)
        lessons = replace(lessons, lacks_a_face=np.repeat(_lacking_a_face(shown, classifier.faces), turns))
    logo = None
    if corrected and classifier.kind == "pips":
        logo = Logo.among(*study(corrected, classifier, replace(CORRECTION, turns=12)), len(corrected))
    return Adapter(lessons, logo, _patch(corrected, Adapter(lessons), store, classifier))


def _lacking_a_face(shown: Sequence[Example], faces: Sequence[str]) -> list[bool]:
    """A lesson that skips a face is completed by later ones that skip some too, and so add to it."""
    lessons = {
        step: {each.face for each in lesson} for step, lesson in groupby(shown, lambda each: each.step)
    }
    unfinished: list[int] = []
    for step in (step for step, taught in lessons.items() if len(taught) < len(faces)):
        unfinished.append(step)
        if set(faces) <= set().union(*(lessons[each] for each in unfinished)):
            unfinished = []
    return [each.step in unfinished for each in shown]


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
            return Patch(saved["anchors"], saved["weights"], recipe)
    looks, answers = study(examples, classifier, recipe)
    patch = Patch.fit(earlier.applied(looks), answers, recipe)
    with contextlib.suppress(OSError):
        write_arrays(cache, key=np.array(key), anchors=patch.anchors, weights=patch.weights)
    return patch
