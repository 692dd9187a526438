"""The whole table of who may do what. A new route, button or menu entry fails here until it has its row."""

import pytest

from dicetray_core.games.journal import Source
from dicetray_core.roles import LOCKED, Role
from dicetray_core.table import BUTTONS, Preferences, Press
from dicetray_core.table.events import Pick
from dicetray_core.table.menu import main_page
from dicetray_firmware.web.routes import ROUTES
from dicetray_scorer import GAMES, new_game
from dicetray_scorer.games import examples
from soak.monkeying.coverage import ROUTE_NAMES
from tests.firmware.table.players import Players
from tests.firmware.web.served import PHONE

NEEDS = {
    Role.WATCHER: """
        GET / | GET /overlay | GET /static/{name} | GET /static/{side}.png | GET /api/state | GET /api/events
        GET /page/live | GET /page/news | GET /page/games | POST /api/pairing | POST /api/pair
    """,
    Role.PLAYER: """
        POST /api/press | POST /api/move | POST /api/throw | POST /api/correct | POST /api/read
        POST /api/frame | GET /api/camera.jpg | POST /page/choose | POST /page/redo | POST /page/rematch
        POST /page/pause | POST /page/enter | GET /page/close-up/{die}.jpg
        POST /page/frames | POST /page/frames/stop | POST /page/aim | GET /page/invitation
        GET /page/kiosk | POST /page/kiosk
    """,
    Role.OWNER: """
        POST /api/game | POST /page/undo-adjustment | POST /page/last-game | POST /page/teach
        POST /page/hints
        GET /page/own-games | POST /page/own-games | GET /page/own-games/{file} | POST /page/own-games/import
        GET /page/presets | POST /page/presets | GET /api/history | GET /api/history/{id}.txt
        GET /page/history/{id} | POST /api/history/{id}/resume | GET /page/history/player
        GET /api/history/results.csv | GET /api/history/backup | POST /api/history/restore
        POST /page/history/delete | POST /page/history/new-dice | GET /page/devices
        POST /page/devices/remove
        GET /page/cameras | POST /page/cameras | GET /page/settings | POST /page/settings
        POST /page/settings/list | POST /page/setup | POST /page/calibrate | POST /page/calibrate/forget
        GET /page/doctor | POST /page/doctor | GET /page/taught | GET /page/taught/{kind}/{face}.jpg
        GET /page/reports | GET /page/reports/{name}
    """,
}
ROLES = {
    name.strip(): role for role, text in NEEDS.items() for name in text.strip().replace("\n", "|").split("|")
}
FILLED_IN = {
    "id": "1",
    "die": "1",
    "name": "main.js",
    "side": "flat",
    "file": "a.toml",
    "kind": "pips",
    "face": "1",
}


@pytest.mark.parametrize("held", list(Role))
def test_every_route_is_refused_to_every_role_below_its_own(serve, tmp_path, held):
    assert set(ROLES) == set(ROUTE_NAMES)
    assert len(ROUTES) == len(ROLES)
    (tmp_path / "settings.toml").write_text(f"kiosk = {str(held is Role.PLAYER).lower()}")
    tray, refused = serve(), set()
    for name in ROLES:
        method, path = name.format(**FILLED_IN).split()
        body = b'{"surprise": 1}' if method == "POST" else None
        with tray.open(path, body, PHONE if held is Role.WATCHER else None) as response:
            refused |= {name} if response.status == 403 else set()
    assert refused == {name for name, role in ROLES.items() if role > held}


def test_a_watcher_is_told_of_no_own_game_but_the_one_being_played(tray):
    own = [tray.post("/page/own-games", text=text)["game"] for text in list(examples().values())[:2]]
    tray.post("game", game=own[0], players=["Ann", "Bo"])
    told = [game["name"] for game in tray.ask("/page/games", headers=PHONE)[1]["games"]]
    assert told == [*GAMES, own[0]]


@pytest.mark.parametrize(
    "line", ["join Cy", "leave Bo", "rename Bo, Al", "order Bo, Ann", "change target=900"]
)
def test_a_visitor_may_play_moves_but_not_change_the_game(serve, tmp_path, line):
    (tmp_path / "settings.toml").write_text("kiosk = true")
    tray = serve()
    assert tray.play("pass")["to_play"] == "Bo"
    assert tray.ask("/api/move", {"move": line}) == (403, {"error": LOCKED})


def at_a_kiosk():
    players = Players("bones", "Ann, Bo, Cy", preferences=Preferences(kiosk=True))
    return players.type("pass", "pass").press("undo")


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("button", BUTTONS)
def test_of_the_buttons_only_the_one_that_opens_the_menu_is_the_owners(button, held):
    players = at_a_kiosk()
    players.send(Press(players.t + 1, button, held))
    assert (players.view.message == LOCKED) == ((button, held) == ("undo", True))


def test_of_the_menus_entries_a_visitor_may_only_redo():
    game = new_game("bones", "Ann, Bo, Cy")
    everything = {"redo": True, "last_game": True, "camera": True, "presets": {"a": lambda: game}}
    entries = main_page(game, Preferences(), lambda: GAMES, **everything).options
    assert len(entries) == 17
    allowed = {entry for entry in entries if at_a_kiosk().send(Pick(9, (entry,))).view.message != LOCKED}
    assert allowed == {"Redo"}
    assert at_a_kiosk().send(Pick(9, ("Redo",))).moves == "pass; pass"


def locked(players):
    players.table.preferences = Preferences(kiosk=True)
    return players.wait()


def test_what_was_played_before_the_lock_stands():
    players = Players("pig", source=Source.TYPED).type("rename Bo, Al", "join Cy", "change target=10")
    locked(players).type("throw 4", "bank").press("undo undo undo undo undo")
    assert players.moves == "rename Bo, Al; join Cy; change target=10"

    won = locked(Players("pig", target=10).throw("6").throw("5").press("bank"))
    assert won.press("undo undo").game.winners == ("Ann",)
    assert (won.press("1! 1").game.winners, won.view.question) == (("Ann",), None)


def test_a_throw_from_before_the_lock_is_refused_a_correction_at_once(tray):
    tray.post("game", game="pig", players=["Ann", "Bo"], settings={"roll_off": False})
    tray.play("throw 6", "throw 4", "bank")
    tray.post("/page/kiosk", on=True, pin="1234")
    assert tray.ask("/api/correct", {"place": 1, "face": "1"})[0] == 409
    assert tray.play("throw 5")["turn_points"] == 5


def test_what_the_owner_undid_cannot_be_redone_by_a_visitor():
    players = locked(Players("pig").type("change target=10").press("undo"))
    assert players.send(Pick(players.t, ("Redo",))).game.rules.target == 100


def test_a_kiosk_starts_afresh_with_the_players_and_target_that_it_was_locked_with():
    players = locked(Players("pig").type("rename Bo, Al", "change target=10")).type("throw 4").wait(301)
    assert (players.moves, players.game.members, players.game.rules.target) == ("", ("Ann", "Al"), 10)


def test_locking_closes_the_menu_and_gives_up_a_lesson():
    assert locked(Players().press("undo!")).view.prompt is None
    assert not locked(Players().choose("Teach", "Begin")).table.teaching


def test_a_press_that_follows_the_win_at_once_begins_no_game():
    players = locked(Players("pig", target=10)).throw("6").throw("5").press("bank")
    assert players.press("keep", gap=0.8).game.over
    assert not players.press("keep", gap=2).game.over
