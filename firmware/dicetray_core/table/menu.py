"""The menu: pages of options, walked with the buttons."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from itertools import count

from dicetray_core.games.opponents import STRENGTHS, strength_of
from dicetray_core.table.events import Calibrate, Preferences, Teach
from dicetray_core.table.rematch import as_defined_now
from dicetray_core.table.view import Prompt
from dicetray_scorer import Change, Game, IllegalMove, Join, Leave
from dicetray_scorer.messages import say
from dicetray_scorer.seats import MAX_PLAYERS, Players, find_name

_STEPS = {"1": -1, "2": -1, "4": 1, "5": 1, "6": 1}
_TEAMS = ("Red", "Blue", "Gold", "Green", "Pink", "Grey")


class Action(Enum):
    REDO = auto()
    LAST_GAME = auto()
    TEACH = auto()
    REPORT = auto()


Choice = Game | Join | Leave | Change | Preferences | Teach | Calibrate | Action
Presets = Mapping[str, Callable[[], Game]]
"""By name, each with what starts its game."""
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
                raise IllegalMove(f"{label.lower()} is not on offer now")
            self._pages[-1] = self._pages[-1].opened_at(label)
            choice = self.press("keep")
        return choice

    def prompt(self) -> Prompt:
        page = self._pages[-1]
        text = f"{page.title}: {page.label}. 1 and 5 move, KEEP chooses, UNDO goes back."
        return Prompt(
            page.label,
            text,
            page.title,
            len(page.options) > 1,
            plain=say("{title}: {item}.", title=page.title, item=page.label),
        )


def main_page(
    game: Game,
    preferences: Preferences,
    games: Callable[[], Mapping[str, type[Game]]],
    *,
    redo: bool,
    last_game: bool,
    camera: bool,
    presets: Presets | None = None,
) -> Page:
    def start(players: Players, changes: Mapping[str, object] | None = None) -> Game:
        kind, rules = as_defined_now(game, games())
        return kind.start(players, rules.changed(changes or {}))

    options: dict[str, Page | Choice | Callable[[], Page | Choice] | None] = {
        "Redo": Action.REDO if redo else None,
        "Game": lambda: game_page(games(), game),
        "Preset": Page("Preset", presets) if presets else None,
        "Players": _asking(game, _players_page(start, game.fewest_players, game.members)),
        "Vs bot": _asking(game, _opponents_page(game, start)) if game.has_choices else None,
        "Teams": _asking(game, _teams_page(game, start))
        if game.has_teams and len(game.members) > 2
        else None,
        game.lengths[0].capitalize(): _length_page(game, start),
        "Rematch": partial(start, game.players),
        "Last game": Action.LAST_GAME if last_game else None,
        "Join": None if game.over else Join(_names(game.members, len(game.members) + 1)[-1]),
        "Leave": None if game.over else Page("Who?", {name: Leave(name) for name in game.members}),
        "Hints": Page(
            "Hints", {"On": replace(preferences, hints=True), "Off": replace(preferences, hints=False)}
        ).opened_at("On" if preferences.hints else "Off"),
        "Sound": Page(
            "Sound", {"On": replace(preferences, sound=True), "Off": replace(preferences, sound=False)}
        ).opened_at("On" if preferences.sound else "Off"),
        "Bright": Page(
            "Bright", {str(level): replace(preferences, brightness=level) for level in range(16)}
        ).opened_at(preferences.brightness),
        "Was wrong": Action.REPORT if camera else None,
        "Teach": Page("Teach", {"Begin": Action.TEACH, "Forget": Teach("undo")}) if camera else None,
        "Calibrate": Calibrate() if camera else None,
    }
    page = Page("Menu", {label: option for label, option in options.items() if option is not None})
    return page.opened_at("Rematch") if game.over and not redo else page


def game_page(games: Mapping[str, type[Game]], game: Game) -> Page:
    """A game chosen here begins with its default settings."""
    options = {}
    for each in games.values():
        for style in each.styles or ("",):
            label = f"{each.title} {style}".strip()
            label = f"{label} ({each.name})" if label in options else label  # An own game may take any title.
            rules = each.defaults.changed({"style": style} if style else {})
            options[label] = partial(
                _players_page, partial(each.start, rules=rules), each.fewest_players, game.members
            )
    return Page("Game", options)


def _players_page(start: Starter, fewest: int, present: tuple[str, ...]) -> Page:
    options = {str(size): partial(start, _names(present, size)) for size in range(fewest, MAX_PLAYERS + 1)}
    return Page("Players", options).opened_at(len(present))


def _opponents_page(game: Game, start: Starter) -> Page:
    """The first person at the table against the computer."""
    (person,) = _names((name for name in game.members if not strength_of(name)), 1)
    return Page("Vs bot", {each: partial(start, [person, f"{each} Bot"]) for each in STRENGTHS})


def _teams_page(game: Game, start: Starter) -> Page:
    def dealt(teams: int) -> Players:
        # Team-mates sit apart, so dealing them out in seating order gives the teams back.
        return {_TEAMS[n]: game.members[n::teams] for n in range(teams)} or game.members

    sizes = range(2, (len(game.members) + 1) // 2 + 1)
    return Page("Teams", {str(size or "None"): partial(start, dealt(size)) for size in (*sizes, 0)})


def _length_page(game: Game, start: Starter) -> Page | None:
    """A game that is under way keeps its scores where it can, and offers only the values that allow that."""
    setting, values = game.lengths
    if len(values) < 2:
        return None
    if game.changeable and _is_under_way(game):
        changes = (Change(setting, str(value)) for value in values)
        page = Page(setting.capitalize(), {each.value: each for each in changes if game.allows(each)})
    else:
        restarts = {str(value): partial(start, game.players, {setting: value}) for value in values}
        page = _asking(game, Page(setting.capitalize(), restarts))
    return page.opened_at(getattr(game.rules, setting)) if page.options else None


def _asking(game: Game, page: Page) -> Page:
    """Its options start the game afresh, though they do not say so. With scores at stake, each asks first."""
    if not _is_under_way(game):
        return page
    return replace(
        page, options={label: Page("Restart?", {"Yes": start}) for label, start in page.options.items()}
    )


def _is_under_way(game: Game) -> bool:
    return game.last is not None and not (game.over or game.endless)


def _names(present: Iterable[str], size: int) -> list[str]:
    """Those present, and numbered players for the rest."""
    names = list(present)[:size]
    while len(names) < size:
        numbered = (f"P{number}" for number in count(len(names) + 1))
        names.append(next(name for name in numbered if not find_name(name, names)))
    return names
