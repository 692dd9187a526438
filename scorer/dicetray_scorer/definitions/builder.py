"""The parts of a definition that every engine has: dice, faces, settings and combinations."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial, reduce

from dicetray_scorer.combinations import Basis, Combination, Points, PointsOption
from dicetray_scorer.conditions import SUBJECTS, Condition
from dicetray_scorer.definitions.source import Source
from dicetray_scorer.dice import FACES, Dice, face_in_words
from dicetray_scorer.errors import ScorerError, listed, quoted, unknown
from dicetray_scorer.messages import Message, joined, say
from dicetray_scorer.options import Choice, FaceValue, Number, Option, Row, Switch, split_row
from dicetray_scorer.outcome import Effect
from dicetray_scorer.patterns import ROUND, Pattern, Values
from dicetray_scorer.text import identifier
from dicetray_scorer.turns.keeping import Hold, Keeping

MOST_DICE = 6
MOST_COMBINATIONS = 40
MOST_CHOICES = 6
LONGEST_TITLE = 40
ALL_SUMS = (Basis.SUM, Basis.ALL, Basis.REST)
SIDES = Row(
    "faces",
    ("green", "green", "blue", "blue", "black", "double"),
    say("a die's six sides, as the virtual tray assumes"),
    FACES["moguls"],
)
CHANCES = Row(
    "chances", (10, 40, 40, 10), say("how often convex, flat, concave and sinuous are assumed to fall")
)

_COMMON_KEYS = (
    *("format", "name", "title", "about", "summary", "also", "variant_of"),
    *("engine", "dice", "kind", "values"),
)
_USUAL_VALUES = {"moguls": (1, 3, 5, 10), "astragali": (6, 4, 3, 1)}
_RESERVED = ("style", "values", "faces", "chances", "dice", "throws", "settings", "changed")
_KEY = re.compile(r"[^\W_]\w{0,29}")
_PATTERN_WORDS = ("or", "and", "every", "anything", "alike", "different")


class DeclarationBuilder:
    """An engine's reader adds to it, in the order in which the settings are to be listed."""

    def __init__(self, source: Source, keys: Collection[str]) -> None:
        """`keys` are those that the engine allows, besides the ones that every definition may have."""
        self.source = source
        # The players of one game may have their own word for a hand, so its name is the context.
        self._games_term = partial(source.term, source.text("name"))
        kind = source.read(Choice("kind", "pips", words=tuple(FACES)))
        self._keys = (*keys, *_COMMON_KEYS, "chances" if kind == "astragali" else "faces")
        source.allow_only(self._keys)
        if not source.has("dice"):
            with source.at("engine"):
                raise ScorerError(say('say how many dice there are, in a line such as "dice = 5"'))
        self.dice = Dice(kind, FACES[kind], source.read(Number("dice", 0, least=1, most=MOST_DICE)))
        self.fixed: dict[str, object] = {}
        self.combinations: list[Combination] = []
        self._options: list[Option] = []
        self._named: dict[str, tuple[str, ...]] = {}
        self.keeping = Keeping()
        self._face_names = self._read_face_names()
        self._value_tables = self._read_values()

    def members(self) -> dict[str, object]:
        """The attributes of the game's class."""
        names = [each.name for each in self._options]
        for chosen, table in self._named.items():
            if names.count(chosen) > 1 or chosen in _RESERVED:
                with self.source.at(*table, chosen):
                    raise ScorerError(say("the name {name} is taken: choose another", name=chosen))
        return {
            "dice": self.dice,
            "options": tuple(self._options),
            "combinations": tuple(self.combinations),
            "keeping": self.keeping,
            "fixed": self.fixed,
            "face_names": self._face_names,
            "value_tables": self._value_tables,
        }

    def read_keeping(self) -> None:
        source = self.source
        order = split_row(source.text("keep_order"))
        with source.at("keep_order"):
            for word in order:
                if word not in self.face_words:
                    raise ScorerError(unknown("face", word, self.face_words))
        hold = source.read(Choice("keep", Hold.ANY, words=tuple(Hold)))
        self.keeping = Keeping(hold, order, self.optional_pattern("must_keep"))

    def add_settings(self, *options: Option) -> None:
        """They start at the values that the definition gives them."""
        self._options += (replace(option, default=self.source.read(option)) for option in options)

    def add_choice(self, name: str, words: Collection[str], about: Message) -> None:
        titles = tuple(map(self._games_term, words))
        choices = reduce(lambda others, last: listed([others, last], "or"), titles)
        about = say("{setting}: {choices}", setting=about, choices=choices)
        self._options.append(Choice(name, next(iter(words)), about, tuple(words), titles))

    def add_face_settings(self) -> None:
        if self.dice.kind == "astragali":
            self.add_settings(CHANCES)
        if "" not in self._value_tables:
            self.add_choice("values", self._value_tables, say("what the sides count"))
        for face in self.source.keys("values") if "" in self._value_tables else ():
            title = self.source.term("face", face) if self._face_names else face_in_words(face)
            about, value = say("what {face} counts", face=title), self._value_tables[""][face]
            self._add_named(FaceValue(face, value, about, own_title=joined("", [title])), "values")
        if self.dice.kind == "moguls":
            self.add_settings(SIDES)

    def add_combinations(
        self,
        *table: str,
        sums: tuple[Basis, ...] = ALL_SUMS,
        keys: Collection[str] = (),
        effects: Collection[Effect] = (),
        usual_points: str | None = None,
        as_settings: bool = True,
        repeats: bool = False,
    ) -> None:
        """With `usual_points`, a combination may leave its points out. They are then not a setting.

        `repeats` says that one throw may score the same combination several times.
        """
        source = self.source
        for name in self.names_in(*table):
            path = (*table, name)
            with source.at(*path):
                if len(self.combinations) == MOST_COMBINATIONS:
                    raise ScorerError(say("a game has at most {most} combinations", most=MOST_COMBINATIONS))
                if not source.is_table(*path):
                    advice = (
                        say("move it above the first [heading]") if name in self._keys else _example(name)
                    )
                    raise ScorerError(say("{name} is not a combination: {advice}", name=name, advice=advice))
            source.allow_only(("dice", "points", "title", *keys), *path)
            with source.at(*path):
                asked = [each for each in SUBJECTS if source.has(*path, each)]
                for needed in [*["dice"] * (not asked), *["points"] * (not usual_points)]:
                    if not source.has(*path, needed):
                        reason = say(
                            "{name} needs its {key}: {advice}", name=name, key=needed, advice=_example(name)
                        )
                        raise ScorerError(reason)
                parsed = [Condition.parse(each, source.text(*path, each)) for each in asked]
                conditions = tuple(replace(each, text=source.term("numbers", each.text)) for each in parsed)
            words = [*self.face_words, *[ROUND] * (ROUND in keys and "then" in keys)]
            with source.at(*path, "dice"):
                text = source.text(*path, "dice") if source.has(*path, "dice") else "anything"
                pattern = self._pattern(text, words)
            effect = source.read(Choice("then", None, words=tuple(effects)), *path)
            reader = PointsOption("points", 0 if effect is Effect.TAKES_POT else usual_points, sums=sums)
            points = reader.points(source.read(reader, *path))
            if not repeats and self.dice.count > 1 and _forgets_every(pattern, points):
                with source.at(*path):
                    raise ScorerError(
                        say(
                            '{name} counts only one die: did you mean "every {face}"?',
                            name=name,
                            face=pattern.text,
                        )
                    )
            title, short = (source.text(*path, key, longest=LONGEST_TITLE) for key in ("title", "short"))
            label, title = self._games_term(name.replace("_", " ")), self._games_term(title)
            fanfare = source.read(Switch("fanfare", False), *path)
            rank = source.read(Number("rank", 0), *path)
            boxes = tuple(map(identifier, split_row(source.text(*path, "boxes"))))
            line = Combination(
                name,
                table[-1],
                pattern,
                points,
                label,
                title,
                short,
                effect,
                fanfare,
                conditions,
                rank,
                boxes,
            )
            self.combinations.append(line)
            if as_settings and source.has(*path, "points"):
                self._add_named(PointsOption.of_line(line, sums), *table)

    def optional_pattern(self, key: str) -> Pattern | None:
        text = self.source.text(key)
        with self.source.at(key):
            return self._pattern(text, self.face_words) if self.source.has(key) else None

    def _pattern(self, text: str, faces: Collection[str]) -> Pattern:
        pattern = Pattern.parse(text, faces, self.dice.count)
        return replace(pattern, text=self.source.term("dice needed", pattern.text))

    @property
    def face_words(self) -> list[str]:
        """A face's name, or for a knucklebone also what it counts."""
        tables = self._value_tables.values()
        numbers = [
            str(value) for table in tables for value in table.values() if self.dice.kind == "astragali"
        ]
        return list(dict.fromkeys([*next(iter(tables)), *numbers]))

    def names_in(self, *table: str, most: int = MOST_COMBINATIONS) -> list[str]:
        names = self.source.keys(*table)
        for place, name in enumerate(names):
            with self.source.at(*table, name):
                if not _KEY.fullmatch(name):
                    raise ScorerError(
                        say(
                            "the name {name} must be at most 30 letters, digits and underscores",
                            name=quoted(name),
                        )
                    )
                if place == most:
                    raise ScorerError(
                        say("[{heading}] may hold at most {most}", heading=".".join(table), most=most)
                    )
        return names

    def _add_named(self, option: Option, *table: str) -> None:
        """A setting whose name is the author's choice."""
        self._named[option.name] = table
        self._options.append(option)

    def _read_face_names(self) -> dict[str, str]:
        if self.dice.kind != "pips" or not self.source.has("faces"):
            return {}
        names = split_row(self.source.text("faces"))
        if len(names) != len(self.dice.faces) or not all(
            _KEY.fullmatch(name) and name not in _PATTERN_WORDS for name in names
        ):
            with self.source.at("faces"):
                raise ScorerError(say("faces must be six names of one word each, for the sides from 1 to 6"))
        return dict(zip(self.dice.faces, names, strict=True))

    def _read_values(self) -> dict[str, Values]:
        faces = dict.fromkeys(self._face_names.values() or self.dice.faces)
        numbers = [
            int(face) if re.fullmatch("[0-9]{1,9}", face) else place
            for place, face in enumerate(faces, start=1)
        ]
        usual = dict(zip(faces, _USUAL_VALUES.get(self.dice.kind, numbers), strict=True))

        def table(*path: str) -> Values:
            self.source.allow_only(usual, *path)
            return {face: self.source.read(Number(face, value), *path) for face, value in usual.items()}

        names = self.source.keys("values")
        if names and all(self.source.is_table("values", name) for name in names):
            return {name: table("values", name) for name in self.names_in("values", most=MOST_CHOICES)}
        return {"": table("values")}


def _forgets_every(pattern: Pattern, points: Points) -> bool:
    """Points that add dice up, but can only ever be one number. The sum of "5 or 6" is the better die."""
    adds_up = points.basis is Basis.DIE or (points.basis is Basis.SUM and len(pattern.alternatives) == 1)
    return adds_up and pattern.is_one_die


def _example(name: str) -> Message:
    return say('write {name} = {{ dice = "3 alike", points = 50 }}', name=name)
