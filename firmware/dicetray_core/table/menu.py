"""The menu: pages of options, walked with the buttons."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from dicetray_core.games.opponents import strength_of
from dicetray_core.table.events import Calibrate, Care, Preferences, Teach
from dicetray_core.table.view import Prompt
from dicetray_messages import capital, joined, say, say_in, term, uncapital
from dicetray_scorer import Change, Game, IllegalMove, Join, Leave, Rules
from dicetray_scorer.seats import MAX_PLAYERS, Players, find_name

_STEPS = {"1": -1, "2": -1, "4": 1, "5": 1, "6": 1}
_TEAMS = ("Red", "Blue", "Gold", "Green", "Pink", "Grey")

# A refusal names these in mid-sentence, so their capitals can be taken off again.
# Translators: in the menu. It plays an undone move again.
REDO = capital(say_in("LEDs", "redo"))
# Translators: in the menu. It goes back to the game before this one.
LAST_GAME = capital(say_in("LEDs", "last game"))
# Translators: in the menu. The owner teaches the tray to read their dice.
TEACH = capital(say_in("LEDs", "teach"))
# Translators: in the menu. It starts a game against the computer.
_VS_BOT = say_in("LEDs", "Vs bot")
_GAME, _PRESET = say_in("LEDs", "Game"), say_in("LEDs", "Preset")
_PLAYERS, _IN_TEAMS = say_in("LEDs", "Players"), say_in("LEDs", "Teams")
_ON, _OFF = say_in("LEDs", "On"), say_in("LEDs", "Off")
# Translators: this, "Medium" and "Hard" are how well the computer plays.
_STRENGTHS = say_in("LEDs", "Easy"), say_in("LEDs", "Medium"), say_in("LEDs", "Hard")


class Action(Enum):
    REDO = auto()
    LAST_GAME = auto()
    TEACH = auto()
    REPORT = auto()


class Prefer(NamedTuple):
    """One preference alone, since the page may change the others while the menu is open."""

    name: str
    value: Any


Choice = Game | Join | Leave | Change | Prefer | Teach | Calibrate | Care | Action
Presets = Mapping[str, Callable[[], Game]]
"""The function that starts each preset's game, by the preset's name."""
Starter = Callable[..., Game]
"""Starts a game for some players, and perhaps with some settings changed."""


@dataclass(frozen=True)
class Page:
    title: str
    options: "Mapping[str, Page | Choice | Callable[[], Page | Choice]]"
    """A function stands for what is too slow to make until it is chosen."""
    at: int = 0

    @property
    def label(self) -> str:
        return list(self.options)[self.at]

    def opened_at(self, label: object) -> "Page":
        return replace(self, at=list(self.options).index(str(label))) if str(label) in self.options else self


class Menu:
    def __init__(self, page: Page) -> None:
        self._pages = [page]

    @property
    def closed(self) -> bool:
        return not self._pages

    def press(self, button: str) -> Choice | None:
        page = self._pages[-1]
        if button in _STEPS:
            self._pages[-1] = replace(page, at=(page.at + _STEPS[button]) % len(page.options))
        elif button == "undo":
            self._pages.pop()
        elif button == "bank":
            self._pages.clear()
        else:
            option = page.options[page.label]
            chosen = option() if callable(option) else option
            if not isinstance(chosen, Page):
                self._pages.clear()
                return chosen
            self._pages.append(chosen)
        return None

    def pick(self, labels: Iterable[str]) -> Choice | None:
        choice = None
        for label in labels:
            if label not in self._pages[-1].options:
                raise IllegalMove(say("{item} is not on offer now", item=uncapital(label)))
            self._pages[-1] = self._pages[-1].opened_at(label)
            choice = self.press("keep")
        return choice

    def prompt(self) -> Prompt:
        page = self._pages[-1]
        plain = say("{title}: {item}.", title=page.title, item=page.label)
        text = joined(" ", [plain, say("1 and 5 move, KEEP chooses, UNDO goes back.")])
        return Prompt(page.label, text, page.title, len(page.options) > 1, plain)


def main_page(
    game: Game,
    preferences: Preferences,
    games: Callable[[], Mapping[str, type[Game]]],
    *,
    redo: bool,
    last_game: bool,
    camera: bool,
    virtual: bool,
    installed: bool = False,
    presets: Presets | None = None,
) -> Page:
    def start(players: Players, changes: Mapping[str, object] | None = None) -> Game:
        kind, rules = as_defined_now(game, games())
        return kind.start(players, rules.changed(changes or {}))

    def switch(title: str, name: str) -> dict[str, Page]:
        page = Page(title, {_ON: Prefer(name, value=True), _OFF: Prefer(name, value=False)})
        return {title: page.opened_at(_ON if getattr(preferences, name) else _OFF)}

    # Translators: in the menu. It sets the brightness of the LEDs.
    bright = say_in("LEDs", "Bright")
    levels = {str(level): Prefer("brightness", level) for level in range(16)}
    begin: dict[str, Choice] = {say_in("LEDs", "Begin"): Action.TEACH} if camera else {}
    lessons = Page(TEACH, {**begin, say_in("LEDs", "Forget"): Teach("undo")})
    newcomer = Join(_names(game.members, len(game.members) + 1)[-1])
    leavers = Page(say_in("LEDs", "Who?"), {name: Leave(name) for name in game.members})
    length = capital(term("setting", game.lengths[0]))
    options: dict[str, Page | Choice | Callable[[], Page | Choice] | None] = {
        REDO: Action.REDO if redo else None,
        _GAME: lambda: game_page(games(), game),
        _PRESET: Page(_PRESET, presets) if presets else None,
        _PLAYERS: _asking(game, _players_page(start, game.fewest_players, game.members)),
        _VS_BOT: _asking(game, _opponents_page(game, start)) if game.has_choices else None,
        _IN_TEAMS: _asking(game, _teams_page(game, start)) if game.has_teams and game.members[2:] else None,
        length: _length_page(length, game, start),
        say_in("LEDs", "Rematch"): partial(start, game.players),
        LAST_GAME: Action.LAST_GAME if last_game else None,
        # Translators: in the menu. One more player joins the game.
        say_in("LEDs", "Join"): None if game.over else newcomer,
        # Translators: in the menu. A player leaves the game.
        say_in("LEDs", "Leave"): None if game.over else leavers,
        **switch(say_in("LEDs", "Hints"), "hints"),
        **switch(say_in("LEDs", "Sound"), "sound"),
        bright: Page(bright, levels).opened_at(preferences.brightness),
        # Translators: in the menu. It saves a report that the tray misread a throw.
        say_in("LEDs", "Was wrong"): Action.REPORT if camera else None,
        TEACH: None if virtual else lessons,
        say_in("LEDs", "Calibrate"): Calibrate() if camera else None,
        **{page.title: page if installed else None for page in _care_pages()},
    }
    page = Page(
        say_in("LEDs", "Menu"), {label: option for label, option in options.items() if option is not None}
    )
    return page.opened_at("Rematch") if game.over and not redo else page


def _care_pages() -> list[Page]:
    # Translators: in the menu. It shows where the tray's page is.
    address = say_in("LEDs", "Address")
    # Translators: in the menu. The tray makes a Wi-Fi network of its own.
    hotspot = say_in("LEDs", "Hotspot")
    # Translators: in the menu. The whole tray shuts down and starts again.
    reboot = say_in("LEDs", "Reboot")
    # Translators: in the menu. It leads to switching the tray off.
    power = say_in("LEDs", "Power")
    return [
        Page(say_in("LEDs", "Wi-Fi"), {address: Care("address"), hotspot: Care("hotspot")}),
        Page(power, {say_in("LEDs", "Shut down"): Care("shutdown"), reboot: Care("restart")}),
    ]


def as_defined_now(game: Game, games: Mapping[str, type[Game]]) -> tuple[type[Game], Rules]:
    """The game's present definition and rules. If an own game was edited, only its house rules carry over."""
    kind = games.get(game.name, type(game))
    if kind.definition == game.definition:
        return type(game), game.rules
    known = {setting.name for setting in kind.defaults.settings()}
    house_rules = (each for each in game.rules.settings() if each.value != each.default)
    return kind, kind.defaults.changed({each.name: each.value for each in house_rules if each.name in known})


