"""What a game declares, and those declarations with a value for each setting."""

from collections.abc import Mapping
from dataclasses import FrozenInstanceError, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from dicetray_scorer.combinations import Combination, PointsOption
from dicetray_scorer.dice import Dice, shares
from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.moves import Faces
from dicetray_scorer.options import FaceValue, Option, as_text
from dicetray_scorer.patterns import Values
from dicetray_scorer.text import identifier


class Setting(NamedTuple):
    name: str
    value: str
    default: str
    about: str


@dataclass(frozen=True)
class Declaration:
    """All that a game says of itself. It follows from the name and the text, so only those are compared."""

    name: str
    text: str
    dice: Dice = field(compare=False)
    options: tuple[Option, ...] = field(compare=False)
    combinations: tuple[Combination, ...] = field(default=(), compare=False)
    fixed: Mapping[str, object] = field(default_factory=dict, compare=False)
    """What its engine needs to know, and no setting changes."""
    face_names: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What each face is called, where ordinary dice stand in for others."""
    value_tables: Mapping[str, Values] = field(default_factory=dict, compare=False)
    """One for each choice of the setting `values`, or else just one, with no name."""


class Rules:
    """Immutable, with the settings as attributes. Each engine subclasses it, to add how dice score."""

    declared: Declaration
    _values: tuple[object, ...]
    _hash: int

    def __init__(self, declared: Declaration, values: tuple[object, ...] | None = None) -> None:
        values = tuple(option.default for option in declared.options) if values is None else values
        named = zip((option.name for option in declared.options), values, strict=True)
        vars(self).update(declared.fixed, **dict(named))
        vars(self).update(declared=declared, _values=values, _hash=hash((declared, values)))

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
        values = dict(zip(options, self._values, strict=True))
        for key, value in settings.items():
            if (name := identifier(key)) not in options:
                raise ScorerError(unknown("setting", key.strip(), options))
            values[name] = options[name].read(value)
        after = tuple(values.values())
        return (
            self
            if after == self._values
            else cast(Self, _shared(cast(Any, type(self)), self.declared, after))
        )

    def settings(self) -> list[Setting]:
        return [
            Setting(option.name, as_text(value), as_text(option.default), option.about)
            for option, value in zip(self.declared.options, self._values, strict=True)
        ]

    def check_ending(self) -> None:
        """Raise `ScorerError` if a game under these rules can never end."""

    @property
    def game_name(self) -> str:
        return self.declared.name

    @property
    def definition(self) -> str:
        return self.declared.text

    @property
    def handful(self) -> Dice:
        return self.declared.dice

    @property
    def face_chances(self) -> dict[str, float]:
        """How often each face is taken to come up."""
        dice = self.handful
        if dice.kind == "moguls":
            return shares({face: self.faces.count(face) for face in dice.faces})
        weights = self.chances if dice.kind == "astragali" else [1] * len(dice.faces)
        return shares(dict(zip(dice.faces, weights, strict=True)))

    @cached_property
    def face_values(self) -> Values:
        """What each face counts, by the names that `named` gives."""
        tables = self.declared.value_tables
        if "" not in tables:
            return tables[self.values]
        options = (each for each in self.declared.options if isinstance(each, FaceValue))
        return {**tables[""], **{each.name: getattr(self, each.name) for each in options}}

    def named(self, faces: Faces) -> Faces:
        """The faces as the definition calls them."""
        return tuple(self.declared.face_names.get(face, face) for face in faces)

    @cached_property
    def combinations(self) -> tuple[Combination, ...]:
        """The declared combinations, with the points that the settings give them."""
        options = {each.name: each for each in self.declared.options if isinstance(each, PointsOption)}
        return tuple(
            replace(each, points=options[each.name].points(getattr(self, each.name)))
            if each.name in options
            else each
            for each in self.declared.combinations
        )


@lru_cache(maxsize=64)
def _shared(kind: Any, declared: Declaration, values: tuple[object, ...]) -> Any:
    """Rules remember the scores that they have worked out, so games with the same settings share them."""
    return kind(declared, values)


def split_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ScorerError(f"a setting is written KEY=VALUE, not {quoted(text.strip())}")
    return key.strip(), value.strip()
