"""Opening a network camera's stream. Such cameras lock an account after about five wrong logins."""

import base64
import hashlib
import http.client
import re
import urllib.request
from collections.abc import Callable
from urllib.error import HTTPError

from dicetray_core.settings.camera_sources import StreamAddress
from dicetray_firmware.devices.device import DeviceError
from dicetray_messages import joined, say

SILENCE_SECONDS = 4.0
_HASHES = {"SHA-512-256": "sha512_256", "SHA-256": "sha256", "MD5": "md5"}
"""The hashes of Digest authentication, the strongest first."""
_AGAIN = say("It is not tried again until the camera is chosen anew")


class LoginRefused(DeviceError):
    """The camera must not be tried again, since that would count as one more wrong login."""


class _Digest(urllib.request.HTTPDigestAuthHandler):
    def get_algorithm_impls(self, algorithm: str) -> tuple[Callable[[str], str], Callable[[str, str], str]]:
        """Add SHA-256 and SHA-512-256, which urllib lacks before Python 3.14."""

        def hashed(text: str) -> str:
            return hashlib.new(_HASHES[algorithm.upper()], text.encode()).hexdigest()

        return hashed, lambda secret, data: hashed(f"{secret}:{data}")


def open_stream(address: StreamAddress) -> http.client.HTTPResponse:
    """The login is sent once, and only in the form that the camera asks for. Raises `DeviceError`."""
    camera = {"address": str(address)}
    try:
        try:
            response = _get(address)
        except HTTPError as error:
            if error.code != 401 or not address.login:
                raise
            error.close()
            response = _get(address, _authorization(address, error.headers.get_all("WWW-Authenticate") or []))
    except HTTPError as error:
        error.close()
        if error.code in (401, 403):
            fault = say(
                "the camera at {address} wants the right login: give it as http://USER:PASSWORD@HOST/…",
                **camera,
            )
            raise LoginRefused(joined(". ", [fault, _AGAIN])) from None
        fault = say(
            "the camera at {address} answers with status {status}: check the rest of its address",
            status=error.code,
            **camera,
        )
        raise DeviceError(fault) from None
    if response.headers.get_content_type() not in ("text/html", "text/plain", "text/xml", "image/jpeg"):
        return response
    response.close()
    fault = say(
        "the camera at {address} gives no MJPEG stream at that address: it often ends in /video", **camera
    )
    if address.may_hold_a_login:  # Some cameras say that a password is wrong on an ordinary page.
        raise LoginRefused(joined(". ", [say("{fault}, or the login is wrong", fault=fault), _AGAIN]))
    raise DeviceError(fault)


def _get(address: StreamAddress, authorization: str = "") -> http.client.HTTPResponse:
    request = urllib.request.Request(address.url)
    if authorization:
        request.add_unredirected_header("Authorization", authorization)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # A camera is never behind a proxy.
    response: http.client.HTTPResponse = opener.open(request, timeout=SILENCE_SECONDS)
    return response


def _authorization(address: StreamAddress, headers: list[str]) -> str:
    assert address.login
    offers = [each for header in headers for each in re.split(r"(?i),\s*(?=(?:basic|digest)\s)", header)]
    digests = [
        urllib.request.parse_keqv_list(
            list(filter(None, urllib.request.parse_http_list(each[len("digest ") :])))
        )
        for each in offers
        if each.lower().startswith("digest ")
    ]
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, str(address), *address.login)
    for algorithm in _HASHES:
        for challenge in (each for each in digests if each.get("algorithm", "MD5").upper() == algorithm):
            challenge |= {"qop": challenge["qop"].replace(" ", "")} if "qop" in challenge else {}
            if answer := _Digest(passwords).get_authorization(urllib.request.Request(address.url), challenge):
                return f"Digest {answer}"
    if digests or not all(each.lower().startswith("basic") for each in offers):
        raise LoginRefused(
            say(
                "the camera at {address} wants a kind of login that the tray cannot give: "
                "set it to Digest with SHA-256 or MD5",
                address=str(address),
            )
        )
    return "Basic " + base64.b64encode(":".join(address.login).encode()).decode()
