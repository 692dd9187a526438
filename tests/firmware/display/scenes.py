"""The moments whose LED frames are in golden.txt. To redraw it, run the tests with UPDATE_GOLDEN=1."""

from dicetray_core.games.journal import Source
from dicetray_core.table.events import Trouble
from tests.firmware.table.players import Players

VENUS, FOURTEEN = "convex flat concave sinuous", "flat flat concave concave"


def scenes():
    """Each one's name, its players, and the seconds since they last did anything."""

    def on_board():
        return Players().throw("1 2 3 4 5").press("bank").throw("2 2 3 4 6")

    def moguls():
        return Players("moguls").throw("blue black double").press("bank")

    def yahtzee():
        return Players("yahtzee").throw("3 1 3 4 6").hold("3 3").add("5 3 6")

    def last_throw():
        return yahtzee().hold("3 3 3 5").add("5")

    lost = Players().send(Trouble(0, "camera", "unplugged"))
    return {
        "first throw due": (Players(), 0),
        "roll-off": (Players(roll_off=True).throw("4"), 2.1),
        "short of the board": (Players().throw("2 1 3 5 1"), 0),
        "keep inferred": (on_board().throw("2 1 3 5 1").throw("6 4 5"), 0),
        "hot dice": (on_board().throw("2 3 4 5 6"), 0.3),
        "bust": (on_board(), 0.1),
        "banked": (Players().throw("6 6 6 5 4").press("bank"), 0.5),
        "standings": (Players().throw("6 6 6 5 4").press("bank"), 4.5),
        "five digits": (
            Players(names="Ann", target=20_000, five_kind=2000)
            .throw("6 6 6 6 6")
            .press("bank")
            .throw("1 1 1 1 1"),
            2,
        ),
        "win": (Players(target=1000).throw("1 2 3 4 5").press("bank"), 0.3),
        "unsure, lit": (Players().throw("1 2?5 3 4 6"), 0.1),
        "unsure, dark": (Players().throw("1 2?5 3 4 6"), 0.5),
        "cocked": (Players().throw("1 2 3/ 4 6"), 0),
        "too few": (Players().throw("1 1 5 4 6").throw("3"), 0),
        "whose": (Players().throw("1 2 3 4 5").throw("1 2 2 3 3"), 0),
        "not banked": (Players().throw("6 6 6 4 3").throw("1 2 2 3 3"), 0),
        "refused": (Players().throw("1 2 2 3 3").press("bank"), 0),
        "entering": (Players(source=Source.TYPED).press("1 2 2"), 0),
        "no camera": (lost, 2.1),
        "moguls hand": (moguls().throw("green blue black").press("3"), 0),
        "moguls second throw": (moguls().throw("green blue black").throw("double double", leave=[3]), 0),
        "which were kept": (moguls().throw("green blue black").throw("double"), 0),
        "mogul": (moguls().throw("black black black"), 0.2),
        "magic carpet": (moguls().throw("green green green").press("bank"), 0.2),
        "two turns running": (moguls().throw("green blue black").press("bank"), 2.1),
        "who pays": (moguls().throw("green blue black").press("bank"), 4.1),
        "pot": (moguls().throw("green blue black").press("bank"), 12.1),
        "venus": (Players("astragali").throw(VENUS), 0.2),
        "round and last throw": (Players("astragali").throw(FOURTEEN), 4.1),
        "greek name": (Players(names="Ζωή, 李"), 0),
        "chinese name": (Players(names="李, Ζωή"), 0),
        "long name": (Players(names="Wilhelmina, Bo"), 0),
        "menu": (Players().press("undo!"), 0),
        "menu, players": (Players().choose("Players"), 0),
        "teaching": (Players().choose("Teach", "Begin"), 0),
        "pentelitha": (Players("pentelitha").throw("flat sinuous"), 0.2),
        "six dice": (Players("farkle").throw("1 2 5 5 4 5").throw("1 3"), 0),
        "six symbols": (Players("moguls").throw("blue blue black double green blue"), 0),
        "sixth unsure": (Players("farkle").throw("1 2 3 3 4 6?5"), 0.5),
        "pig": (Players("pig").throw("6").throw("5"), 0),
        "a throw left": (yahtzee(), 0),
        "boxes": (last_throw(), 0),
        "another box": (last_throw().press("5 5"), 2.1),
        "box filled": (last_throw().press("bank"), 0.5),
        "box not filled": (last_throw().throw("1 2 2 4 6"), 0),
        "box not filled, in turn": (last_throw().throw("1 2 2 4 6"), 2.1),
        "total": (Players("roll").throw("3 4"), 60),
        "double": (Players("roll").throw("4 4"), 2.1),
        "twelve dice": (Players("roll", dice=12).throw("1 2 3 4 5 6 6 5 4 3 2 1"), 0),
    }
