"""Which sites may ask at all. Every request passes through here, and so does every refusal."""

import re
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from dicetray_core.core import FAULTS, refusal_for
from dicetray_core.errors import Refusal
from dicetray_core.settings import WebSettings
from dicetray_firmware.web.addresses import is_loopback, url_of
from dicetray_firmware.web.dispatch import response_of
from dicetray_firmware.web.site import Site
from dicetray_messages import say
from dicetray_scorer.errors import quoted

_HOME_DOMAINS = (
    *("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain"),
    *(".fritz.box", ".speedport.ip", ".attlocal.net"),
)
"""What home routers put after a machine's name. No stranger can be given a name under one of these."""
_SHARED_READS = ("/api/state", "/api/events")
"""All that a page from an allowed origin may fetch."""
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def own_names(host: str) -> frozenset[str]:
    machine = socket.gethostname().lower()
    short = machine.partition(".")[0]
    return frozenset({"localhost", host.lower(), machine, *(short + domain for domain in _HOME_DOMAINS)})


class Guard:
    def __init__(self, names: Collection[str], site: Site) -> None:
        self._names, self._site = names, site

    def _settings(self) -> WebSettings:
        return self._site.tray.settings.current.web

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if request.path in _SHARED_READS:
            response.headers["Vary"] = "Origin"
            if self._may_read_cross_origin(request):
                response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
        elif request.path == "/overlay":
            # OBS adds its Custom CSS to the page as an inline style. The overlay has nothing to press.
            framers = " ".join(self._settings().allowed_origins) or "'none'"
            response.headers["Content-Security-Policy"] = (
                "default-src 'self'; base-uri 'none'; style-src 'self' 'unsafe-inline' data:; "
                f"frame-ancestors {framers}"
            )

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._require_own_site(request)
            return await handler(request)
        except FAULTS as fault:
            refusal = refusal_for(fault)
            return response_of(request, {"error": refusal.args[0]}, refusal.status)
        except web.HTTPClientError as error:
            reason = f"{error.reason.lower()}: {request.method} {quoted(request.path)}"
            response = response_of(request, {"error": reason}, error.status)
            if "Allow" in error.headers:
                response.headers["Allow"] = error.headers["Allow"]
            return response

    def _require_own_site(self, request: web.Request) -> None:
        """Refuse another site's page, whether it asks directly or points its own name at this machine."""
        host = request.headers.get("Host", "localhost").lower()
        try:
            name = "" if "@" in host else (urlsplit(f"//{host}").hostname or "").rstrip(".")
        except ValueError:
            name = ""
        here, port = (request.get_extra_info("sockname") or ("127.0.0.1", 0))[:2]
        if not (self._is_own(name) or name == here or is_loopback(name)):
            reason = say(
                "{host} is not a name of this tray: open {address}, and add the name under More, The tray",
                host=quoted(host),
                address=url_of(request.scheme, here, port),
            )
            raise Refusal(403, reason)
        origin = request.headers.get("Origin")
        is_foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        if is_foreign and not self._may_read_cross_origin(request):
            reason = say(
                "this request from {origin} is not accepted: "
                "an origin in allowed_origins may read the state and the stream, and no more",
                origin=quoted(origin),
            )
            raise Refusal(403, reason)

    def _is_own(self, name: str) -> bool:
        """Whether a name is the tray's, even with a number added by the network, as in `dicetray-2.local`."""
        machine, dot, domain = name.partition(".")
        unnumbered = re.sub(r"-\d+$", "", machine) + dot + domain if dot + domain in _HOME_DOMAINS else name
        return name in self._names or unnumbered in self._names or name in self._settings().allowed_hosts

    def _may_read_cross_origin(self, request: web.Request) -> bool:
        origin, allowed = request.headers.get("Origin"), self._settings().allowed_origins
        is_read = request.method in ("GET", "HEAD") and request.path in _SHARED_READS
        return is_read and origin is not None and (origin.lower() in allowed or "*" in allowed)
