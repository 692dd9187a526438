"""The listening sockets, and the thread that serves them."""

import asyncio
import ipaddress
import logging
import socket
import ssl
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self

from aiohttp import web

from dicetray_core.command_table import COMMANDS
from dicetray_firmware.host.parts import TrayParts
from dicetray_firmware.host.playing_tray import leave_address
from dicetray_firmware.web.addresses import EVERYWHERE, LOOPBACK, home_address, listen, url_of
from dicetray_firmware.web.commands import streams
from dicetray_firmware.web.dispatch import Handler
from dicetray_firmware.web.guard import Guard, own_names
from dicetray_firmware.web.hub import Hub
from dicetray_firmware.web.invitations import Invitations
from dicetray_firmware.web.page_files import add_page_files
from dicetray_firmware.web.site import Site
from dicetray_messages import say

USUAL_PORT, USUAL_HTTPS_PORT = 8080, 8443
MOST_CONNECTIONS = 400
"""This is well under the usual limit on open files, so that the game can always be saved."""

# aiohttp's log is silenced, so that a client's broken request is not printed in the players' terminal.
_QUIET = logging.Logger("dicetray.http")
_QUIET.addHandler(logging.NullHandler())


class WebServer:
    """Listens once it is made, and serves between `serve` and the end of its `with` block."""

    def __init__(
        self,
        host: str | None = None,
        port: int | None = None,
        https_port: int | None = None,
        *,
        for_phone: bool = False,
    ) -> None:
        """Without a `port` or an `https_port` it takes the usual one, or if that is in use, another.

        Without a `host` it listens on this machine alone, or if it is `for_phone`, on the home network too.
        """
        self._host = host
        self._https_ports = [0] if port == 0 else _ports_from(USUAL_HTTPS_PORT)
        self._https_ports = self._https_ports if https_port is None else [https_port]
        address = host or (EVERYWHERE if for_phone else LOOPBACK)
        self._socket = listen(address, _ports_from(USUAL_PORT) if port is None else [port])
        self._https: Future[tuple[socket.socket, ssl.SSLContext]] = Future()
        self._https.set_running_or_notify_cancel()
        self._thread: threading.Thread | None = None
        self._closing: Future[None] = Future()
        bound, self.port = self._socket.getsockname()[:2]
        self._bound = ipaddress.ip_address(bound if host else LOOPBACK)
        self.public = not self._bound.is_loopback
        """Whether `url` is meant for other devices."""
        machine = socket.gethostname().partition(".")[0] + ".local"
        self.url = url_of("http", machine if self._bound.is_unspecified else host or LOOPBACK, self.port)
        self.invitations = Invitations()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set_result(None)
        if self._thread:
            self._thread.join(5)
        self._socket.close()
        if self._https.done():
            self._https.result()[0].close()

    @property
    def phone_reach(self) -> str:
        """Where `admit_phones` listens, in words."""
        return say("the home network") if self.public or not self._host else say("this machine only")

    def admit_phones(self, data: Path) -> None:
        """Serve HTTPS on a second port, since browsers give their camera to no other. Raises `WebError`."""
        # The import is here because it is slow, and few trays need it.
        from dicetray_firmware.web.certificate import tls_context

        def name() -> str:
            named = self._host if self._host and not self._bound.is_unspecified else None
            return named or home_address() or LOOPBACK

        if not self._https.done():
            context = tls_context(data, {*own_names(name()), LOOPBACK})
            secure = listen(self._host or EVERYWHERE, self._https_ports)
            port = secure.getsockname()[1]
            self.invitations.site = lambda: url_of("https", name(), port)
            self._https.set_result((secure, context))

    def urls(self) -> list[str]:
        """`url`, and for networks that block `.local` names, the IP address that this machine has now."""
        address = home_address() if self._bound.is_unspecified else None
        return [url_of("http", address, self.port), self.url] if address else [self.url]

    def serve(self, tray: TrayParts) -> None:
        """Start serving on a new thread. Call this on the loop's thread."""
        hub = Hub(tray.loop)
        tray.loop.listeners.append(hub.follow)
        site = Site(tray, hub, self.invitations, self.url)
        here = LOOPBACK if self._bound.is_unspecified else str(self._bound)
        leave_address(tray.data, url_of("http", here, self.port), site.owners_key)
        self._thread = threading.Thread(target=asyncio.run, args=[self._run(site)], name="web", daemon=True)
        self._thread.start()

    async def _run(self, site: Site) -> None:
        names = own_names(self._host or LOOPBACK)
        guard = Guard(names, site)
        app = web.Application(middlewares=[guard.check])
        add_page_files(app)
        for command in COMMANDS.values():
            app.router.add_route(command.method, command.path, Handler(site, command).handle)
            # The stream of events never ends, so it has no HEAD.
            if command.method == "GET" and command.function is not streams.events:
                app.router.add_head(command.path, Handler(site, command).handle)
        app.on_response_prepare.append(guard.add_headers)
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_QUIET,
            shutdown_timeout=0.3,
            keepalive_timeout=30,
            auto_decompress=False,
        )
        await runner.setup()
        events = asyncio.get_running_loop()
        events.set_exception_handler(_unless_hung_up)

        def connection() -> asyncio.Protocol:
            assert runner.server
            return runner.server() if len(runner.server.connections) < MOST_CONNECTIONS else _HangUp()

        async def add_https() -> None:
            secure, context = await asyncio.wrap_future(self._https)
            listeners.append(await events.create_server(connection, sock=secure, ssl=context))

        async with site.hub.running():
            listeners = [await events.create_server(connection, sock=self._socket)]
            adding = asyncio.create_task(add_https())
            await asyncio.wrap_future(self._closing)
            adding.cancel()
            for listener in listeners:
                listener.close()
        await runner.cleanup()


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def _ports_from(usual: int) -> list[int]:
    return [*range(usual, usual + 10), 0]


def _unless_hung_up(events: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Log the server's errors, but not a phone that drops off the network or refuses the certificate."""
    if not isinstance(context.get("exception"), ConnectionError | ssl.SSLError):
        events.default_exception_handler(context)