def game_page(games: Mapping[str, type[Game]], game: Game) -> Page:
    """A game chosen here begins with its default settings."""
    options: dict[str, Callable[[], Page]] = {}
    for each in games.values():
        styles = (option.choice_titles for option in each.defaults.declared.options if option.name == "style")
        titles = next(styles, {})
        for style in each.styles or ("",):
            label = joined(" ", [each.title, titles.get(style, style)])
            if label in options:  # An own game may take any title.
                label = say("{title} ({name})", title=label, name=each.name)
            rules = each.defaults.changed({"style": style} if style else {})
            options[label] = partial(
                _players_page, partial(each.start, rules=rules), each.fewest_players, game.members
            )
    return Page(_GAME, options)


def _players_page(start: Starter, fewest: int, present: tuple[str, ...]) -> Page:
    options = {str(size): partial(start, _names(present, size)) for size in range(fewest, MAX_PLAYERS + 1)}
    return Page(_PLAYERS, options).opened_at(len(present))


def _opponents_page(game: Game, start: Starter) -> Page:
    """The first person at the table against the computer."""
    (person,) = _names((name for name in game.members if not strength_of(name)), 1)
    return Page(_VS_BOT, {each: partial(start, [person, f"{each} Bot"]) for each in _STRENGTHS})


