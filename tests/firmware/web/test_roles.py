"""The whole table of who may do what. A new route, button or menu entry fails here until it has its row."""

import pytest

from dicetray_core.command_table import COMMANDS
from dicetray_core.roles import LOCKED, Role
from dicetray_core.table import BUTTONS, Preferences, Press
from dicetray_scorer import GAMES
from dicetray_scorer.games import examples
from soak.monkeying.coverage import ROUTE_NAMES
from tests.firmware.table.players import Players
from tests.firmware.web.served import PHONE

NEEDS = {
    Role.WATCHER: """
        GET /api/state | GET /api/events
        GET /page/language | GET /page/games | POST /api/pairing | POST /api/pair
    """,
    Role.PLAYER: """
        POST /api/press | POST /api/move | POST /api/throw | POST /api/correct | POST /api/read
        POST /api/frame | GET /api/camera.jpg | POST /page/choose | POST /page/redo | POST /page/rematch
        POST /page/pause | POST /page/enter | GET /page/close-up/{die}.jpg
        POST /page/aim | GET /page/invitation
        GET /page/kiosk | POST /page/kiosk
    """,
    Role.OWNER: """
        POST /api/game | POST /page/undo-adjustment | POST /page/last-game | POST /page/teach
        POST /page/hints | POST /page/reload
        GET /page/own-games | POST /page/own-games | GET /page/own-games/{file} | POST /page/own-games/import
        GET /page/presets | POST /page/presets | GET /api/history | GET /api/history/{id}.txt
        GET /page/history/{id} | POST /api/history/{id}/resume | GET /page/history/player
        GET /api/history/results.csv | GET /api/history/backup | POST /api/history/restore
        POST /page/history/delete | POST /page/history/new-dice | GET /page/devices
        POST /page/devices/remove
        GET /page/cameras | POST /page/cameras | GET /page/settings | POST /page/settings
        POST /page/settings/list | POST /page/setup | POST /page/calibrate | POST /page/calibrate/forget
        GET /page/doctor | POST /page/doctor | GET /page/taught | GET /page/taught/{kind}/{face}.jpg
        GET /page/reports | GET /page/reports/{name} | GET /page/doctor/report.txt
        GET /page/system | POST /page/wifi | POST /page/power | POST /page/date
    """,
}
ROLES = {
    name.strip(): role for role, text in NEEDS.items() for name in text.strip().replace("\n", "|").split("|")
}
FILLED_IN = {
    "id": "1",
    "die": "1",
    "name": "now",
    "file": "a.toml",
    "kind": "pips",
    "face": "1",
}


@pytest.mark.parametrize("held", list(Role))
def test_every_route_is_refused_to_every_role_below_its_own(serve, tmp_path, held):
    assert set(ROLES) == set(ROUTE_NAMES)
    assert len(COMMANDS) == len(ROLES)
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


def test_a_visitor_may_redo(serve, tmp_path):
    (tmp_path / "settings.toml").write_text("kiosk = true")
    tray = serve()
    tray.play("pass")
    assert (tray.post("press", button="undo")["to_play"], tray.post("/page/redo")["to_play"]) == ("Ann", "Bo")
