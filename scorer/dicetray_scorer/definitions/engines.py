"""What each engine reads from a definition."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from dicetray_scorer.combinations import Basis
from dicetray_scorer.definitions.builder import MOST_CHOICES, DeclarationBuilder
from dicetray_scorer.definitions.source import Source
from dicetray_scorer.engines.hands import BestTakesPot, HandRules, Hands, LowestPays, MostPoints, PayThePot
from dicetray_scorer.engines.push import PushRules, PushYourLuck
from dicetray_scorer.engines.scorecard import CardRules, Scorecard
from dicetray_scorer.errors import ScorerError, listed, quoted, unknown
from dicetray_scorer.game import Game
from dicetray_scorer.options import LARGEST, Choice, Number, Option, Switch, split_row
from dicetray_scorer.rules import Rules
from dicetray_scorer.text import identifier

MOST_THROWS = 5
MOST_BOXES = 20

_ROLL_OFF = Switch("roll_off", True, "one die each decides who starts")
_TARGET = Number("target", 10_000, "the total that wins", least=1)
_PUSH_SETTINGS = (
    _TARGET,
    Number("on_board", 0, "the least that a first bank may be"),
    _ROLL_OFF,
    Switch("hot_dice", True, "when all the dice have scored, all may be thrown again"),
    Switch("final_round", False, "the others get a last turn once the target is reached"),
)
_TRIPLE_ONES = Number("triple_ones", None, "three 1s; auto is as any triple", may_be_auto=True)
_PUSH_HOUSE_RULES = (
    Number("bust_penalty", 0, "what a run of busts costs"),
    Number("bust_run", 3, "how many busts make a run", least=1),
    Switch("exact_target", False, "the target must be reached exactly"),
)

_CHIPS = Number("chips", 10, "each player's chips at the start", least=1)
_ROUNDS = Number("rounds", 10, "the most rounds played", least=1)
_ROUND_KINDS: dict[str, tuple[type[Hands], tuple[Option, ...]]] = {
    "lowest pays": (LowestPays, (_CHIPS,)),
    "points add up": (MostPoints, (Number("rounds", 5, "turns for each player", least=1),)),
    "best takes the pot": (
        BestTakesPot,
        (_ROUNDS, _CHIPS, Number("stake", 1, "what each puts in the pot for a round", least=1)),
    ),
    "points go to the pot": (PayThePot, (_ROUNDS, _CHIPS)),
}

_BONUS_SETTINGS = (
    Number("bonus", 0, "for enough in the upper boxes"),
    Number("bonus_at", 63, "what is enough for the bonus", least=1),
)
_JOKER_SETTINGS = (
    Number("extra_bonus", 0, "for dice all alike, once their box holds points"),
    Choice("joker", "forced", "where such dice may go: forced, free or none", ("forced", "free", "none")),
)

_PUSH_KEYS = (*(each.name for each in (*_PUSH_SETTINGS, _TRIPLE_ONES, *_PUSH_HOUSE_RULES)), "bust_on")
_CARD_KEYS = ("throws", *(each.name for each in (_ROLL_OFF, *_BONUS_SETTINGS, *_JOKER_SETTINGS)), "joker_box")
_HAND_KEYS = ("each_round", "throws", "keep_order")
_ENGINE_KEYS = {*_PUSH_KEYS, *_CARD_KEYS, *_HAND_KEYS}.union(
    each.name for _, settings in _ROUND_KINDS.values() for each in settings
)
_OTHER_WORDS = {"rolls": "throws", "rerolls": "throws", "turns": "rounds", "lives": "chips", "goal": "target"}
"""What people call a key, where the nearest spelling would point elsewhere."""


class EngineSetup(NamedTuple):
    engine: type[Game]
    rules: type[Rules]
    builder: DeclarationBuilder
    members: dict[str, object]
    """The attributes that the game's class is given."""


def _builder(source: Source, rules: type[Rules], keys: Collection[str], chosen_by: str) -> DeclarationBuilder:
    """A key of another kind of game is no misspelling, so it is told which line rules it out."""
    for key in [each for each in source.keys() if each not in keys]:  # noqa: SIM118
        if (meant := _OTHER_WORDS.get(key, key)) in _ENGINE_KEYS:
            with source.at(key):
                if meant in keys:
                    raise ScorerError(f"unknown key {quoted(key)}: did you mean {meant}?")
                raise ScorerError(
                    f'{key} has no use with {chosen_by} = "{source.text(chosen_by)}": remove it'
                )
    return DeclarationBuilder(source, rules, keys)


