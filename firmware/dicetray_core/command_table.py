"""The one table of commands. A command is a function, whose signature declares its arguments.

Keyword-only arguments come as JSON, and the others as words in the address. The host supplies any parameter
that is named in `GIVEN`. A command may return an event for the table, a `File`, or data for JSON.
"""

import inspect
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from dicetray_core.errors import Refusal, uncapitalised
from dicetray_core.roles import Role
from dicetray_messages import say
from dicetray_scorer.errors import quoted
from dicetray_vision.dice import Picture

GIVEN = ("core", "t", "role", "content", "codec", "site", "request")
MOST_BYTES = 16_000

Function = TypeVar("Function", bound=Callable[..., object])
Result = TypeVar("Result")
Steps = Generator[Callable[[], Any], Any, Result]
"""A command that has slow work yields it, and is sent the result. The host may do it on any thread."""


def slowly(work: Callable[[], Result]) -> Steps[Result]:
    """Hand slow work to the host. The work must not touch the core, since play goes on meanwhile."""
    result: Result = yield work
    return result


@dataclass(frozen=True)
class Done:
    result: object


def advanced(steps: Steps[object], last_result: object = None) -> Callable[[], object] | Done:
    """Run a command up to its next slow work. `Done` replaces `StopIteration`, which no future can carry."""
    try:
        return steps.send(last_result)
    except StopIteration as end:
        return Done(end.value)


@dataclass(frozen=True)
class Call:
    t: float
    name: str
    arguments: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class File:
    content: bytes
    media_type: str
    name: str | None = None
    """With a name, even an empty one, a browser saves the file instead of showing it."""


class Codec(Protocol):
    """How pictures travel between a host and its page."""

    def photo(self, content: bytes) -> Picture: ...
    def file(self, picture: Picture) -> File: ...


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    method: str
    path: str
    role: Role
    most_bytes: int = MOST_BYTES
    busy: str = ""
    """With this text, the command runs one call at a time, and a second call is refused with the text."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def arguments(self, address: Mapping[str, str], body: bytes) -> dict[str, object]:
        """Validate a request's arguments. Any JSON may add the `version` of the state that it is for."""
        try:
            found = dict(self._in_address.model_validate(dict(address)))
            if "content" in self.parameters:
                return found | {"content": body}
            return found | dict(
                self._in_json.model_validate_json(body.removeprefix(b"\xef\xbb\xbf") or b"{}")
            )
        except ValidationError as error:
            fault = error.errors()[0]
            where = quoted(fault["loc"][0]) if fault["loc"] else say("the body")
            raise Refusal(
                400, say("{place}: {fault}", place=where, fault=uncapitalised(fault["msg"]))
            ) from None

    def called(self, given: Mapping[str, object]) -> Any:
        return self.function(**{name: given[name] for name in self.parameters if name in given})

    @cached_property
    def _in_address(self) -> type[BaseModel]:
        return create_model("Address", **self._fields(inspect.Parameter.POSITIONAL_OR_KEYWORD))

    @cached_property
    def _in_json(self) -> type[BaseModel]:
        fields = self._fields(inspect.Parameter.KEYWORD_ONLY)
        fields["version"] = (str | None, None)
        return create_model("Body", __config__=ConfigDict(strict=True, extra="forbid"), **fields)

    def _fields(self, kind: object) -> dict[str, Any]:
        return {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.parameters.items()
            if each.kind is kind and name not in GIVEN
        }


COMMANDS: dict[str, Command] = {}
"""Every command, by the name of its function. A host adds the commands for its own devices."""


def command(
    route: str, role: Role, most_bytes: int = MOST_BYTES, busy: str = ""
) -> Callable[[Function], Function]:
    """Declare a command, with a route like "POST /api/press" and the lowest role that may call it."""

    def declare(function: Function) -> Function:
        method, path = route.split()
        assert function.__name__ not in COMMANDS
        COMMANDS[function.__name__] = Command(function, method, path, role, most_bytes, busy)
        return function

    return declare
