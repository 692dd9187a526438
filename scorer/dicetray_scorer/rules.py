"""A game's declaration with a value for each of its settings."""

from collections.abc import Callable, Mapping
from dataclasses import FrozenInstanceError, replace
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, Self, TypeVar, cast

from dicetray_messages import Message, face_in_words, say
from dicetray_scorer.combinations import Combination, PointsOption
from dicetray_scorer.dice import Dice
from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import Choice, FaceValue, Number
from dicetray_scorer.patterns import Pattern, Values
from dicetray_scorer.text import identifier

if TYPE_CHECKING:
    from dicetray_scorer.game import Game

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Setting(NamedTuple):
    name: str
    value: str
    default: str
    about: str
    words: tuple[str, ...]
    """What may be typed for a choice. These are English in every language."""


class Rules:
    """Immutable, with the settings as attributes. Each engine subclasses it, to add how dice score."""

    roll_off = final_round = exact_target = False
    ranks = False
    """Hands are compared by more than their points."""

    declared: "type[Game]"
    by_name: Mapping[str, Any]
    _values: tuple[object, ...]
    _hash: int

    def __init__(self, declared: "type[Game]", values: tuple[object, ...]) -> None:
        by_name = dict(zip((option.name for option in declared.options), values, strict=True))
        vars(self).update(declared.fixed, declared=declared, by_name=by_name)
        vars(self).update(_values=values, _hash=hash((declared, values)))
        for option in declared.options:
            # An author may give a line or a face any name, and that must not hide one of ours.
            if not (isinstance(option, PointsOption | FaceValue) and hasattr(self, option.name)):
                vars(self)[option.name] = by_name[option.name]

    def __contains__(self, name: str) -> bool:
        """Whether it has this setting, and not merely a line of that name."""
        return any(each.name == name and type(each) is Number for each in self.declared.options)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    if TYPE_CHECKING:

        def __getattr__(self, setting: str) -> Any: ...

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and (self.declared, self._values) == (other.declared, other._values)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.declared, self._values)

    def __repr__(self) -> str:
        return (
            f"<{self.game_name} rules: {' '.join(f'{each.name}={each.value}' for each in self.settings())}>"
        )

    def changed(self, settings: Mapping[str, object]) -> Self:
        """These rules with some settings changed. Values may be given as people type them."""
        options = {option.name: option for option in self.declared.options}
        values = dict(self.by_name)
        for key, value in settings.items():
            if (name := identifier(key)) not in options:
                raise ScorerError(unknown("setting", key.strip(), options))
            values[name] = options[name].read(value)
        after = tuple(values.values())
        return self if after == self._values else cast(Self, _shared(self.declared, after))

    def settings(self) -> list[Setting]:
        return [
            Setting(
                option.name,
                option.shown(value),
                option.shown(option.default),
                option.about,
                option.words if isinstance(option, Choice) else (),
            )
            for option, value in zip(self.declared.options, self._values, strict=True)
        ]

    def check_ending(self) -> None:
        """Raise `ScorerError` if a game under these rules can never end."""

    def explain_turn(self) -> list[Message]:
        return []

    def rank(self, points: int) -> tuple[int, ...]:
        return (-points if self.declared.lowest_wins else points,)

    @property
    def opening_score(self) -> int:
        return int(self.chips) if "chips" in self else 0

    @property
    def game_name(self) -> str:
        return self.declared.name

    @property
    def handful(self) -> Dice:
        return self.declared.dice

    @property
    def face_chances(self) -> dict[str, float]:
        """How often each face is taken to come up."""
        dice = self.handful
        weights = self.chances if dice.kind == "astragali" else [1] * len(dice.faces)
        if dice.kind == "moguls":
            weights = [self.faces.count(face) for face in dice.faces]
        return {face: weight / sum(weights) for face, weight in zip(dice.faces, weights, strict=True)}

    @cached_property
    def face_values(self) -> Values:
        """What each face counts, by the names that `named` gives."""
        tables = self.declared.value_tables
        if "" not in tables:
            return tables[self.values]
        options = (each for each in self.declared.options if isinstance(each, FaceValue))
        return {**tables[""], **{each.name: self.by_name[each.name] for each in options}}

    def named(self, faces: Faces) -> Faces:
        """The faces as the definition calls them."""
        return tuple(self.declared.face_names.get(face, face) for face in faces)

    def face_in_words(self, name: str) -> str:
        """Of a name that `named` gives."""
        is_own = self.declared.face_names and self.declared.own
        return name if is_own else face_in_words(name)

    def value_of(self, face: str) -> int:
        return self.face_values[self.declared.face_names.get(face, face)]

    def dice_fitting(self, pattern: Pattern, faces: Faces) -> Faces:
        """Every die that shows a face which is part of some fit."""
        fitting = set[str]().union(*pattern.matches(self.named(faces), self.face_values))
        return tuple(face for face, name in zip(faces, self.named(faces), strict=True) if name in fitting)

    @cached_property
    def combinations(self) -> tuple[Combination, ...]:
        """The declared combinations, with the points that the settings give them."""
        options = {each.name: each for each in self.declared.options if isinstance(each, PointsOption)}
        return tuple(
            replace(each, points=options[each.name].points(self.by_name[each.name]))
            if each.name in options
            else each
            for each in self.declared.combinations
        )


def cached_method(method: Callable[Concatenate[Any, _P], _T]) -> cached_property[Callable[_P, _T]]:
    """Unlike `cache`, it keeps the results with the rules that they are for, and frees them with those."""
    return cached_property(lambda rules: cast(Any, cache(partial(method, rules))))


@lru_cache(maxsize=64)
def _shared(declared: "type[Game]", values: tuple[object, ...]) -> Rules:
    """Rules remember the scores that they have worked out, so games with the same settings share them."""
    return declared.rules_type(declared, values)


def split_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ScorerError(say("a setting is written KEY=VALUE, not {text}", text=quoted(text.strip())))
    return key.strip(), value.strip()
