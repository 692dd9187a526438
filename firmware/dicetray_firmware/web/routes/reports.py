"""Fault reports, which hold pictures of the table and so are for the owner alone."""

import asyncio

from aiohttp import web

from dicetray_core.roles import Role
from dicetray_firmware.host.fault_reports import report_name, saved_reports
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_firmware.web.bodies import Refusal, download
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE

routes = Routes()


@routes.get("/page/reports", Role.OWNER)
async def reports(request: web.Request) -> web.Response:
    site = request.app[SITE]
    saved = await asyncio.to_thread(saved_reports, site.data)
    watching = isinstance(site.tray.vision, VisionWorker)
    return web.json_response({"watching": watching, "saved": [each.name for each in saved]})


@routes.get("/page/reports/{name}", Role.OWNER)
async def report(request: web.Request) -> web.Response:
    """The name "now" makes a new one, which is not written to the tray's own disk."""
    site, name = request.app[SITE], request.match_info["name"]
    if name == "now" and isinstance(vision := site.tray.vision, VisionWorker):
        record = await site.on_the_loop(lambda: site.loop.table.journal.record().text())
        return download(await asyncio.to_thread(vision.report, record), report_name(), "application/zip")
    for path in await asyncio.to_thread(saved_reports, site.data):
        if path.name == name:
            return download(await asyncio.to_thread(path.read_bytes), name, "application/zip")
    raise Refusal(404, "there is no such report")
