"""Declaring routes. None can be added without the role that it needs."""

from collections.abc import Callable
from dataclasses import dataclass

from aiohttp.typedefs import Handler

from dicetray_core.roles import Role


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    role: Role
    handler: Handler
    streams: bool = False
    """It never ends, so a HEAD request cannot be answered with it."""


class Routes(list[Route]):
    def get(self, path: str, role: Role, *, streams: bool = False) -> Callable[[Handler], Handler]:
        return self._declare("GET", path, role, streams)

    def post(self, path: str, role: Role) -> Callable[[Handler], Handler]:
        return self._declare("POST", path, role, streams=False)

    def _declare(self, method: str, path: str, role: Role, streams: bool) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.append(Route(method, path, role, handler, streams))
            return handler

        return declare
