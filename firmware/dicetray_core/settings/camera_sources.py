"""What a camera's name means, as `--camera` and the settings give it. Nothing here opens one."""

import re
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from dicetray_core.errors import DeviceError
from dicetray_messages import say

# People paste passwords as they are, so the login runs to the last @, unless that is in a query's value.
_ADDRESS = re.compile(
    r"""(?P<scheme>https?)://
    (?: (?! [^@/?:]+ (?::\d+)? (?:/[^@?]*)? \?[^@]*= ) (?P<login>.*)@ )?
    (?P<host>[^/?\#]*) (?P<rest>.*)""",
    re.I | re.S | re.X,
)
_ABOUT_THE_PICTURE = re.compile(
    r"(action|cam(era)?|channel|compression|f(rame)?rate|fps|quality|rate|res(olution)?|size|stream|subtype)=[\w.]*"
    r"|\d+x\d+",
    re.I,
)
"""The parts of a camera's query that are known to be no secret. Any other might be one."""
_SECRET = re.compile(r"pass|pw|secret|token|auth|key|login|user", re.I)
_WEBHOOK = re.compile(r"(?P<scheme>https?)://(?:[^/]*@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.I | re.S)


class Kind(StrEnum):
    PI = "pi"
    PHONE = "phone"
    VIRTUAL = "virtual"
    NONE = "none"
    WEBCAM = "webcam"
    STREAM = "stream"
    VIDEO = "video"


def kind_of(source: str) -> Kind:
    if source in (Kind.PI, Kind.PHONE, Kind.VIRTUAL, Kind.NONE):
        return Kind(source)
    if source.isascii() and source.isdigit() and len(source) <= 3:
        return Kind.WEBCAM
    return Kind.STREAM if "://" in source else Kind.VIDEO


def is_fixed(source: str) -> bool:
    """Whether the source is a real camera that stays where it is, and so can be calibrated."""
    return kind_of(source) in (Kind.PI, Kind.WEBCAM, Kind.STREAM)


def public_name(source: str) -> str:
    """The source without any password, fit for logs, pages and files."""
    return str(StreamAddress(source)) if kind_of(source) is Kind.STREAM else source


def without_secrets(address: str, *, camera: bool) -> str:
    """The address without a login, wherever it has one. A webhook keeps its path, which names it."""
    found = (_ADDRESS if camera else _WEBHOOK).fullmatch(address.strip())
    if not found:
        return address
    path, _, query = found["rest"].partition("?")
    if camera:
        path = "/" if "=" in path or _SECRET.search(path) else path
        kept = [part for part in query.split("&") if _ABOUT_THE_PICTURE.fullmatch(part)]
    else:
        kept = [part for part in query.split("&") if part and not _SECRET.search(part.partition("=")[0])]
    return f"{found['scheme']}://{found['host']}{path}{'?' * bool(kept)}{'&'.join(kept)}"


class StreamAddress:
    """A stream's address. It prints as its host alone, since the path and query may hold a password too."""

    def __init__(self, source: str) -> None:
        found = _ADDRESS.fullmatch(source.strip())
        try:
            parts = urlsplit(f"//{found['host']}") if found else None
            valid = parts is not None and bool(parts.hostname) and parts.port != 0
        except ValueError:
            valid = False
        if not (found and valid):
            raise DeviceError(say("give the address of an MJPEG stream, like http://192.168.1.20:8080/video"))
        self._site = f"{found['scheme'].lower()}://{found['host']}"
        self.url = self._site + found["rest"]
        self.may_hold_a_login = without_secrets(source, camera=True) != source.strip()
        user, _, password = (found["login"] or "").partition(":")
        self.login = (unquote(user), unquote(password)) if found["login"] else None

    def __str__(self) -> str:
        return self._site
