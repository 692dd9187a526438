"""Calls to the system's services over D-Bus. `hardware/system/dicetray.rules` names the allowed ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from dicetray_core.errors import DeviceError
from dicetray_messages import say

ANSWER_SECONDS = 25


class Refused(DeviceError):
    """The service answered with an error."""


@dataclass(frozen=True)
class Service:
    name: str
    connection: Any

    def call(self, path: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        """Call a method, which is named with its interface. Gives its first result."""
        interface, _, member = method.rpartition(".")
        message = new_method_call(DBusAddress(path, self.name, interface), member, signature, arguments)
        try:
            results = unwrap_msg(self.connection.send_and_get_reply(message, timeout=ANSWER_SECONDS))
        except DBusErrorResponse as error:
            raise Refused(say("the system refused: {cause}", cause=" ".join(error.data))) from None
        return results[0] if results else None

    def properties(self, path: str, interface: str) -> dict[str, Any]:
        return plain(self.call(path, "org.freedesktop.DBus.Properties.GetAll", "s", interface))


def plain(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, (_, value) in variants.items()}


@contextmanager
def service(name: str) -> Iterator[Service]:
    try:
        with open_dbus_connection("SYSTEM") as connection:
            yield Service(name, connection)
    except OSError as error:
        raise DeviceError(say("the system does not answer: {cause}", cause=str(error))) from None
