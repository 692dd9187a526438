"""No text for players may bypass the catalogues."""

import ast
import copy
import pickle
import random
import re
from itertools import islice
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file

import dicetray_messages
import dicetray_scorer
from dicetray_messages import CONTEXT_END, Message, message_of, uncapital
from dicetray_scorer import Cue, Record, ScorerError, define_game, new_game
from dicetray_scorer.games import built_in_games, examples
from dicetray_scorer.odds import Measure, Option
from dicetray_scorer.odds.words import move_in_words, worth_in_words
from dicetray_scorer.terms import built_in_terms
from tests.scorer.test_whole_games import NAMES, steps

FILES = sorted(Path(dicetray_scorer.__file__).parent.rglob("*.py"))
MESSAGES = Path(dicetray_messages.__file__)
NODES = [(path, node) for path in (MESSAGES, *FILES) for node in ast.walk(ast.parse(path.read_bytes()))]
LITERALS_TAKEN = {"say": 1, "plural": 2, "say_in": 2}
FORMAT = re.compile(r",?(\.\df)?|\.\d%|capital")
MOVES_A_GAME = 250


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def calls(names):
    return [
        (path, node)
        for path, node in NODES
        if isinstance(node, ast.Call) and name_of(node.func) in names and path != MESSAGES
    ]


def codes_of(function, literals):
    return [CONTEXT_END.join(literals)] if function == "say_in" else list(literals)


def literals_of(call):
    return [getattr(each, "value", None) for each in call.args[: LITERALS_TAKEN[name_of(call.func)]]]


@pytest.fixture(scope="module")
def literal_codes():
    return {
        code for _, call in calls(LITERALS_TAKEN) for code in codes_of(name_of(call.func), literals_of(call))
    }


@pytest.fixture(scope="module")
def codes(literal_codes):
    return literal_codes | {each.code for each in built_in_terms()}


def test_every_template_is_a_literal_whose_formats_the_page_knows():
    for path, call in calls(LITERALS_TAKEN):
        for literal in literals_of(call):
            assert isinstance(literal, str), f"{path}:{call.lineno}"
            for _, _, spec, conversion in Formatter().parse(literal):
                assert FORMAT.fullmatch(spec or "") and not conversion, f"{path}:{call.lineno}"


def test_no_template_is_both_a_plural_and_not():
    plurals = {literal for _, call in calls(["plural"]) for literal in literals_of(call)}
    assert not plurals & {literals_of(call)[0] for _, call in calls(["say"])}


def test_babel_finds_every_template(literal_codes):
    keywords = {"say": (1,), "plural": (1, 2), "say_in": ((1, "c"), 2)}
    found = set()
    for path in FILES:
        for _, texts, _, context in extract_from_file("python", path, keywords):
            templates = [texts] if isinstance(texts, str) else texts
            found |= {f"{context}{CONTEXT_END}{each}" if context else each for each in templates}
    assert found == literal_codes


def test_every_error_is_given_a_message():
    """That is a call, or else a name that the package declares to be a `Message` or gives such a call."""
    declared = {
        getattr(node, "name", None) or name_of(node.target)
        for _, node in NODES
        if (hint := getattr(node, "returns", None) or (isinstance(node, ast.AnnAssign) and node.annotation))
        and re.fullmatch(r"Message( \| None)?|ClassVar\[Message\]", ast.unparse(hint))
    }

    def is_message(path, node):
        if isinstance(node, ast.IfExp):
            return is_message(path, node.body) and is_message(path, node.orelse)
        if not isinstance(node, ast.Name):
            return name_of(getattr(node, "func", node)) in declared
        values = [
            each.value
            for file, each in NODES
            if file == path and isinstance(each, ast.Assign | ast.NamedExpr)
            if node.id in map(name_of, getattr(each, "targets", None) or [each.target])
        ]
        return bool(values) and all(is_message(path, value) for value in values)

    errors = calls(["ScorerError", "IllegalMove", "error"])
    assert errors
    assert [f"{path}:{call.lineno}" for path, call in errors if not is_message(path, call.args[0])] == []


def has_words(text):
    return bool(re.search(r"[^\W\d_]", text))


