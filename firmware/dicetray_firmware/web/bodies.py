"""Reading what a request carries, within limits."""

import asyncio
from typing import TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from dicetray_scorer.errors import quoted

MOST_BYTES = 16_000
BODY_SECONDS = 30


class Refusal(Exception):
    """Becomes a response with this status, and `{"error": reason}`."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


Shape = TypeVar("Shape", bound=BaseModel)


async def read_bytes(request: web.Request, most: int) -> bytes:
    too_large = Refusal(413, f"the body is larger than {most:,} bytes")
    if (request.content_length or 0) > most:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.content.iter_any():
                body += chunk
                if len(body) > most:
                    raise too_large
    except TimeoutError:
        raise Refusal(408, f"the body did not arrive within {BODY_SECONDS} seconds") from None
    except web.RequestPayloadError:
        raise Refusal(400, "the body is cut short or wrongly framed") from None
    return bytes(body)


async def read_json(request: web.Request, shape: type[Shape]) -> Shape:
    """Whatever its Content-Type, so that a plain `curl -d` works. The guard keeps other sites out."""
    return parse_json((await read_bytes(request, MOST_BYTES)).removeprefix(b"\xef\xbb\xbf"), shape)


def parse_json(body: str | bytes, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(body or b"{}")
    except ValidationError as error:
        fault = error.errors()[0]
        where = quoted(fault["loc"][0]) if fault["loc"] else "the body"
        raise Refusal(400, f"{where}: {fault['msg'][0].lower()}{fault['msg'][1:]}") from None


def download(body: bytes, name: str, kind: str) -> web.Response:
    headers = {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=body, headers=headers)