def _teams_page(game: Game, start: Starter) -> Page:
    def dealt(teams: int) -> Players:
        # Team-mates sit apart, so dealing them out in seating order gives the teams back.
        return {_TEAMS[n]: game.members[n::teams] for n in range(teams)} or game.members

    sizes = range(2, (len(game.members) + 1) // 2 + 1)
    # Translators: in the menu, for no teams.
    labels = {str(size): size for size in sizes} | {say_in("LEDs", "None"): 0}
    return Page(_IN_TEAMS, {label: partial(start, dealt(size)) for label, size in labels.items()})


def _length_page(title: str, game: Game, start: Starter) -> Page | None:
    """A game that is under way keeps its scores where it can, and offers only the values that allow that."""
    setting, values = game.lengths
    if len(values) < 2:
        return None
    if game.changeable and _is_under_way(game):
        changes = (Change(setting, str(value)) for value in values)
        page = Page(title, {each.value: each for each in changes if game.allows(each)})
    else:
        restarts = {str(value): partial(start, game.players, {setting: value}) for value in values}
        page = _asking(game, Page(title, restarts))
    return page.opened_at(getattr(game.rules, setting)) if page.options else None


def _asking(game: Game, page: Page) -> Page:
    """Make each of a page's options ask "Restart?" first, if restarting would lose scores."""
    if not _is_under_way(game):
        return page
    question, yes = say_in("LEDs", "Restart?"), say_in("LEDs", "Yes")
    return replace(
        page, options={label: Page(question, {yes: start}) for label, start in page.options.items()}
    )


def _is_under_way(game: Game) -> bool:
    return game.last is not None and not (game.over or game.endless)


def _names(present: Iterable[str], size: int) -> list[str]:
    """The names of those present, filled up to `size` with numbered players."""
    names = list(present)[:size]
    while len(names) < size:
        numbered = (f"P{number}" for number in count(len(names) + 1))
        names.append(next(name for name in numbered if not find_name(name, names)))
    return names