def _push_your_luck(source: Source) -> EngineSetup:
    builder = _builder(source, PushRules, [*_PUSH_KEYS, "scores"], "engine")
    if source.has("bust_on"):
        builder.fixed["bust_on"] = builder.pattern("bust_on")
    builder.add_settings(*_PUSH_SETTINGS)
    builder.add_combinations("scores", sums=(Basis.SUM,), repeats=True)
    if "1" in builder.face_words and any(each.pattern.set_size == 3 for each in builder.combinations):
        builder.add_settings(_TRIPLE_ONES)
    elif source.has("triple_ones"):
        with source.at("triple_ones"):
            raise ScorerError('triple_ones needs a face 1, and a line for "3 alike" under [scores]')
    builder.add_settings(*_PUSH_HOUSE_RULES)
    builder.add_face_settings()
    targets = {min(max(source.read(_TARGET) * tenths // 10, 1), LARGEST) for tenths in (1, 2, 3, 5, 10, 20)}
    return EngineSetup(PushYourLuck, PushRules, builder, {"lengths": ("target", tuple(sorted(targets)))})


def _hands(source: Source) -> EngineSetup:
    kind = source.read(Choice("each_round", None, words=tuple(_ROUND_KINDS)))
    if kind is None:
        with source.at("engine"):
            kinds = listed((f'"{each}"' for each in _ROUND_KINDS), "or")
            raise ScorerError(f"hands need a line each_round = {kinds}")
    engine, settings = _ROUND_KINDS[kind]
    keys = [*(each.name for each in settings), *_HAND_KEYS, "hands", "style"]
    builder = _builder(source, HandRules, keys, "each_round")
    throws = source.read(Number("throws", 1, least=1, most=MOST_THROWS))
    order = split_row(source.text("keep_order"))
    with source.at("keep_order"):
        for word in order:
            if word not in builder.face_words:
                raise ScorerError(unknown("face", word, builder.face_words))
    builder.fixed |= {
        "throws": throws,
        "keep_order": order,
        "needs_unequal_hands": engine in (LowestPays, MostPoints),
    }
    styles = tuple(builder.names_in("style", most=MOST_CHOICES))
    if styles and source.has("hands"):
        with source.at("hands"):
            raise ScorerError("put the hands under [hands] or under each [style.NAME], not both")
    if styles:
        builder.add_choice("style", styles, "how hands are compared")
    length_first = builder.dice.kind != "astragali"  # The order in which settings have always been listed.
    builder.add_settings(*settings if length_first else ())
    builder.add_face_settings()
    tables: list[tuple[str, ...]] = [("style", style) for style in styles]
    for table in tables or [("hands",)]:
        extra = ("fanfare", "then") if engine.effects else ("fanfare",)
        builder.add_combinations(
            *table, keys=extra, effects=engine.effects, usual_points="sum of all", as_settings=not styles
        )
    builder.add_settings(*() if length_first else settings)
    length = settings[0]
    usual = {LowestPays: (1, 2, 3, 5, 10), MostPoints: (3, 5, 7, 10)}.get(engine, (3, 5, 10, 20))
    members = {
        "lengths": (length.name, tuple(sorted({*usual, source.read(length)}))),
        "styles": styles,
        "has_choices": throws > 1,
        "bank_word": "Stand" if throws > 1 else "",
    }
    return EngineSetup(engine, HandRules, builder, members)


def _scorecard(source: Source) -> EngineSetup:
    throws = Number("throws", 3, "the most throws in a turn", least=1, most=MOST_THROWS)
    builder = _builder(source, CardRules, [*_CARD_KEYS, "upper", "lower"], "engine")
    builder.add_settings(throws, _ROLL_OFF)
    for table in ("upper", "lower"):
        builder.add_combinations(table, keys=("short",))
    boxes = {each.name: each.table for each in builder.combinations}
    with source.at("lower" if source.has("lower") else "engine"):
        if not 1 <= len(boxes) <= MOST_BOXES:
            raise ScorerError(
                f"a card has 1 to {MOST_BOXES} boxes, under [upper] and [lower], not {len(boxes)}"
            )
    joker_box = identifier(source.text("joker_box"))
    with source.at("joker_box"):
        if joker_box and joker_box not in boxes:
            raise ScorerError(unknown("box", joker_box, boxes))
    builder.fixed["joker_box"] = joker_box
    for options, is_met, need in (
        (_BONUS_SETTINGS, "upper" in boxes.values(), "boxes under [upper]"),
        (_JOKER_SETTINGS, joker_box, 'a line such as joker_box = "five_alike"'),
    ):
        if is_met:
            builder.add_settings(*options)
        for option in () if is_met else options:
            if source.has(option.name):
                with source.at(option.name):
                    raise ScorerError(f"{option.name} needs {need}")
    builder.add_face_settings()
    return EngineSetup(Scorecard, CardRules, builder, {"lengths": ("throws", (source.read(throws),))})


READERS: dict[str, Callable[[Source], EngineSetup]] = {
    "push your luck": _push_your_luck,
    "hands": _hands,
    "scorecard": _scorecard,
}
