"""Live news: server-sent events for other programs, and a WebSocket or the like for the page."""

import asyncio
import base64
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web

from dicetray_core.roles import Role
from dicetray_firmware.web.bodies import Refusal
from dicetray_firmware.web.hub import Viewer, jpeg
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE

routes = Routes()

STALL_SECONDS = 15


@routes.get("/api/events", Role.WATCHER, streams=True)
async def events(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

    async def send(kind: str, content: str | bytes) -> None:
        heading = "" if kind == "event" else f"event: {kind}\n"
        await response.write(b": ping\n\n" if kind == "ping" else f"{heading}data: {content!s}\n\n".encode())

    with request.app[SITE].hub.viewer("event", "state") as viewer:
        await response.prepare(request)
        await _feed(request, viewer, send)
    return response


@routes.get("/page/live", Role.WATCHER, streams=True)
async def live(request: web.Request) -> web.StreamResponse:
    """One socket for everything, because a browser allows all its tabs only six HTTP connections."""
    site = request.app[SITE]
    trusted = site.role_of(request) > Role.WATCHER
    socket = web.WebSocketResponse(compress=False, max_msg_size=1024, timeout=1)

    async def send(kind: str, content: str | bytes) -> None:
        _hang_up_if_unpaired(request, trusted)
        if isinstance(content, bytes):
            await socket.send_bytes(content)
        else:
            await socket.send_str(f'["{kind}",{content}]')

    async def wait_for_goodbye() -> None:
        async for _ in socket:
            pass
        viewer.close()

    with site.hub.viewer(*_kinds_for_page(request, trusted)) as viewer:
        await socket.prepare(request)
        await socket.send_json(["paired", trusted])
        goodbye = asyncio.create_task(wait_for_goodbye())
        await _feed(request, viewer, send)
        goodbye.cancel()
    return socket


@routes.get("/page/news", Role.WATCHER, streams=True)
async def news(request: web.Request) -> web.StreamResponse:
    """The same as server-sent events, for HTTPS: Safari opens no socket to a certificate like ours."""
    site = request.app[SITE]
    trusted = site.role_of(request) > Role.WATCHER
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

    async def send(kind: str, content: str | bytes) -> None:
        _hang_up_if_unpaired(request, trusted)
        text = f'"{base64.b64encode(content).decode()}"' if isinstance(content, bytes) else content
        await response.write(f'data: ["{kind}",{text}]\n\n'.encode())

    with site.hub.viewer(*_kinds_for_page(request, trusted)) as viewer:
        await response.prepare(request)
        await response.write(f'data: ["paired",{json.dumps(trusted)}]\n\n'.encode())
        await _feed(request, viewer, send)
    return response


@routes.get("/api/camera.jpg", Role.PLAYER)
async def camera(request: web.Request) -> web.Response:
    site = request.app[SITE]
    picture = site.hub.picture
    if picture is None:
        raise Refusal(404, "there is no picture from a camera")
    return web.Response(body=await asyncio.to_thread(jpeg, picture), content_type="image/jpeg")


@routes.get(r"/page/close-up/{die:-?\d{1,12}}.jpg", Role.PLAYER)
async def close_up(request: web.Request) -> web.Response:
    places, die = request.app[SITE].hub.moment.view.places, int(request.match_info["die"])
    picture = next((place.close_up for place in places if place.die == die), None)
    if picture is None:
        raise Refusal(404, "the tray is not asking about that die")
    return web.Response(body=jpeg(picture), content_type="image/jpeg", headers={"Cache-Control": "no-store"})


def _kinds_for_page(request: web.Request, trusted: bool) -> list[str]:
    """A page that is the camera has no use for its own pictures."""
    return ["event", "state", "leds", *(["picture"] if trusted and "sending" not in request.query else [])]


def _hang_up_if_unpaired(request: web.Request, trusted: bool) -> None:
    """It must get no more pictures. Its page connects again, and is told that it is not paired."""
    if trusted and request.app[SITE].role_of(request) is Role.WATCHER:
        raise ConnectionAbortedError


async def _feed(
    request: web.Request, viewer: Viewer, send: Callable[[str, str | bytes], Awaitable[None]]
) -> None:
    with suppress(ConnectionError, TimeoutError):
        async for kind, content in viewer.messages():
            async with asyncio.timeout(STALL_SECONDS):
                await send(kind, content)
    if request.transport:
        request.transport.abort()
