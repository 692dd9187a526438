"""What the tray has been taught, and how far it is with a lesson."""

import asyncio
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from aiohttp import web

from dicetray_core.command_table import File, command
from dicetray_core.roles import Role
from dicetray_firmware.host.lessons import last_step_in_words
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_firmware.web.hub import jpeg
from dicetray_firmware.web.site import Site
from dicetray_models import FACES
from dicetray_vision.teaching.examples import ExampleStore


@dataclass(frozen=True)
class _Taught:
    summary: dict[str, object]
    pictures: dict[str, bytes]
    """The latest showing of each face."""


@command("GET /page/taught", Role.OWNER)
async def taught(site: Site) -> object:
    # The progress is read before the files, so that a finished lesson never comes with older counts.
    progress = site.loop.seen.lessons.progress if isinstance(site.loop.seen, VisionWorker) else None
    kinds = {kind: (await asyncio.to_thread(_taught, site.data, kind)).summary for kind in FACES}
    return {"kinds": kinds, "progress": progress and asdict(progress)}


@command("GET /page/taught/{kind}/{face}.jpg", Role.OWNER)
async def picture(site: Site, kind: str, face: str) -> File:
    pictures = (await asyncio.to_thread(_taught, site.data, kind)).pictures if kind in FACES else {}
    if face not in pictures:
        raise web.HTTPNotFound
    return File(pictures[face], "image/jpeg")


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
    latest = {example.face: example.crop for example in shown}
    return _Taught(summary, {face: jpeg(crop) for face, crop in latest.items()})
