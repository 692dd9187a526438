"""The parts of a definition that every engine has: dice, faces, settings and combinations."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple, cast

from dicetray_messages import Message, face_in_words, joined, say, term
from dicetray_scorer.combinations import SUMS, Basis, Combination, Points, PointsOption
from dicetray_scorer.conditions import SUBJECTS, Condition
from dicetray_scorer.definitions.source import Source
from dicetray_scorer.dice import FACES, Dice
from dicetray_scorer.errors import listed, quoted, unknown
from dicetray_scorer.game import Game, GameType
from dicetray_scorer.options import Choice, FaceValue, Number, Option, Row, Switch, split_row
from dicetray_scorer.outcome import Effect
from dicetray_scorer.patterns import ROUND, Pattern, Values
from dicetray_scorer.text import at_line, identifier
from dicetray_scorer.turns.keeping import Hold, Keeping

MOST_DICE = 6
MOST_COMBINATIONS = 40
MOST_CHOICES = 6
LONGEST_TITLE = 40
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


class LineGrammar(NamedTuple):
    """What the combinations under a heading may say."""

    keys: tuple[str, ...]
    """Besides `dice`, `points` and `title`."""
    effects: tuple[Effect, ...] = ()
    usual_points: str | None = None
    """For one that leaves its points out. They are then not a setting."""
    sums: tuple[Basis, ...] = SUMS
    repeats: bool = False
    """One throw may score the same combination several times."""


class GameBuilder:
    """An engine's reader adds to it, in the order in which the settings are to be listed."""

    def __init__(self, source: Source, own: bool, match_format: type[Game], keys: Collection[str]) -> None:
        """`keys` are those that the engine allows, besides the ones that every definition may have."""
        self.source, self._own, self._format = source, own, match_format
        # The players of one game may have their own word for a hand, so its name is the context.
        self._games_term = partial(self.term, source["name"].text())
        kind = source.read(Choice("kind", "pips", words=tuple(FACES)))
        self._keys = (*keys, *_COMMON_KEYS, "chances" if kind == "astragali" else "faces")
        source.allow_only(self._keys)
        if not source["dice"]:
            raise source["engine"].error(say('say how many dice there are, in a line such as "dice = 5"'))
        self.dice = Dice(kind, FACES[kind], source.read(Number("dice", 0, least=1, most=MOST_DICE)))
        self.members: dict[str, object] = {}
        """Further attributes of the game's class."""
        self.fixed: dict[str, object] = {}
        self.combinations: list[Combination] = []
        self._options: list[Option] = []
        self._named: dict[str, Source] = {}
        self._face_names = self._read_face_names()
        self._value_tables = self._read_values()

    def game(self, name: str, **description: object) -> type[Game]:
        names = [each.name for each in self._options]
        for chosen, entry in self._named.items():
            if names.count(chosen) > 1 or chosen in _RESERVED:
                raise entry.error(say("the name {name} is taken: choose another", name=chosen))
        members = self.members | {
            "__module__": __package__,
            "name": name,
            "own": self._own,
            "dice": self.dice,
            "options": tuple(self._options),
            "combinations": tuple(self.combinations),
            "fixed": self.fixed,
            "face_names": self._face_names,
            "value_tables": self._value_tables,
        }
        return cast(
            type[Game], GameType(name.title().replace("-", ""), (self._format,), members | description)
        )

    def term(self, context: str, text: str) -> str:
        """Only the words of a built-in game are translated."""
        return term(context, text) if text and not self._own else text

    def read_keeping(self) -> Keeping:
        order = split_row(self.source["keep_order"].text())
        for word in order:
            if word not in self.face_words:
                raise self.source["keep_order"].error(unknown("face", word, self.face_words))
        hold = self.source.read(Choice("keep", Hold.ANY, words=tuple(Hold)))
        self.members["keeping"] = keeping = Keeping(hold, order, self.optional_pattern("must_keep"))
        return keeping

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
        for entry in self.source["values"].entries() if "" in self._value_tables else ():
            title = self.term("face", entry.key) if self._face_names else face_in_words(entry.key)
            about, value = say("what {face} counts", face=title), self._value_tables[""][entry.key]
            self._add_named(FaceValue(entry.key, value, about, own_title=joined("", [title])), entry)
        if self.dice.kind == "moguls":
            self.add_settings(SIDES)

    def add_combinations(self, table: Source, grammar: LineGrammar) -> None:
        for entry in named_entries(table, MOST_COMBINATIONS):
            if len(self.combinations) == MOST_COMBINATIONS:
                raise entry.error(say("a game has at most {most} combinations", most=MOST_COMBINATIONS))
            self._check_keys(entry, grammar)
            line = self._combination(entry, table.key, grammar)
            if not grammar.repeats and self.dice.count > 1 and _forgets_every(line.pattern, line.points):
                parts = {"name": line.name, "face": line.pattern.text}
                raise entry.error(say('{name} counts only one die: did you mean "every {face}"?', **parts))
            self.combinations.append(line)
            is_in_a_style = table.path[0] == "style"  # Styles share names, so their lines are no settings.
            if entry["points"] and not is_in_a_style:
                self._add_named(PointsOption.of_line(line, grammar.sums), entry)

    def optional_pattern(self, key: str) -> Pattern | None:
        return self._pattern(self.source[key], self.face_words) if self.source[key] else None

    @property
    def face_words(self) -> list[str]:
        """A face's name, or for a knucklebone also what it counts."""
        tables = self._value_tables.values()
        numbers = [
            str(value) for table in tables for value in table.values() if self.dice.kind == "astragali"
        ]
        return list(dict.fromkeys([*next(iter(tables)), *numbers]))

    def _check_keys(self, entry: Source, grammar: LineGrammar) -> None:
        name = entry.key
        example = say('write {name} = {{ dice = "3 alike", points = 50 }}', name=name)
        if not entry.is_table:
            advice = say("move it above the first [heading]") if name in self._keys else example
            raise entry.error(say("{name} is not a combination: {advice}", name=name, advice=advice))
        entry.allow_only(("dice", "points", "title", *grammar.keys))
        for key, is_optional in (
            ("dice", any(entry[each] for each in SUBJECTS)),
            ("points", grammar.usual_points),
        ):
            if not (entry[key] or is_optional):
                raise entry.error(say("{name} needs its {key}: {advice}", name=name, key=key, advice=example))

    def _combination(self, entry: Source, table: str, grammar: LineGrammar) -> Combination:
        asked = {each: entry[each].text() for each in SUBJECTS if entry[each]}
        with at_line(entry.line):
            conditions = [Condition.parse(subject, text) for subject, text in asked.items()]
        pattern = self._pattern(entry["dice"], [*self.face_words, *[ROUND] * (ROUND in grammar.keys)])
        effect = entry.read(Choice("then", None, words=grammar.effects))
        usual_points = 0 if effect is Effect.TAKES_POT else grammar.usual_points
        reader = PointsOption("points", usual_points, sums=grammar.sums)
        return Combination(
            entry.key,
            table,
            pattern,
            reader.points(entry.read(reader)),
            label=self._games_term(entry.key.replace("_", " ")),
            own_title=self._games_term(entry["title"].text(LONGEST_TITLE)),
            short=entry["short"].text(LONGEST_TITLE),
            effect=effect,
            fanfare=entry.read(Switch("fanfare", False)),
            conditions=tuple(replace(each, text=self.term("numbers", each.text)) for each in conditions),
            rank=entry.read(Number("rank", 0)),
            boxes=tuple(map(identifier, split_row(entry["boxes"].text()))),
        )

    def _pattern(self, entry: Source, faces: Collection[str]) -> Pattern:
        text = entry.text() if entry else "anything"
        with at_line(entry.line):
            pattern = Pattern.parse(text, faces, self.dice.count)
        return replace(pattern, text=self.term("dice needed", pattern.text))

    def _add_named(self, option: Option, entry: Source) -> None:
        """A setting whose name is the author's choice."""
        self._named[option.name] = entry
        self._options.append(option)

    def _read_face_names(self) -> dict[str, str]:
        if self.dice.kind != "pips" or not (entry := self.source["faces"]):
            return {}
        names = split_row(entry.text())
        if len(names) != len(self.dice.faces) or not all(
            _KEY.fullmatch(name) and name not in _PATTERN_WORDS for name in names
        ):
            raise entry.error(say("faces must be six names of one word each, for the sides from 1 to 6"))
        return dict(zip(self.dice.faces, names, strict=True))

    def _read_values(self) -> dict[str, Values]:
        faces = dict.fromkeys(self._face_names.values() or self.dice.faces)
        numbers = [
            int(face) if re.fullmatch("[0-9]{1,9}", face) else place
            for place, face in enumerate(faces, start=1)
        ]
        usual = dict(zip(faces, _USUAL_VALUES.get(self.dice.kind, numbers), strict=True))

        def values_in(table: Source) -> Values:
            table.allow_only(usual)
            return {face: table.read(Number(face, value)) for face, value in usual.items()}

        table = self.source["values"]
        if table.entries() and all(each.is_table for each in table.entries()):
            return {each.key: values_in(each) for each in named_entries(table, MOST_CHOICES)}
        return {"": values_in(table)}


def named_entries(table: Source, most: int) -> list[Source]:
    """Those of a table whose keys are the author's choice."""
    for place, entry in enumerate(table.entries()):
        if not _KEY.fullmatch(entry.key):
            name = quoted(entry.key)
            raise entry.error(
                say("the name {name} must be at most 30 letters, digits and underscores", name=name)
            )
        if place == most:
            heading = ".".join(table.path)
            raise entry.error(say("[{heading}] may hold at most {most}", heading=heading, most=most))
    return table.entries()


def _forgets_every(pattern: Pattern, points: Points) -> bool:
    """Points that add dice up, but can only ever be one number. The sum of "5 or 6" is the better die."""
    adds_up = points.basis is Basis.DIE or (points.basis is Basis.SUM and len(pattern.alternatives) == 1)
    return adds_up and pattern.is_one_die
