"""The words to translate that Babel cannot find, because no call of `say` spells them out."""

from collections.abc import Iterator

from dicetray_messages import Message, Term, face_in_words
from dicetray_scorer.dice import FACES, NUMBER_WORDS, alike_in_words, number_in_words
from dicetray_scorer.games import built_in_games
from dicetray_scorer.outcome import Cue
from dicetray_scorer.turns.card_rules import CardRules


def built_in_terms() -> Iterator[Message]:
    """Each comes once. Those with no letters, such as "4 5 6", are left out."""
    found = {each.code: each for text in _texts() for each in _terms_in(text)}
    return (each for each in found.values() if any(map(str.isalpha, each)))


def _texts() -> Iterator[str]:
    yield from map(number_in_words, range(1, len(NUMBER_WORDS)))
    yield from (cue.text for cue in Cue)
    for face in (face for faces in FACES.values() for face in faces):
        yield from (face_in_words(face), alike_in_words((face,)), alike_in_words((face, face)))
    for game in built_in_games():
        rules = game.defaults
        yield from (game.title, game.summary_line, game.explain(rules))
        yield from (line.in_words for line in rules.combinations)
        yield from map(rules.face_in_words, rules.named(game.dice.faces))
        yield from (box.short for box in (rules.boxes if isinstance(rules, CardRules) else ()))
        for option in rules.declared.options:
            yield from (option.title, option.about, *option.choice_titles.values())


def _terms_in(text: object) -> Iterator[Term]:
    if isinstance(text, Term):
        yield text
    elif isinstance(text, Message):
        for argument in text.arguments.values():
            yield from _terms_in(argument)
