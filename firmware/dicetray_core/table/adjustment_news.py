"""What listeners are told of an adjustment."""

from dicetray_messages import plural, say
from dicetray_scorer import Change, Game, Join, Leave, Move, Rename, Reorder
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Adjustment


def news_of(move: Adjustment, after: Game) -> dict[str, object]:
    """The details of an adjustment's event. Its `text` is for a person to read."""
    match move:
        case Join(name):
            return {"player": name, "text": say("{player} joins", player=name)}
        case Leave(name):
            return {"player": name, "text": say("{player} leaves", player=name)}
        case Rename(name, new_name, team):
            text = say("{name} is now {new_name}", name=name, new_name=new_name)
            return {"team" if team else "player": new_name, "was": name, "text": text}
        case Reorder():
            text = say("the order is now {players}", players=listed(after.members))
            return {"players": list(after.members), "text": text}
        case Change(setting):
            value = getattr(after.rules, setting)
            target = say("playing to {target}", target=value)
            rounds = plural("playing {count} round", "playing {count} rounds", value)
            return {"setting": setting, "value": value, "text": target if setting == "target" else rounds}


def news_of_undoing(move: Move | None, restored: Game) -> dict[str, object]:
    """The details of an `undo` event. Only an adjustment gets a `text`, as no die or score shows it."""
    match move:
        case Join(name):
            text = say("undone: {player} has not joined", player=name)
        case Leave(name):
            text = say("undone: {player} is back", player=name)
        case Rename(name, new_name):
            text = say("undone: {new_name} is {name} again", name=name, new_name=new_name)
        case Reorder():
            text = say("undone: the order is {players} again", players=listed(restored.members))
        case Change("target"):
            text = say("undone: playing to {target} again", target=restored.rules.target)
        case Change():
            rounds = restored.rules.rounds
            text = plural(
                "undone: playing {count} round again", "undone: playing {count} rounds again", rounds
            )
        case _:
            return {"move": move and str(move)}
    return {"move": str(move), "text": text}
