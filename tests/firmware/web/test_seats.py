"""A player is a seat, not a name, and a game is its id."""

import csv
import io

from playwright.sync_api import expect

from dicetray_core.history import History
from dicetray_scorer import replay
from tests.firmware.web.test_browser import button, click, shown
from tests.firmware.web.test_playing_screen import start

OWN = """name = "ours"
engine = "push your luck"
dice = 5
roll_off = false
on_board = 0
target = 100
[scores]
{line} = {{ dice = "1", points = {points} }}
"""


def test_someone_who_leaves_and_joins_again_has_two_columns(tray, page):
    moves = "throw 6", "throw 4", "bank", "leave Ann", "join Ann", "throw 2", "bank", "throw 3", "bank"
    start(tray, page, "pig", *moves, players=("Ann", "Bo"))
    expect(page.locator("#sheet thead th")).to_have_text(["#", "Bo", "Ann", "Ann left"])
    expect(page.locator("#sheet tbody tr").first.locator("td")).to_have_text(["+2 2", "+3 3", "+10 10"])


def test_namesakes_stay_apart_in_the_history_and_the_csv(tray, tmp_path):
    tray.post("game", game="pig", players=["Al", "Bea", "Cy"], settings={"roll_off": False, "target": 10})
    tray.play("throw 4", "bank", "leave Al", "rename Bea, Al", "throw 6", "throw 5", "bank")
    past = History(tmp_path)
    rows = list(csv.DictReader(io.StringIO(past.results_csv())))
    figures = [(row["player"], row["score"], row["won"], row["turns"], row["left"]) for row in rows]
    assert figures == [("Al", "11", "1", "1", "0"), ("Al", "4", "0", "1", "1"), ("Cy", "0", "0", "0", "0")]
    (game,) = past.games()
    assert (game.scores, game.left) == ({"Al": 11, "Cy": 0}, {"Al": 4})
    assert [(each.player, each.games) for each in past.tallies()] == [("Al", 1), ("Cy", 1)]
    tray.post("game", game="roll", players=["Di"])
    tray.post("/page/history/delete", player="al")
    assert "Al" not in past.results_csv()


def test_a_later_rename_does_not_reach_an_earlier_holder_of_the_name(tray):
    tray.post("game", game="pig", players=["Ann", "Bo"], settings={"roll_off": False})
    state = tray.play("throw 4", "bank", "leave Ann", "join Ann", "rename Ann, Cy")
    assert [turn["player"] for turn in state["sheet"]] == ["Ann"]
    assert [(each["name"], each["score"]) for each in state["columns"]] == [("Bo", 0), ("Cy", 0), ("Ann", 4)]


def test_a_newcomers_line_begins_when_they_join(tray, page):
    tray.post("game", game="moguls", players=["Ann", "Bo"])
    hands = "throw blue black double", "bank", "throw green green blue", "bank"
    state = tray.play(*hands, "join Cy", *hands, "throw black black double", "bank")
    assert [column["start"] for column in state["columns"]] == [3, 3, None]
    assert [turn["result"]["scores"][2] for turn in state["sheet"]][:2] == [None, None]
    page.goto(tray.web.url)
    expect(page.locator("#race polyline")).to_have_count(3)
    lines = page.locator("#race polyline").evaluate_all("lines => lines.map((line) => line.points.length)")
    assert lines == [3, 3, 1]


def test_a_leavers_column_stays_on_the_card(tray, page):
    page.set_viewport_size({"width": 800, "height": 1200})
    start(tray, page, "yahtzee", "throw 3 3 5 5 5", "score fives", "leave Ann", players=("Ann", "Bo"))
    expect(page.locator("#card thead th")).to_have_text(["Box", "Pays", "Bo", "Ann left"])
    expect(page.locator("#card .total td").last).to_have_text("15")


def test_teams_keep_their_order_and_a_new_player_joins_one_of_them(tray, page):
    tray.post("game", game="pig", players={"2": ["Ann", "Cy"], "1": ["Bo"]})
    page.goto(tray.web.url)
    button(page, "New game").click()
    button(page, "Add a player").click()
    expect(page.get_by_label("Team of player 4")).to_have_value("1")
    page.get_by_label("Player 4", exact=True).fill("Di")
    seats = click(page, "Start")["seats"]
    assert [(seat["name"], seat["members"]) for seat in seats] == [("2", ["Ann", "Cy"]), ("1", ["Bo", "Di"])]


def test_a_name_is_corrected_after_the_game(tray, page, tmp_path):
    start(tray, page, "pig", "throw 6", "throw 5", "bank", players=("Anm", "Bo"), target=10)
    button(page, "More").click()
    button(page, "Players and target").click()
    page.get_by_label("Name of Anm").fill("Ann")
    page.keyboard.press("Enter")
    assert shown(page, 'state.winners[0] === "Ann"')["over"]
    (game,) = History(tmp_path).games()
    assert game.winners == list(replay(History(tmp_path).journal(game.id).record().text()).winners) == ["Ann"]


def test_the_way_back_goes_with_a_game_that_is_deleted(tray, page, tmp_path):
    tray.play("throw 1 1 1 2 3")
    start(tray, page, "pig", "throw 4")
    tray.post("game", game="roll", players=["Di"])
    expect(page.locator("#put-aside")).to_contain_text("Pig with")
    version = tray.state["version"]
    tray.post("/page/history/delete", game=History(tmp_path).games()[0].id)
    expect(page.locator("#put-aside")).to_be_hidden()
    assert [tray.ask("/page/last-game", body)[0] for body in ({"version": version}, {})] == [409, 409]


def test_a_rematch_takes_an_edited_game_and_only_the_house_rules_that_were_set(tray, page):
    tray.post("/page/own-games", text=OWN.format(line="one", points=100))
    tray.post("game", game="ours", players=["Ann"], settings={"target": 50})
    tray.play("throw 1 2 3 4 6", "bank")
    tray.post("/page/own-games", file="ours.toml", text=OWN.format(line="ace", points=70))
    page.goto(tray.web.url)
    state = click(page, "Rematch")
    house_rules = [(rule["name"], rule["value"]) for rule in state["house_rules"]]
    assert (state["settings"]["ace"], house_rules) == ("70", [("target", "50")])

    tray.post("/page/own-games", file="ours.toml", text=OWN.format(line="ace", points=80))
    button(page, "New game").click()
    state = click(page, "Start")
    house_rules = [(rule["name"], rule["value"]) for rule in state["house_rules"]]
    assert (state["settings"]["ace"], house_rules) == ("80", [("target", "50")])
