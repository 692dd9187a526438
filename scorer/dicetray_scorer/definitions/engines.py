"""What each engine reads from a definition."""

import json
from collections.abc import Collection

from dicetray_messages import capital, say, say_in
from dicetray_scorer.combinations import Basis
from dicetray_scorer.conditions import SUBJECTS
from dicetray_scorer.definitions.builder import MOST_CHOICES, GameBuilder, LineGrammar, named_entries
from dicetray_scorer.definitions.source import Source
from dicetray_scorer.errors import listed, unknown
from dicetray_scorer.formats.chips import BestTakesPot, LowestPays, PayThePot
from dicetray_scorer.formats.race import PushYourLuck, Race
from dicetray_scorer.formats.rounds import TIES, BestHand, RoundRace, Totals
from dicetray_scorer.formats.scorecard import Scorecard
from dicetray_scorer.game import Game
from dicetray_scorer.options import ROLL_OFF, Choice, Number, Switch
from dicetray_scorer.outcome import Effect
from dicetray_scorer.text import identifier
from dicetray_scorer.turns.hand_rules import EQUAL_HANDS, HandRules
from dicetray_scorer.turns.hands import HandTurn
from dicetray_scorer.turns.run import RunTurn, Until

MOST_THROWS = 6
MOST_BOXES = 20

_PUSH_SETTINGS = (
    Number("target", 10_000, say("the total that wins"), least=1),
    Number("on_board", 0, say("the least that a first bank may be")),
    ROLL_OFF,
    Switch("hot_dice", True, say("when all the dice have scored, all may be thrown again")),
    Race.format_settings[1],
)
_TRIPLE_ONES = Number("triple_ones", None, say("three 1s; auto is as any triple"), none_word="auto")
_PUSH_HOUSE_RULES = (
    Number("bust_penalty", 0, say("what a run of busts costs")),
    Number("bust_run", 3, say("how many busts make a run"), least=1),
    Switch("exact_target", False, say("the target must be reached exactly")),
)

_FORMATS: dict[str, tuple[type[Game], tuple[str, ...], tuple[Effect, ...]]] = {
    "lowest pays": (LowestPays, ("lowest_wins",), (Effect.WINS_ROUND, Effect.LOSES_ROUND)),
    "points add up": (Totals, ("lowest_wins", "ties"), ()),
    "best takes the pot": (BestTakesPot, ("lowest_wins",), (Effect.DOUBLE_STAKE, Effect.CANNOT_WIN)),
    "points go to the pot": (PayThePot, (), (Effect.TAKES_POT,)),
    "best scores a point": (BestHand, ("lowest_wins",), (Effect.CANNOT_WIN,)),
    "first to enough scores a point": (RoundRace, (), ()),
    "race to the target": (Race, (), ()),
}
"""For each `each_round`: its format, its keys besides its settings, and the effects that a hand may have."""

_BONUS_SETTINGS = (
    Number("bonus", 0, say("for enough in the upper boxes")),
    Number("bonus_at", 63, say("what is enough for the bonus"), least=1),
)
_JOKER_SETTINGS = (
    Number("extra_bonus", 0, say("for dice all alike, once their box holds points")),
    Choice(
        "joker", "forced", say("where such dice may go: forced, free or none"), ("forced", "free", "none")
    ),
)

_PUSH_KEYS = (*(each.name for each in (*_PUSH_SETTINGS, _TRIPLE_ONES, *_PUSH_HOUSE_RULES)), "bust_on")
_KEEP_KEYS = ("throws", "keep", "keep_order", "must_keep")
_CARD_KEYS = (
    *_KEEP_KEYS,
    *(each.name for each in (ROLL_OFF, *_BONUS_SETTINGS, *_JOKER_SETTINGS)),
    "joker_box",
    "save_throws",
)
_HAND_KEYS = (*_KEEP_KEYS, "each_round", "roll_off", "throw_until", "leave", "equal_hands")
_ENGINE_KEYS = {*_PUSH_KEYS, *_CARD_KEYS, *_HAND_KEYS, "lowest_wins", "ties"}.union(
    each.name for kind, _, _ in _FORMATS.values() for each in kind.format_settings
)
_OTHER_WORDS = {"rolls": "throws", "rerolls": "throws", "turns": "rounds", "lives": "chips", "goal": "target"}
"""What people call a key, where the nearest spelling would point elsewhere."""


def _refuse_other_engines_keys(source: Source, keys: Collection[str], chosen_by: str) -> None:
    """A key of another kind of game is no misspelling, so it is told which line rules it out."""
    for entry in source.entries():
        if entry.key not in keys and (meant := _OTHER_WORDS.get(entry.key, entry.key)) in _ENGINE_KEYS:
            if meant in keys:
                raise entry.error(unknown("key", entry.key, (), say("did you mean {word}?", word=meant)))
            parts = {"key": entry.key, "other_key": chosen_by, "value": source[chosen_by].text()}
            raise entry.error(say('{key} has no use with {other_key} = "{value}": remove it', **parts))


def _push_your_luck(source: Source, own: bool) -> GameBuilder:
    _refuse_other_engines_keys(source, _PUSH_KEYS, "engine")
    builder = GameBuilder(source, own, PushYourLuck, [*_PUSH_KEYS, "scores"])
    builder.fixed["bust_on"] = builder.optional_pattern("bust_on")
    builder.add_settings(*_PUSH_SETTINGS)
    builder.add_combinations(source["scores"], LineGrammar(("total",), sums=(Basis.SUM,), repeats=True))
    if "1" in builder.face_words and any(each.pattern.set_size == 3 for each in builder.combinations):
        builder.add_settings(_TRIPLE_ONES)
    elif entry := source["triple_ones"]:
        raise entry.error(say('triple_ones needs a face 1, and a line for "3 alike" under [scores]'))
    builder.add_settings(*_PUSH_HOUSE_RULES)
    builder.add_face_settings()
    return builder


