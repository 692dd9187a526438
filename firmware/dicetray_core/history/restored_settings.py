"""Which of a backup's settings a tray takes."""

from dataclasses import dataclass

from dicetray_core.settings import Settings
from dicetray_core.settings.camera_sources import Kind, kind_of, without_secrets
from dicetray_core.settings.schema import MOST_ADDRESSES, by_name
from dicetray_messages import say, say_in

_OF_ONE_TRAY = {
    "pins": say_in("in a backup", "wiring"),
    "display": say_in("in a backup", "wiring"),
    "camera": say_in("in a backup", "camera settings"),
    "web.webhooks": say_in("in a backup", "webhooks"),
    "web": say_in("in a backup", "network settings"),
}
"""The sections and entries that describe one tray's hardware or network, with what a message calls them."""


@dataclass(frozen=True)
class Merged:
    changes: dict[str, object]
    left_out: list[str]
    notes: list[str]


def merged_settings(ours: Settings, theirs: Settings, *, hardware: bool) -> Merged:
    """Take the backup's settings, but keep preferences that were changed here, and the logins here."""
    here, usual, changes = by_name(ours), by_name(Settings()), {}
    left_out, notes = list[str](), list[str]()
    for name, value in by_name(theirs).items():
        wanted = _joined(name, here[name], value)
        called = _OF_ONE_TRAY.get(name) or _OF_ONE_TRAY.get(name.partition(".")[0])
        if wanted == here[name]:
            continue
        if name == "kiosk":  # Its PIN is in no backup, so the page could never unlock it.
            notes += [say("Its tray was locked as a kiosk, and this one is left unlocked.")] if wanted else []
        elif hardware if called else here[name] == usual[name]:
            changes[name] = wanted
        elif called and wanted != usual[name]:
            left_out.append(called)
    if "web.webhooks" in changes or kind_of(str(changes.get("camera.source"))) is Kind.STREAM:
        notes.append(
            say("A backup holds no passwords: if its camera or a webhook needs one, give that address again.")
        )
    return Merged(changes, left_out, notes)


def _joined(name: str, ours: object, theirs: object) -> object:
    """The value to restore. Our address stays if only its secrets differ, and lists of them are joined."""
    if name == "camera.source" and isinstance(ours, str) and isinstance(theirs, str):
        return ours if without_secrets(ours, camera=True) == without_secrets(theirs, camera=True) else theirs
    if name.startswith("web.") and isinstance(ours, tuple) and isinstance(theirs, tuple):
        known = {without_secrets(each, camera=False) for each in ours}
        new = (each for each in theirs if without_secrets(each, camera=False) not in known)
        return (*ours, *new)[:MOST_ADDRESSES]
    return theirs
