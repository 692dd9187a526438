"""Who may ask what. Every request passes through here, so a new route is guarded from the start."""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from dicetray_firmware.devices import DeviceError
from dicetray_firmware.web.bodies import Refusal
from dicetray_firmware.web.pairing import COOKIE, Pairing
from dicetray_scorer import IllegalMove, ScorerError
from dicetray_scorer.errors import quoted
from dicetray_vision import VisionError

_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal")
_OPEN_POSTS = ("/api/pairing", "/api/pair")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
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


def is_trusted(request: web.Request, pairing: Pairing) -> bool:
    """It comes from this machine itself, and not through a proxy on it; or from a paired device."""
    local = _is_loopback(request.remote or "") and not any(name in request.headers for name in _PROXY_HEADERS)
    return local or pairing.knows(request.cookies.get(COOKIE, ""))


def require_trust(request: web.Request, pairing: Pairing) -> None:
    if not is_trusted(request, pairing):
        raise Refusal(403, "pair this device first, with the code on the tray's display")


async def add_safety_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


class Guard:
    def __init__(self, names: Collection[str], pairing: Pairing) -> None:
        self._names, self._pairing = names, pairing

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._require_own_site(request)
            if request.method not in ("GET", "HEAD") and request.path not in _OPEN_POSTS:
                require_trust(request, self._pairing)
            return await handler(request)
        except Refusal as refusal:
            return _error(refusal.status, refusal)
        except IllegalMove as error:
            return _error(409, error)
        except (ScorerError, VisionError) as error:
            return _error(400, error)
        except DeviceError as error:
            return _error(507, error)
        except web.HTTPClientError as error:
            response = _error(
                error.status, f"{error.reason.lower()}: {request.method} {quoted(request.path)}"
            )
            if "Allow" in error.headers:
                response.headers["Allow"] = error.headers["Allow"]
            return response

    def _require_own_site(self, request: web.Request) -> None:
        """Another site's page gets in neither directly nor by pointing its own name at this machine."""
        host = request.headers.get("Host", "localhost").lower()
        try:
            name = "" if "@" in host else (urlsplit(f"//{host}").hostname or "").rstrip(".")
        except ValueError:
            name = ""
        here = (request.get_extra_info("sockname") or [None])[0]
        if not (name in self._names or name == here or _is_loopback(name)):
            raise Refusal(403, f"{quoted(host)} is not a name of this tray")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(403, f"requests from {quoted(origin)} are not accepted")


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def _error(status: int, reason: object) -> web.Response:
    return web.json_response({"error": str(reason)}, status=status)