def _read_turn_of_hands(builder: GameBuilder) -> None:
    source, keeping = builder.source, builder.read_keeping()
    until = source.read(Choice("throw_until", None, words=tuple(Until)))
    for key in _KEEP_KEYS[1:] if until else ():
        if source[key]:
            raise source[key].error(say("{key} has no use with throw_until: remove it", key=key))
    if source["leave"] and not until:
        raise source["leave"].error(say("{key} has no use without throw_until: remove it", key="leave"))
    usual_throws = 0 if until else builder.dice.count if keeping.runs_out else 1
    throws = source.read(Number("throws", usual_throws, least=1, most=MOST_THROWS))
    if throws == 1 and not keeping.is_free and not source["keep_order"]:
        entry = source["keep"] or source["must_keep"]
        raise entry.error(say('dice are kept only between throws: add a line such as "throws = 3"'))
    builder.fixed |= {
        "throws": throws,
        "throw_until": until,
        "leave": builder.optional_pattern("leave"),
        "equal_hands": source.read(Choice("equal_hands", "tie", words=EQUAL_HANDS)),
    }
    has_choices = throws > 1 and not (until or keeping.is_forced)
    builder.members |= {
        "turn_type": RunTurn if until else HandTurn,
        "rules_type": HandRules,
        "lowest_wins": source.read(Switch("lowest_wins", False)),
        "has_choices": has_choices,
        "bank_word": capital(say_in("move", "stand")) if has_choices else "",
    }


def _hands(source: Source, own: bool) -> GameBuilder:
    chosen = source.read(Choice("each_round", None, words=tuple(_FORMATS)))
    if chosen is None:
        formats = listed(map(json.dumps, _FORMATS), "or")
        raise source["engine"].error(say("hands need a line each_round = {formats}", formats=formats))
    kind, format_keys, effects = _FORMATS[chosen]
    settings = (*kind.format_settings, *[ROLL_OFF] * bool(source["roll_off"]))
    keys = [*(each.name for each in settings), *format_keys, *_HAND_KEYS]
    _refuse_other_engines_keys(source, keys, "each_round")
    builder = GameBuilder(source, own, kind, [*keys, "hands", "style"])
    _read_turn_of_hands(builder)
    styles = {each.key: each for each in named_entries(source["style"], MOST_CHOICES)}
    if styles and source["hands"]:
        raise source["hands"].error(say("put the hands under [hands] or under each [style.NAME], not both"))
    if styles:
        builder.add_choice("style", styles, say("how hands are compared"))
    length_first = builder.dice.kind != "astragali"  # The order in which settings have always been listed.
    builder.add_settings(*settings if length_first else ())
    builder.add_face_settings()
    grammar = LineGrammar(("fanfare", "then", "rank", *SUBJECTS), (*effects, Effect.WINS_GAME), "sum of all")
    for table in styles.values() or [source["hands"]]:
        builder.add_combinations(table, grammar)
    builder.add_settings(*() if length_first else settings)
    builder.members |= {"styles": tuple(styles), "ties": source.read(Choice("ties", TIES[0], words=TIES))}
    return builder


def _scorecard(source: Source, own: bool) -> GameBuilder:
    _refuse_other_engines_keys(source, _CARD_KEYS, "engine")
    builder = GameBuilder(source, own, Scorecard, [*_CARD_KEYS, "upper", "lower", "extras"])
    builder.read_keeping()
    throws = Number("throws", 3, say("the most throws in a turn"), least=1, most=MOST_THROWS)
    saving = Switch("save_throws", False, say("throws that are not used may be added to a later turn"))
    builder.add_settings(throws, ROLL_OFF, *[saving] * bool(source[saving.name]))
    for table in ("upper", "lower"):
        builder.add_combinations(source[table], LineGrammar(("short", "total")))
    boxes = {each.name: each.table for each in builder.combinations}
    if not 1 <= len(boxes) <= MOST_BOXES:
        reason = say(
            "a card has 1 to {most} boxes, under [upper] and [lower], not {boxes}",
            most=MOST_BOXES,
            boxes=len(boxes),
        )
        raise (source["lower"] or source["engine"]).error(reason)
    builder.add_combinations(
        source["extras"], LineGrammar(("boxes", "then", *SUBJECTS), (Effect.WINS_GAME,), "0")
    )
    for extra in builder.combinations:
        for box in set(extra.boxes) - set(boxes):
            raise source["extras"][extra.name].error(unknown("box", box, boxes))
    builder.fixed["joker_box"] = joker_box = identifier(source["joker_box"].text())
    if joker_box and joker_box not in boxes:
        raise source["joker_box"].error(unknown("box", joker_box, boxes))
    for options, is_met, need in (
        (_BONUS_SETTINGS, "upper" in boxes.values(), say("boxes under [upper]")),
        (_JOKER_SETTINGS, joker_box, say('a line such as joker_box = "five_alike"')),
    ):
        for option in options:
            if is_met:
                builder.add_settings(option)
            elif entry := source[option.name]:
                raise entry.error(say("{key} needs {need}", key=option.name, need=need))
    builder.add_face_settings()
    return builder


READERS = {"push your luck": _push_your_luck, "hands": _hands, "scorecard": _scorecard}
