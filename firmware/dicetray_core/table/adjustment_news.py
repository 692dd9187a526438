"""What listeners are told of an adjustment."""

from dicetray_scorer import Change, Game, Join, Leave, Move, Rename, Reorder
from dicetray_scorer.errors import counted, listed
from dicetray_scorer.moves import Adjustment


def news_of(move: Adjustment, after: Game) -> dict[str, object]:
    """The keys of its event. `text` is for a person."""
    match move:
        case Join(name):
            return {"player": name, "text": f"{name} joins"}
        case Leave(name):
            return {"player": name, "text": f"{name} leaves"}
        case Rename(name, new_name, team):
            return {"team" if team else "player": new_name, "was": name, "text": f"{name} is now {new_name}"}
        case Reorder():
            return {"players": list(after.members), "text": f"the order is now {listed(after.members)}"}
        case Change(setting):
            value = getattr(after.rules, setting)
            return {"setting": setting, "value": value, "text": _playing(setting, value)}


def news_of_undoing(move: Move | None, restored: Game) -> dict[str, object]:
    """The keys of an `undo`. Only an adjustment gets a `text`, since the dice and scores do not show it."""
    match move:
        case Join(name):
            text = f"{name} has not joined"
        case Leave(name):
            text = f"{name} is back"
        case Rename(name, new_name):
            text = f"{new_name} is {name} again"
        case Reorder():
            text = f"the order is {listed(restored.members)} again"
        case Change(setting):
            text = f"{_playing(setting, getattr(restored.rules, setting))} again"
        case _:
            return {"move": move and str(move)}
    return {"move": str(move), "text": f"undone: {text}"}


def _playing(setting: str, value: int) -> str:
    return f"playing to {value}" if setting == "target" else f"playing {counted(value, 'round')}"
