"""Where to listen, and by which address a phone on the home network finds us."""

import errno
import ipaddress
import os
import re
import socket
from contextlib import suppress

import ifaddr

from dicetray_firmware.devices import DeviceError
from dicetray_messages import joined, say

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"

_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|veth|virbr|lx[cd]br|vmnet|vboxnet|bridge|u?tun|tap|wg|zt)|virtual|vmware|tailscale|vpn",
    re.I,
)
"""The names of adapters that lead to containers, virtual machines and VPNs."""


class WebError(DeviceError):
    """The address cannot be listened on. The message is one line, fit for the user."""


def home_address() -> str | None:
    """This machine's likeliest address on the home network. Nothing is sent to find out."""
    candidates = [
        (bool(_VIRTUAL_ADAPTER.search(adapter.nice_name)), ipaddress.IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    ranked = sorted(
        (virtual, not address.is_private, not str(address).startswith("192.168."), address)
        for virtual, address in candidates
        if not (address.is_loopback or address.is_link_local)
    )
    return str(ranked[0][-1]) if ranked else None


def url_of(scheme: str, name: str, port: int) -> str:
    return f"{scheme}://{f'[{name}]' if ':' in name else name}:{port}"


def listen(host: str, ports: list[int]) -> socket.socket:
    """Listen on the first of `ports` that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, None, family)[0][4][0]
    except (OSError, UnicodeError):
        raise WebError(say("cannot listen on {host}: no such address", host=host)) from None
    for port in ports[:-1]:
        with suppress(OSError):
            return socket.create_server((address, port), family=family)
    try:
        return socket.create_server((address, ports[-1]), family=family)
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        fault = say(
            "cannot listen on port {port} of {host}: {cause}", port=ports[-1], host=host, cause=reason
        )
        advice = say("choose another with --port") if error.errno == errno.EADDRINUSE else ""
        raise WebError(joined("; ", [fault, advice])) from None


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
