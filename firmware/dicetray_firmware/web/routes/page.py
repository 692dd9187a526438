"""The page's own files."""

import functools
from pathlib import Path

import cv2
from aiohttp import web

from dicetray_core.roles import Role
from dicetray_firmware.devices.virtual import bones
from dicetray_firmware.web.routing import Routes

routes = Routes()

_STATIC = Path(__file__).parents[1] / "static"
# Not left to `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@routes.get("/", Role.WATCHER)
@routes.get(r"/static/{name:[a-z-]{1,40}\.(html|css|js|svg)}", Role.WATCHER)
async def file(request: web.Request) -> web.Response:
    return _static(request.match_info.get("name", "index.html"))


@routes.get("/overlay", Role.WATCHER)
async def overlay(_: web.Request) -> web.Response:
    return _static("overlay.html")


def _static(name: str) -> web.Response:
    path = _STATIC / name
    if not path.is_file():
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


@routes.get(f"/static/{{side:{'|'.join(bones.SIDES)}}}.png", Role.WATCHER)
async def bone(request: web.Request) -> web.Response:
    return web.Response(body=_portrait(request.match_info["side"]), content_type="image/png")


@functools.cache
def _portrait(side: str) -> bytes:
    return cv2.imencode(".png", bones.portrait(side))[1].tobytes()
