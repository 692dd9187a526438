"""The state and the camera's pictures, once or as server-sent events.

They are server-sent events, since Safari opens no WebSocket to a certificate that was only clicked through.
"""

import asyncio
import json
from contextlib import suppress
from typing import Literal

from aiohttp import web

from dicetray_core.command_table import File, command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_core.view.moment import Moment
from dicetray_firmware.web import codec
from dicetray_firmware.web.hub import FOR_PAGES, FOR_PROGRAMS
from dicetray_firmware.web.site import Site
from dicetray_messages import say

STALL_SECONDS = 15


@command("GET /api/state", Role.WATCHER)
async def state(site: Site) -> Moment:
    return site.loop.moment


@command("GET /api/events", Role.WATCHER)
async def events(
    site: Site, request: web.Request, role: Role, page: Literal["", "scores", "camera"] = ""
) -> web.StreamResponse:
    """A `page` gets coded messages and more kinds of news, and the camera's pictures if it may see them."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    is_paired = role > Role.WATCHER
    pictures = {"picture"} if is_paired and page == "camera" else set()
    with site.hub.viewer(FOR_PAGES | pictures if page else FOR_PROGRAMS) as viewer:
        await response.prepare(request)
        if page:
            await response.write(f"event: paired\ndata: {json.dumps(is_paired)}\n\n".encode())
        with suppress(ConnectionError, TimeoutError):
            async for kind, content in viewer.messages():
                if page and is_paired and site.role_of(request) is Role.WATCHER:
                    break  # The device was unpaired. Its page connects again, and is then told so.
                heading = "" if kind == "event" else f"event: {kind}\n"
                text = ": ping" if kind == "ping" and not page else f"{heading}data: {content}"
                async with asyncio.timeout(STALL_SECONDS):
                    await response.write(f"{text}\n\n".encode())
    if request.transport:
        request.transport.abort()
    return response


@command("GET /api/camera.jpg", Role.PLAYER)
async def camera(site: Site) -> File:
    if (picture := site.hub.picture) is None:
        raise Refusal(404, say("there is no picture from a camera"))
    return await asyncio.to_thread(codec.file, picture)
