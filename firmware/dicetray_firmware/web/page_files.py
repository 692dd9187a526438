"""The page's own files, which anyone may have."""

import mimetypes
from functools import partial
from pathlib import Path

from aiohttp import web

STATIC = Path(__file__).with_name("static")


def add_page_files(app: web.Application) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call a script plain text.
    app.router.add_get("/", partial(_page, "index.html"))
    app.router.add_get("/overlay", partial(_page, "overlay.html"))
    app.router.add_static("/static", STATIC)


async def _page(name: str, _: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / name)
