"""Teaching during play: vision's side of it, and how far it has come."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dicetray_core.table import Event
from dicetray_core.table.events import Said, Shown, Teach
from dicetray_messages import message_of, plural, say
from dicetray_vision.dice import Picture, VisionError
from dicetray_vision.teacher import Teacher, undo_teaching
from dicetray_vision.teaching.examples import Example, ExampleStore, last_step


@dataclass(frozen=True)
class Progress:
    words: str
    done: float
    """The share of the work that is done. At 1, the words say how it went."""


TESTING = Progress(say("Testing the lesson"), 0.1)


class Lessons:
    """Any thread may read `progress`. Only the thread that looks at frames calls the methods."""

    def __init__(self, data: Path, reload: Callable[[], object]) -> None:
        """`reload` makes vision read with what is taught now."""
        self.progress: Progress | None = None
        """How far the latest lesson, or the forgetting of one, has come."""
        self._data, self._reload = data, reload
        self._teacher: Teacher | None = None

    def cancel(self) -> None:
        self._teacher = self.progress = None

    def do(self, job: Teach, kind: str, t: float, picture: Picture | None) -> Iterator[Event]:
        """With no `picture`, as when the camera is lost, no dice are seen. Raises `VisionError`."""
        match job.step:
            case "show":
                self._teacher, self.progress = self._teacher or Teacher(kind, self._data), None
                yield Shown(t, 0 if picture is None else self._teacher.show(picture, job.face))
            case "cancel":
                self.cancel()
            case "finish":
                teacher, self._teacher = self._teacher or Teacher(kind, self._data), None
                self.progress = TESTING
                yield Said(t, say("learning: wait before you throw"))
                yield self._conclude(t, lambda: teacher.finish().summary, say("Learning the dice"))
            case "undo":
                yield self._conclude(t, lambda: self._forget(kind), say("Learning the rest again"))

    def _conclude(self, t: float, work: Callable[[], str], reloading: str) -> Said:
        """Do `work` and reload the reader. That takes seconds on a Pi, so the outcome is told last."""
        try:
            outcome = work()
        except VisionError as error:
            self.progress = Progress(message_of(error), 1)
            raise
        self.progress = Progress(reloading, 0.6)
        self._reload()
        self.progress = Progress(outcome, 1)
        return Said(t, outcome)

    def _forget(self, kind: str) -> str:
        what = last_step_in_words(ExampleStore(self._data, kind).load())
        was_undone = undo_teaching(kind, self._data)
        return say("forgot {lesson}", lesson=what) if was_undone else say("nothing has been taught")


def last_step_in_words(examples: Sequence[Example]) -> str:
    """What forgetting would take away, or nothing."""
    step = last_step(examples)
    if step and step[0].corrected:
        return plural("the last correction", "the last {count} corrections", len(step))
    return say("the last lesson") if step else ""
