"""What listeners are told of an adjustment."""

from dicetray_scorer import Change, Game, Join, Leave, Rename, Reorder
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
            length = f"to {value}" if setting == "target" else counted(value, "round")
            return {"setting": setting, "value": value, "text": f"playing {length}"}
