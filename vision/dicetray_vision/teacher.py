"""Teaching the tray its owner's set."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dicetray_messages import face_in_words, faces_in_words, joined, say
from dicetray_vision.dice import Die, Picture, VisionError
from dicetray_vision.reader import Reader
from dicetray_vision.reading.classifier import NOTHING, Classifier, Looks
from dicetray_vision.reading.judge import SURE
from dicetray_vision.teaching.adapter import LESSON, Patch, fit_adapter, study, views
from dicetray_vision.teaching.examples import Example, ExampleStore

FEWEST_FACES = 2
FEWEST_SHOWINGS = 2
MOST_SHOWINGS = 100
"""Of each face in one lesson. More are passed over."""
MOST_EXAMPLES = 2000
FOLDS = 5
GOOD_ENOUGH = 0.8


@dataclass(frozen=True)
class Lesson:
    accepted: bool
    before: float
    after: float
    """The share of showings read right, each while it was held out of the lesson."""
    summary: str


class Teacher:
    """Collects showings of each face. Nothing is stored until `finish` accepts them."""

    def __init__(self, kind: str, data: Path) -> None:
        self._classifier = Classifier(kind)
        self._reader = Reader(kind, data)
        self._store = ExampleStore(Path(data), kind)
        self.faces = self._classifier.faces
        self._shown: list[Example] = []

    def show(self, picture: Picture, face: str) -> int:
        """Every die in the picture shows `face`. Returns how many were found."""
        self._classifier.check(face)
        dice = self._reader.read(picture).dice
        for die in dice:
            self.add(die, face)
        return len(dice)

    def add(self, die: Die, face: str) -> None:
        self._classifier.check(face)
        if die.crop is not None and sum(shown.face == face for shown in self._shown) < MOST_SHOWINGS:
            self._shown.append(Example(die.crop, face))

    def finish(self) -> Lesson:
        """A face with too few showings is left out, so long as two faces remain to be told apart."""
        faces = self._classifier.faces
        counts = Counter(shown.face for shown in self._shown)
        few = [face for face in faces if counts[face] < FEWEST_SHOWINGS]
        if len(faces) - len(few) < FEWEST_FACES:
            raise VisionError(
                say(
                    "too few showings of {faces}: show each face about five times",
                    faces=faces_in_words(few, ", "),
                )
            )
        earlier = [example for example in self._store.load() if not example.corrected]
        if len(earlier) + len(self._shown) > MOST_EXAMPLES:
            raise VisionError(
                say("at most {most:,} showings can be kept: undo a lesson first", most=MOST_EXAMPLES)
            )
        # In order of face, so that every fold has every face.
        shown = sorted((each for each in self._shown if each.face not in few), key=lambda each: each.face)
        truth = np.array([faces.index(example.face) for example in shown])
        exam = self._classifier.look([view for example in shown for view in views(example.crop, 3)])
        old = _per_showing(fit_adapter(self._store, self._classifier).applied(exam))
        before = float(np.mean(old.argmax(1) == truth))
        after = float(np.mean(self._held_out(earlier, shown, exam) == truth))

        parts = {"after": after, "showings": len(shown), "before": before}
        figures = say(
            "{after:.0%} of {showings} held-out showings read right, against {before:.0%} before", **parts
        )
        if after < max(before, GOOD_ENOUGH):
            advice = say("Check that each showing was of the face asked for, in good light.")
            return Lesson(
                False, before, after, joined(" ", [say("Not learnt: {figures}.", figures=figures), advice])
            )
        self._store.add(shown)
        sentences = [say("Learnt: {figures}.", figures=figures)]
        if few:
            sentences.append(say("Not taught: {faces}. Teach those soon.", faces=faces_in_words(few, ", ")))
        for number in np.unique(truth):
            former = np.exp(old[truth == number]).mean(0)
            if former.max() > SURE and former.argmax() != number:
                pair = {"face": face_in_words(faces[number]), "other": face_in_words(faces[former.argmax()])}
                sentences.append(
                    say("What you showed as {face} looks like {other}: undo if that was a slip.", **pair)
                )
        return Lesson(True, before, after, joined(" ", sentences))

    def _held_out(self, earlier: list[Example], shown: list[Example], exam: Looks) -> np.ndarray:
        """What each showing reads as when the lesson is learnt without it."""
        looks, answers = study(earlier + shown, self._classifier, LESSON)
        folds = np.arange(len(shown)) % FOLDS
        row_folds = np.repeat(
            np.append(np.full(len(earlier), -1), folds), len(answers) // len(earlier + shown)
        )
        read = np.zeros(len(shown), int)
        for fold in range(FOLDS):
            rows = row_folds != fold
            patch = Patch.fit(looks.rows(rows), answers[rows], LESSON)
            read[folds == fold] = _per_showing(patch.applied(exam)).argmax(1)[folds == fold]
        return read


def _per_showing(exam: Looks) -> np.ndarray:
    return np.asarray(exam.evidence.reshape(-1, 3, exam.evidence.shape[1]).mean(1)[:, :NOTHING])


def undo_teaching(kind: str, data: Path) -> bool:
    """Forgets the last lesson, or the corrections made since it. False if nothing had been taught."""
    return ExampleStore(Path(data), Classifier(kind).kind).undo()
