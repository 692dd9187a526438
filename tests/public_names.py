"""List what dicetray promises to keep working. `make public-names` writes it to public_names.txt."""

import dataclasses
import enum
import inspect
import re
from importlib import import_module

import click

from dicetray_firmware.web.routes import ROUTES
from dicetray_scorer import GAMES
from tests.manual.pages import commands

HEADING = """\
# What dicetray promises to keep working for good. Lines are added, and never taken away.
# tests/test_public_names.py holds the code to this list, and `make public-names` writes it anew."""
PACKAGES = (
    "dicetray_scorer",
    "dicetray_scorer.authoring",
    "dicetray_scorer.odds",
    "dicetray_vision",
    "dicetray_models",
    "dicetray_firmware",
)
PARTLY_PUBLIC = {
    "Game": "allows counts defaults last name over play players rematch rules score scores start status"
    " side_to_play summary to_play turn_points winners",
    "Rules": "changed",
    "Turn": "choices counts ending hand opening points result rules score thrown tiles",
    **dict.fromkeys(
        ("BestHand", "BestTakesPot", "LowestPays", "Race", "RoundRace", "Totals"), "scores status"
    ),
    **dict.fromkeys(("Number", "Switch"), "about default name"),
    "Advice": "best exact measure options",
    "Duel": "solve",
    "Solitaire": "mean_score solve",
}
"""Of these classes, only the members that docs/library.md gives are promised. The rest are the tray's own."""
THE_PAGES_OWN = ("/static", "/page/")


def python_names():
    for package in PACKAGES:
        module = import_module(package)
        for name in sorted(getattr(module, "__all__", ())):
            yield from (f"{package}.{line}" for line in _describe(name, getattr(module, name)))


def command_line():
    for path, command in commands().items():
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        yield " ".join([path, *map(_argument, arguments)])
        for option in command.params:
            if isinstance(option, click.Option):
                value = "" if option.is_flag else f" {_choices(option) or 'VALUE'}{'...' * option.multiple}"
                yield from (f"{path} {flag}{value}" for flag in option.opts)


def game_settings():
    for game in GAMES.values():
        yield from (f"{game.name} {each.name}={each.default}" for each in game.defaults.settings())


def http_routes():
    paths = sorted((re.sub(r":[^/]*\}", "}", route.path), route.method) for route in ROUTES)
    return [f"{method} {path}" for path, method in paths if not path.startswith(THE_PAGES_OWN)]


def listing():
    parts = {
        "Python": python_names(),
        "Commands and flags": command_line(),
        "Games, and their settings with the defaults": game_settings(),
        "HTTP": http_routes(),
    }
    return "\n\n".join([HEADING, *("\n".join([f"# {title}", *lines]) for title, lines in parts.items())])


def _describe(name, thing):
    if inspect.isfunction(thing):
        yield name + _signature(thing)
    elif not inspect.isclass(thing) or not thing.__module__.startswith("dicetray"):
        yield name
    elif issubclass(thing, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in thing)
    elif issubclass(thing, Exception):
        yield f"{name}, a kind of {thing.__base__.__name__}"
    else:
        yield name + _construction(thing)
        for member in _members(thing):
            value = getattr(thing, member, None)
            is_method = inspect.isroutine(value) and callable(value)
            yield f"{name}.{member}{_signature(value) if is_method else ''}"


def _construction(kind):
    made_with = _signature(kind.__init__)
    if kind.__name__ == "Duel":  # The arguments after the first are for the tray's cache.
        return made_with.partition(",")[0] + ")"
    return "" if kind.__name__ in PARTLY_PUBLIC else made_with


def _members(kind):
    ours = [each for each in kind.__mro__ if each.__module__.startswith("dicetray")]
    names = {name for each in ours for name in (*vars(each), *inspect.get_annotations(each))}
    if not dataclasses.is_dataclass(kind) and inspect.isfunction(kind.__init__):
        names.update(re.findall(r"self\.(\w+)(?:: [^=\n]+)? = ", inspect.getsource(kind.__init__)))
    if kind.__name__ in PARTLY_PUBLIC:
        names &= set(PARTLY_PUBLIC[kind.__name__].split())
    return sorted(name for name in names if not name.startswith("_"))


def _signature(function):
    """Without the types, whose spelling changes with Python and numpy."""
    parameters = inspect.signature(function).parameters.values()
    public = [each for each in parameters if each.name != "self" and not each.name.startswith("_")]
    text = str(inspect.Signature([each.replace(annotation=each.empty) for each in public]))
    return re.sub(r"<function .*? at 0x\w+>", "...", text)


def _argument(argument):
    words = (_choices(argument) or argument.name.upper()) + "..." * (argument.nargs == -1)
    return words if argument.required else f"[{words}]"


def _choices(parameter):
    return "|".join(getattr(parameter.type, "choices", ()))


if __name__ == "__main__":
    print(listing())
