"""Fault reports, which hold pictures of the table and so are for the owner alone."""

import asyncio

from dicetray_core.command_table import File, command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_firmware.host.camera_choice import NoCamera
from dicetray_firmware.host.fault_reports import report_name, saved_reports
from dicetray_firmware.host.vision_worker import VisionWorker
from dicetray_firmware.web.site import Site
from dicetray_messages import say


@command("GET /page/reports", Role.OWNER)
async def reports(site: Site) -> object:
    saved = await asyncio.to_thread(saved_reports, site.data)
    return {"watching": _watching(site) is not None, "saved": [each.name for each in saved]}


@command("GET /page/reports/{name}", Role.OWNER)
async def report(site: Site, name: str) -> File:
    """The name "now" makes a new one, which is not written to the tray's own disk."""
    if name == "now" and (vision := _watching(site)):
        record = await site.on_the_loop(lambda: site.loop.table.journal.record().text())
        return File(await asyncio.to_thread(vision.report, record), "application/zip", report_name())
    for path in await asyncio.to_thread(saved_reports, site.data):
        if path.name == name:
            return File(await asyncio.to_thread(path.read_bytes), "application/zip", name)
    raise Refusal(404, say("there is no such report"))


def _watching(site: Site) -> VisionWorker | None:
    vision = site.loop.seen
    return (
        vision if isinstance(vision, VisionWorker) and not isinstance(site.cameras.camera, NoCamera) else None
    )
