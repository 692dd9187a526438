"""The tray's settings, and locking it as a kiosk."""

import hashlib
from collections.abc import Sequence
from typing import Literal
from urllib.parse import urlsplit

from pydantic import JsonValue

from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role, require
from dicetray_core.settings.camera_sources import kind_of, public_name
from dicetray_core.settings.schema import by_name, site_of
from dicetray_firmware.devices import is_pi
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.web.site import Site
from dicetray_messages import say

SHOWN_ENDING = 4
"""How many characters of a webhook's path are shown."""
ListName = Literal["web.allowed_hosts", "web.allowed_origins", "web.webhooks"]


@command("GET /page/settings", Role.OWNER)
async def settings(site: Site) -> object:
    return _for_the_page(site.tray)


@command("POST /page/settings", Role.OWNER)
def change_settings(site: Site, *, changes: dict[str, JsonValue]) -> object:
    if "kiosk" in changes:
        raise Refusal(400, say("a kiosk is locked with a PIN, or the page could never unlock it"))
    if any(name.startswith(("camera.", "pins.")) for name in changes):
        site.require_devices()
    site.tray.settings.change(changes)
    if "camera.source" in changes and (source := site.tray.settings.current.camera.source):
        site.cameras.use(source)
    return _for_the_page(site.tray)


@command("POST /page/settings/list", Role.OWNER)
def change_list(site: Site, *, name: ListName, add: str | None = None, remove: str | None = None) -> object:
    """An item is removed by its `id`, since the page is never told a webhook's whole address."""
    site.tray.settings.reload()  # The owner may have edited the file since it was last read.
    kept = [each for each in by_name(site.tray.settings.current)[name] if _id(each) != remove]
    site.tray.settings.change({name: kept if add is None else [*kept, add]})
    return _for_the_page(site.tray)


@command("GET /page/kiosk", Role.PLAYER)
def has_pin(site: Site) -> object:
    return {"has_pin": site.kiosk_pin.is_set}


@command("POST /page/kiosk", Role.PLAYER)
def kiosk(site: Site, role: Role, *, on: bool, pin: str) -> object:
    if on:
        require(Role.OWNER, role)
        site.kiosk_pin.set(pin)
    else:
        site.kiosk_pin.require(pin)
    site.tray.settings.change({"kiosk": on})
    if not on:
        site.kiosk_pin.forget()
    return {"kiosk": on}


def _for_the_page(tray: TrayParts) -> dict[str, object]:
    """The settings without secrets: no camera's password, and little of a webhook but its site."""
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
    machine = {"pi": is_pi(), "installed": tray.appliance is not None}
    return {"values": values, "faults": tray.settings.faults, "camera": camera, **machine}


def _told_apart(webhooks: Sequence[str]) -> list[str]:
    """A label for each webhook. Those that share a site also get their path's ending and a number."""
    sites, shown = [site_of(each) for each in webhooks], []
    for place, (address, site) in enumerate(zip(webhooks, sites, strict=True)):
        ending = urlsplit(address).path.rstrip("/")[-SHOWN_ENDING:].lstrip("/")
        shown.append(
            f"{site}/…" + (f"{ending} ({sites[: place + 1].count(site)})" if sites.count(site) > 1 else "")
        )
    return shown


def _id(item: str) -> str:
    return hashlib.sha256(item.encode()).hexdigest()[:8]