def check(text, codes, verbatim=()):
    """`verbatim` is what a plain argument may be, if it has letters."""
    assert isinstance(text, Message), text
    template = text.code.rpartition(CONTEXT_END)[2]
    assert text.code in codes or not has_words(re.sub(r"{.*?}", "", template)), text.code
    for argument in text.arguments.values():
        if isinstance(argument, Message):
            check(argument, codes, verbatim)
        elif isinstance(argument, str):
            assert argument.strip("'\"") in verbatim or not has_words(argument), (text, argument)
        else:
            assert type(argument) in (int, float), (text, argument)


def variants(game):
    """The usual rules, and then each setting changed in each of a few ways."""
    yield game.defaults
    for option in game.defaults.declared.options:
        for value in option.choices or ("1", "4", "any", "sum", "5 per die"):
            try:
                yield game.defaults.changed({option.name: value})
            except ScorerError:
                continue


def texts_of_rules(game, rules):
    yield from (game.title, game.summary_line, game.par_is_for, game.explain(rules), *game.rule_lines(rules))
    yield from filter(None, [game.about, game.bank_word, uncapital(game.bank_word)])
    for option in rules.declared.options:
        yield from (option.title, option.about, *option.choice_titles.values())


def texts_of_state(game):
    yield from filter(None, [game.phase, game.last and game.last.text, game.last and game.last.news])
    yield from [game.last.score.name] if game.last else []
    yield from game.status
    yield from (text for each in (*game.card, *game.offers) for text in (each.title, each.short))
    yield from (offer.score.name for offer in game.offers if game.card)
    yield from (move_in_words(Option(move, 0, throws=2), game) for move in game.moves()[:3] if game.in_turn)


@pytest.mark.parametrize("game", built_in_games(), ids=lambda game: game.name)
def test_the_rules_and_settings_of_a_built_in_game_are_messages(game, codes):
    for rules in variants(game):
        assert game.explain(rules).splitlines() == game.rule_lines(rules)
        for text in texts_of_rules(game, rules):
            check(text, codes)


@pytest.mark.parametrize("kind", built_in_games(), ids=lambda game: game.name)
def test_all_that_is_said_in_a_built_in_game_is_a_message(kind, codes):
    luck, others = random.Random(0), list(variants(kind))
    for rules in (kind.defaults, *luck.sample(others, 3)):
        for game, move, after in islice(steps(kind.start(NAMES[:3], rules), luck), MOVES_A_GAME):
            for text in texts_of_state(after) if after else ():
                check(text, codes, NAMES)
            if not after:
                with pytest.raises(ScorerError) as refusal:
                    game.play(move)
                typed = [str(move), *map(str, game.moves()), "chance", *(row.name for row in game.card)]
                check(message_of(refusal.value), codes, [*NAMES, kind.name, *typed])


def test_cues_and_the_worth_of_a_hint_are_messages(codes):
    for cue in Cue:
        check(cue.text, codes)
    for game in (new_game("bones", "Ann"), new_game("yahtzee", "Ann")):
        for measure in Measure:
            check(worth_in_words(0.5, measure, game), codes)
            check(worth_in_words(-1, measure, game, exact=False), codes)


def test_games_have_their_own_words_for_a_hand():
    found = {each.code for each in built_in_terms()}
    assert {f"{game}{CONTEXT_END}three of a kind" for game in ("yahtzee", "poker-dice")} <= found


def test_an_own_games_words_are_not_translated_even_in_a_copy_of_a_built_in_game(codes):
    built_in = new_game("generala", "Ann", throws=2)
    own = define_game(built_in.definition)
    rules = own.defaults.changed({"throws": 2})
    assert own.explain(rules) == built_in.explain(built_in.rules)
    assert {type(text) for text in (own.title, own.summary_line, *(each.title for each in rules.lines))} == {
        str
    }
    assert all(isinstance(each.title, Message) for each in built_in.rules.lines)
    moguls = define_game(examples()["moguls-ordinary-dice"])
    assert [type(face) for face in moguls.score("135").name.arguments.values()] == [str] * 3


def test_a_mistake_in_a_records_definition_keeps_its_code():
    with pytest.raises(ScorerError) as mistake:
        Record.parse('# Ours\ngame ours\ndefine engine = "scorecard"\ndefine dice = 9\n')
    line = message_of(mistake.value).arguments
    assert (line["line_number"], line["reason"].code) == (4, "{setting} must be {wanted}, not {text}")


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_messages_survive_copying(copied, codes):
    game = copied(new_game("yahtzee", "Ann").play("throw 1 1 1 2 2"))
    for text in (*texts_of_state(game), *texts_of_rules(game, game.rules)):
        check(text, codes, NAMES)
