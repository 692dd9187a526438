"""The machine of an installed tray: its Wi-Fi, date and power."""

import asyncio
import re
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field

from dicetray_core.command_table import command
from dicetray_core.errors import Refusal
from dicetray_core.roles import Role
from dicetray_firmware.host.care import require_all_saved
from dicetray_firmware.web.addresses import url_of
from dicetray_firmware.web.site import Site
from dicetray_messages import say

if TYPE_CHECKING:
    from dicetray_firmware.system.appliance import Appliance

Date = Annotated[float, Field(gt=1.7e9, lt=4.1e9)]
"""In seconds since 1970. A date before 2024 or after 2099 is refused, since that phone's clock is wrong."""
MOST_NAME_BYTES = 32


@command("GET /page/system", Role.OWNER)
async def system(site: Site) -> object:
    appliance = _appliance(site)
    wifi, upgrade = appliance.wifi, await asyncio.to_thread(appliance.last_upgrade)
    status, hotspot = wifi.status, wifi.hotspot
    on_the_hotspot = url_of("http", hotspot.address, urlsplit(site.url).port or 80)
    return {
        "link": status.link and asdict(status.link),
        "known": status.known,
        "in_range": [asdict(each) for each in status.in_range],
        "busy": status.busy,
        "failure": status.failure or status.fault,
        "hotspot": {"name": hotspot.name, "password": hotspot.password, "url": on_the_hotspot},
        "url": site.url,
        "upgrade": upgrade and asdict(upgrade),
    }


@command("POST /page/wifi", Role.OWNER)
async def change_wifi(
    site: Site, *, step: Literal["join", "forget", "search", "hotspot"], name: str = "", password: str = ""
) -> None:
    """This answers at once, since the change may cut off whoever asks."""
    wifi = _appliance(site).wifi
    if step == "join":
        is_locked = any(each.name == name and each.locked for each in wifi.status.in_range)
        _require_joinable(name, password, needs_password=is_locked and name not in wifi.status.known)
    jobs = {
        "join": partial(wifi.join, name, password),
        "forget": partial(wifi.forget, name),
        "search": partial(wifi.search),
        "hotspot": partial(wifi.use_hotspot),
    }
    wifi.ask(jobs[step])


@command("POST /page/power", Role.OWNER)
async def power(site: Site, *, step: Literal["restart", "shutdown"]) -> None:
    appliance = _appliance(site)
    await site.on_the_loop(lambda: require_all_saved(site.loop))
    await asyncio.to_thread(appliance.power, step)


@command("POST /page/date", Role.OWNER)
async def offer_date(site: Site, *, now: Date, zone: str = "") -> object:
    appliance = _appliance(site)
    appliance.offer_time_zone(zone)
    return {"taken": appliance.offer_date(now)}


def _appliance(site: Site) -> "Appliance":
    if site.tray.appliance is None:
        raise Refusal(409, say("only a tray that is installed on a Pi looks after its own machine"))
    return site.tray.appliance


def _require_joinable(name: str, password: str, *, needs_password: bool) -> None:
    """Refuse what could only fail, before the phone is cut off for it."""
    if not 0 < len(name.encode()) <= MOST_NAME_BYTES or "\0" in name:
        raise Refusal(400, say("a network's name has 1 to {most} characters", most=MOST_NAME_BYTES))
    is_password = 8 <= len(password.encode()) <= 63 or re.fullmatch("[0-9a-fA-F]{64}", password)
    if (password or needs_password) and (not is_password or "\0" in password):
        raise Refusal(400, say("a Wi-Fi password has 8 to 63 characters"))
