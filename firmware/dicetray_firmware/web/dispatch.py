"""From a request to its command, and from the result to a response."""

import asyncio
import inspect
from functools import partial

from aiohttp import web

from dicetray_core.command_table import Call, Command, Done, File, advanced
from dicetray_core.errors import Refusal
from dicetray_core.languages import as_json
from dicetray_core.roles import require
from dicetray_core.view.state import as_data
from dicetray_firmware.web import codec
from dicetray_firmware.web.site import Site
from dicetray_messages import say

BODY_SECONDS = 30
CODED = "application/vnd.dicetray.coded+json"
"""A page accepts this, in which each message is a code with its arguments. Any other client gets English."""


class Handler:
    def __init__(self, site: Site, command: Command) -> None:
        self._site, self._command, self._under_way = site, command, 0

    async def handle(self, request: web.Request) -> web.StreamResponse:
        command, role = self._command, self._site.role_of(request)
        require(command.role, role)
        if command.busy and self._under_way:
            raise Refusal(429, command.busy)
        self._under_way += 1
        try:
            body = await _body_of(request, command.most_bytes)
            arguments = command.arguments({**request.query, **request.match_info}, body)
            result = await self._carry_out(request, Call(self._site.loop.clock(), command.name, arguments))
        finally:
            self._under_way -= 1
        return response_of(request, result)

    async def _carry_out(self, request: web.Request, call: Call) -> object:
        site, role = self._site, self._site.role_of(request)
        if inspect.iscoroutinefunction(self._command.function):
            return await self._command.called(
                {**call.arguments, "site": site, "request": request, "role": role}
            )
        steps = site.loop.carry_out(call, role, site=site, codec=codec)
        step = await site.on_the_loop(lambda: advanced(steps))
        while not isinstance(step, Done):
            step = await site.on_the_loop(partial(advanced, steps, await asyncio.to_thread(step)))
        return step.result


def response_of(request: web.Request, result: object, status: int = 200) -> web.StreamResponse:
    match result:
        case web.StreamResponse():
            return result
        case File(content, media_type, name):
            saving = (
                {}
                if name is None
                else {"Content-Disposition": "attachment" + f'; filename="{name}"' * bool(name)}
            )
            return web.Response(body=content, headers={"Content-Type": media_type, **saving})
    return web.json_response(
        text=as_json(as_data(result), with_codes=request.headers.get("Accept") == CODED), status=status
    )


async def _body_of(request: web.Request, most: int) -> bytes:
    """Read the body whatever its Content-Type, so that `curl -d` works. The guard keeps other sites out."""
    too_large = Refusal(413, say("the body is larger than {bytes:,} bytes", bytes=most))
    if (request.content_length or 0) > most:
        raise too_large
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.clone(client_max_size=most + 1).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise Refusal(
            408, say("the body did not arrive within {seconds} seconds", seconds=BODY_SECONDS)
        ) from None
    except web.RequestPayloadError:
        raise Refusal(400, say("the body is cut short or wrongly framed")) from None
