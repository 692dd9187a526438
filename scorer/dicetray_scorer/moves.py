"""The moves of every game. `str(move)` is its line in a record, and `parse_move` reads one back."""

import re
from dataclasses import dataclass

from dicetray_messages import say
from dicetray_scorer.errors import ScorerError, quoted, unknown
from dicetray_scorer.seats import clean_name, split_recorded_names
from dicetray_scorer.text import identifier

Faces = tuple[str, ...]


@dataclass(frozen=True)
class Throw:
    faces: Faces
    """Only the dice that were thrown this time."""

    def __str__(self) -> str:
        return " ".join(("throw", *self.faces))


@dataclass(frozen=True)
class Keep:
    faces: Faces

    def __str__(self) -> str:
        return " ".join(("keep", *self.faces))


@dataclass(frozen=True)
class Bank:
    def __str__(self) -> str:
        return "bank"


@dataclass(frozen=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True)
class Fill:
    box: str
    """The name of a box on the scorecard, or of whatever else is chosen from a list."""
    verb: str = "score"

    def __str__(self) -> str:
        return f"{self.verb} {self.box}"


@dataclass(frozen=True)
class Join:
    name: str
    team: str | None = None

    def __str__(self) -> str:
        return f"join team {self.team}: {self.name}" if self.team else f"join {self.name}"


@dataclass(frozen=True)
class Leave:
    name: str

    def __str__(self) -> str:
        return f"leave {self.name}"


@dataclass(frozen=True)
class Rename:
    name: str
    new_name: str
    team: bool = False
    """The names are a team's, and not a player's."""

    def __str__(self) -> str:
        if self.team:
            return f"rename team {self.name}: {self.new_name}"
        return f"rename {self.name}, {self.new_name}"


@dataclass(frozen=True)
class Reorder:
    names: tuple[str, ...]
    """Every player, as they now sit."""

    def __str__(self) -> str:
        # Without any comma, a semicolon in a name would be read as a separator.
        return f"order {', '.join(self.names)}" + "," * (len(self.names) == 1)


@dataclass(frozen=True)
class Change:
    setting: str
    value: str

    def __str__(self) -> str:
        return f"change {self.setting}={self.value}"


Adjustment = Join | Leave | Rename | Reorder | Change
"""A move that belongs to nobody's turn, and may be made at any moment."""
Choice = Keep | Bank | Pass | Fill
Move = Throw | Choice | Adjustment
VERBS = (
    "throw",
    "keep",
    "bank",
    "pass",
    "score",
    "shut",
    "choose",
    "join",
    "leave",
    "rename",
    "order",
    "change",
)


def split_faces(text: str) -> Faces:
    return tuple(text.lower().replace(",", " ").replace(";", " ").split())


def split_verb(line: str) -> tuple[str, str]:
    """A line's first word, in lower case, and the rest without any comment."""
    verb, *rest = re.split(r"[\s,;:]+", line.partition("#")[0].strip(), maxsplit=1)
    return verb.lower(), "".join(rest)


def parse_move(line: str) -> Move:
    if len(line.strip().splitlines()) > 1:
        raise ScorerError(say("a move is one line"))
    verb, rest = split_verb(line)
    match verb:
        case "throw":
            return Throw(split_faces(rest))
        case "keep":
            return Keep(split_faces(rest))
        case "bank" | "pass" if rest:
            raise ScorerError(say("nothing may follow {word}, but {text} does", word=verb, text=quoted(rest)))
        case "bank":
            return Bank()
        case "pass":
            return Pass()
        case "score" if box := identifier(rest.strip(",; ")):
            return Fill(box)
        case "score":
            raise ScorerError(say('name a box, as in "score chance"'))
        case "shut" | "choose" if words := split_faces(rest):
            in_order = sorted(words, key=lambda word: (len(word), word)) if verb == "shut" else words
            return Fill(" ".join(in_order), verb)
        case "shut" | "choose":
            raise ScorerError(say("name what to shut") if verb == "shut" else say("name what to choose"))
        case "join" if in_team := re.fullmatch(r"team\s([^:]+):(.*)", rest, re.IGNORECASE):
            return Join(clean_name(in_team[2]), clean_name(in_team[1], team=True))
        case "join":
            return Join(clean_name(rest))
        case "leave":
            return Leave(clean_name(rest))
        case "rename":
            return _parse_rename(rest)
        case "order":
            return Reorder(tuple(map(clean_name, split_recorded_names(rest))))
        case "change" if setting := re.fullmatch(r"(\w+)\s*[=:,;\s]\s*(.+)", rest):
            return Change(identifier(setting[1]), " ".join(setting[2].strip(",; \t").split()))
        case "change":
            raise ScorerError(say('name a setting and its value, as in "change target=3000"'))
    raise ScorerError(unknown("move", verb, VERBS))


def _parse_rename(text: str) -> Rename:
    """No name holds a comma, so a line that has one between two names is about a player."""
    if "," not in text and (team := re.fullmatch(r"team\s([^:]+):(.*)", text, re.IGNORECASE)):
        return Rename(clean_name(team[1], team=True), clean_name(team[2], team=True), team=True)
    if len(names := split_recorded_names(text)) != 2:
        raise ScorerError(say('give both names, as in "rename P1, Ann" or "rename team Red: Foxes"'))
    return Rename(clean_name(names[0]), clean_name(names[1]))
