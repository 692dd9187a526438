"""Playing the same game again."""

from collections.abc import Mapping

from dicetray_scorer import Game, Rules


def as_defined_now(game: Game, games: Mapping[str, type[Game]]) -> tuple[type[Game], Rules]:
    """The game's present definition and rules. If an own game was edited, only its house rules carry over."""
    kind = games.get(game.name, type(game))
    if kind.definition == game.definition:
        return type(game), game.rules
    known = {setting.name for setting in kind.defaults.settings()}
    house_rules = (each for each in game.rules.settings() if each.value != each.default)
    return kind, kind.defaults.changed({each.name: each.value for each in house_rules if each.name in known})
