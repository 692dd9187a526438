"""Drawing most often the close-ups that the classifier has yet to learn."""

from pathlib import Path

import numpy as np
from scipy.special import expit

from dicetray_models import CLASSIFIER, FACES, Pose
from dicetray_training.samples.close_up_batches import ANSWERS, IGNORE
from dicetray_training.samples.stored import EDGE
from dicetray_vision.closeups import EXAMPLE_PIXELS
from dicetray_vision.reading.classifier import Classifier
from dicetray_vision.reading.finder import Detection
from dicetray_vision.reading.survey import view_of

LEAST_WEIGHT = 0.12


def weighed_by_difficulty(samples: np.ndarray, models: Path) -> np.ndarray:
    """They are judged before augmentation, or the heaviest would be those that it has made illegible."""
    labels, middle = samples["label"], (EXAMPLE_PIXELS - 1) / 2
    die = Detection(middle, middle, EDGE, 1)
    for column, kind in enumerate(FACES):
        if kind == "moguls":  # These dice are unreadable as pips, and never hard.
            continue
        rows = np.flatnonzero(labels["bone"] == (kind == "astragali"))
        close_ups = [view_of(each, die) for each in samples["pixels"][rows]]
        looks = Classifier(kind, models / CLASSIFIER.name).look(close_ups)
        answers = ANSWERS[labels["face"][rows], labels["bone"][rows].astype(int), column]
        misread = (1 - np.exp(looks.evidence[range(len(rows)), answers.clip(0)])) * (answers != IGNORE)
        miscocked = abs(expit(looks.pose[:, Pose.COCKED]) - labels["cocked"][rows])
        labels["weight"][rows] = LEAST_WEIGHT + np.sqrt(np.maximum(misread, miscocked**2))
    return samples
