"""What the tray has been taught, and how far it is with a lesson."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from dicetray_core.camera.lessons import last_step_in_words
from dicetray_core.camera.vision import Vision
from dicetray_core.command_table import Codec, File, Steps, command, slowly
from dicetray_core.core import Core
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_messages import say
from dicetray_models import FACES
from dicetray_vision.dice import Picture
from dicetray_vision.teaching.examples import ExampleStore


@dataclass(frozen=True)
class _Taught:
    summary: dict[str, object]
    pictures: dict[str, Picture]
    """The latest showing of each face."""


@command("GET /page/taught", Role.OWNER)
def taught(core: Core) -> Steps[object]:
    # The progress is read before the files, so that a finished lesson never comes with older counts.
    progress = core.seen.lessons.progress if isinstance(core.seen, Vision) else None
    kinds = yield from slowly(lambda: {kind: _taught(core.data, kind).summary for kind in FACES})
    return {"kinds": kinds, "progress": progress and asdict(progress)}


@command("GET /page/taught/{kind}/{face}.jpg", Role.OWNER)
def picture(core: Core, codec: Codec, kind: str, face: str) -> Steps[File]:
    pictures = (yield from slowly(lambda: _taught(core.data, kind))).pictures if kind in FACES else {}
    if face not in pictures:
        raise Refusal(404, say("nothing has been taught"))
    return codec.file(pictures[face])


def _taught(data: Path, kind: str) -> _Taught:
    """The page asks again and again during a lesson, so the file is read only when it has changed."""
    try:
        stat = ExampleStore(data, kind).path.stat()
        return _read(data, kind, (stat.st_mtime_ns, stat.st_size))
    except OSError:
        return _read(data, kind, None)


@lru_cache(maxsize=len(FACES))
def _read(data: Path, kind: str, version: object) -> _Taught:
    examples = ExampleStore(data, kind).load()
    shown = [example for example in examples if not example.corrected]
    summary: dict[str, object] = {
        "lessons": len({example.step for example in shown}),
        "showings": [[face, sum(example.face == face for example in shown)] for face in FACES[kind]],
        "corrections": len(examples) - len(shown),
        "last": last_step_in_words(examples),
    }
    # These are copies, or each would keep all the showings in memory.
    latest = {example.face: example.crop for example in shown}
    return _Taught(summary, {face: crop.copy() for face, crop in latest.items()})
