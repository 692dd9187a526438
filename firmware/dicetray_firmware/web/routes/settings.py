"""The tray's settings, and locking it as a kiosk."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Literal
from urllib.parse import urlsplit

from aiohttp import web
from pydantic import JsonValue

from dicetray_core.roles import Role
from dicetray_core.settings.camera_sources import kind_of, public_name
from dicetray_core.settings.schema import InvalidSetting, by_name, site_of
from dicetray_firmware.devices import is_pi
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.web.bodies import Body, Refusal, read_json
from dicetray_firmware.web.routing import Routes
from dicetray_firmware.web.site import SITE, Site, require

routes = Routes()

SHOWN_ENDING = 4
"""Characters."""


class Changes(Body):
    changes: dict[str, JsonValue]


class ListChange(Body):
    name: Literal["web.allowed_hosts", "web.allowed_origins", "web.webhooks"]
    add: str | None = None
    remove: str | None = None
    """The `id` of an item, since the page is never told a webhook's whole address."""


class KioskSwitch(Body):
    on: bool
    pin: str


@routes.get("/page/settings", Role.OWNER)
async def settings(request: web.Request) -> web.Response:
    return web.json_response(_for_the_page(request.app[SITE].tray))


@routes.post("/page/settings", Role.OWNER)
async def change(request: web.Request) -> web.Response:
    site = request.app[SITE]
    changes = (await read_json(request, Changes)).changes
    if "kiosk" in changes:
        raise Refusal(400, "a kiosk is locked with a PIN, or the page could never unlock it")
    if any(name.startswith(("camera.", "pins.")) for name in changes):
        site.require_devices()
    await _save(site, lambda: changes)
    if "camera.source" in changes and (source := site.tray.settings.current.camera.source):
        site.cameras.use(source)
    return web.json_response(_for_the_page(site.tray))


@routes.post("/page/settings/list", Role.OWNER)
async def change_list(request: web.Request) -> web.Response:
    site = request.app[SITE]
    wanted = await read_json(request, ListChange)

    def changes() -> dict[str, object]:
        items = by_name(site.tray.settings.current)[wanted.name]
        kept = [each for each in items if _id(each) != wanted.remove]
        return {wanted.name: kept if wanted.add is None else [*kept, wanted.add]}

    await _save(site, changes)
    return web.json_response(_for_the_page(site.tray))


@routes.get("/page/kiosk", Role.PLAYER)
async def has_pin(request: web.Request) -> web.Response:
    return web.json_response({"has_pin": request.app[SITE].kiosk_pin.is_set})


@routes.post("/page/kiosk", Role.PLAYER)
async def kiosk(request: web.Request) -> web.Response:
    site, switch = request.app[SITE], await read_json(request, KioskSwitch)
    if switch.on:
        require(Role.OWNER, site.role_of(request))
        site.kiosk_pin.set(switch.pin)
    else:
        site.kiosk_pin.require(switch.pin)
    await _save(site, lambda: {"kiosk": switch.on})
    if not switch.on:
        site.kiosk_pin.forget()
    return web.json_response({"kiosk": switch.on})


async def _save(site: Site, changes: Callable[[], Mapping[str, object]]) -> None:
    def work() -> None:
        site.tray.settings.reload()  # The owner may have edited the file since it was last read.
        site.tray.settings.change(changes())

    try:
        await site.on_the_loop(work)
    except InvalidSetting as fault:
        raise Refusal(400, str(fault)) from None


def _for_the_page(tray: TrayParts) -> dict[str, object]:
    """With no passwords, and of a webhook little more than its site: the rest is often the key to it."""
    current = tray.settings.current
    values = by_name(current) | {
        "camera.source": current.camera.source and public_name(current.camera.source),
        "web.allowed_hosts": [{"id": _id(each), "shown": each} for each in current.web.allowed_hosts],
        "web.allowed_origins": [{"id": _id(each), "shown": each} for each in current.web.allowed_origins],
        "web.webhooks": [
            {"id": _id(each), "shown": shown, "fault": tray.webhooks.outcome(each)}
            for each, shown in zip(current.web.webhooks, _told_apart(current.web.webhooks), strict=True)
        ],
    }
    camera = kind_of(tray.cameras.source)
    return {"values": values, "faults": tray.settings.faults, "pi": is_pi(), "camera": camera}


def _told_apart(webhooks: Sequence[str]) -> list[str]:
    """Those on one site show how their paths end, and are numbered in the order in which they were added."""
    sites, shown = [site_of(each) for each in webhooks], []
    for place, (address, site) in enumerate(zip(webhooks, sites, strict=True)):
        ending = urlsplit(address).path.rstrip("/")[-SHOWN_ENDING:].lstrip("/")
        shown.append(
            f"{site}/…" + (f"{ending} ({sites[: place + 1].count(site)})" if sites.count(site) > 1 else "")
        )
    return shown


def _id(item: str) -> str:
    return hashlib.sha256(item.encode()).hexdigest()[:8]
