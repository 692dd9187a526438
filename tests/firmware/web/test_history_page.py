import re

from playwright.sync_api import expect

from dicetray_firmware.host.coach import Coach
from dicetray_scorer import replay
from tests.firmware.web.served import PHONE

READS = (
    "/page/history/1",
    "/page/history/player?name=Ann",
    "/api/history",
    "/api/history/1.txt",
    "/api/history/results.csv",
    "/api/history/backup",
)


def finish_a_game(tray, players=("<b>Ann</b>", "Bo")):
    tray.post("game", game="bones", players=players, settings={"target": "1000", "roll_off": "false"})
    tray.play("throw 1 2 3 4 5", "bank")
    return tray.ask("/api/history")[1]["games"][0]["id"]


def test_export_backup_delete_and_restore(tray):
    game = finish_a_game(tray)
    assert replay(tray.open(f"/api/history/{game}.txt").read()).winners == ("<b>Ann</b>",)
    assert b'"Bo"' in tray.open("/api/history/results.csv").read()
    backup = tray.open("/api/history/backup").read()
    assert tray.ask("/page/history/delete", {"game": game})[0] == 409
    tray.post("game", game="moguls", players=["Cy", "Di"])
    tray.post("/page/history/delete", game=game)
    assert tray.ask("/api/history")[1]["count"] == 0
    assert tray.ask("/api/history/restore", backup)[1]["added"] == 1
    assert [each["wins"] for each in tray.ask("/api/history")[1]["players"]] == [1, 0]
    assert tray.state["game"] == "moguls"


def test_a_restored_game_is_resumed_at_once_and_a_finished_one_never(tray):
    tray.play("pass")
    backup = tray.open("/api/history/backup").read()
    finished = finish_a_game(tray)
    tray.post("/page/history/delete", game=1)
    tray.ask("/api/history/restore", backup)
    (restored,) = (game["id"] for game in tray.ask("/api/history")[1]["games"] if game["unfinished"])
    for refused in (finished, 99, 10**40):
        status, answer = tray.ask(f"/api/history/{refused}/resume", b"")
        assert (status, str(refused) in answer["error"]) == (409, False)
    assert tray.ask(f"/api/history/{restored}/resume", b"")[1]["to_play"] == "Bo"
    assert tray.play("pass")["to_play"] == "Ann"
    assert tray.ask("/api/history")[1]["count"] == 2


def test_a_saved_game_opens_and_resumes_in_the_browser(tray, page):
    teams = {"Red": ["Ann", "Cy"], "Blue": ["Bo"]}
    tray.post("game", game="bones", players=teams, settings={"target": "3000", "roll_off": "false"})
    tray.play("throw 1 2 3 4 5", "bank")
    tray.post("game", game="moguls", players=["Ed", "Flo"])
    page.goto(tray.web.url)
    expect(page.locator("#put-aside")).to_contain_text("Bones with Red and Blue is unfinished")
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name=re.compile("^History")).click()
    page.locator(".history .opens").click()
    for part, text in {"Standings": "Ann and Cy", "Score sheet": "+1,000"}.items():
        expect(page.locator(".history").get_by_label(part, exact=True)).to_contain_text(text)
    expect(page.locator(".history .race polyline")).to_have_count(2)
    expect(page.locator(".history .settings").first).to_contain_text("3000")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#standings")).to_contain_text("1,000")
    expect(page.locator("#put-aside")).to_be_hidden()


def test_a_toast_repeats_nothing_in_sight_and_is_not_hidden_by_a_dialog(tray, page):
    tray.post("game", game="bones", players=["Ann", "Bo"])
    tray.play("pass")
    page.goto(tray.web.url)
    expect(page.locator("#headline")).to_contain_text("Bo")
    tray.post("game", game="farkle", players=["Ed", "Flo"])
    expect(page.locator("#put-aside")).to_contain_text("Bones with Ann and Bo is unfinished")
    assert page.locator("#toast").text_content() == ""
    page.get_by_role("button", name="More").click()
    tray.play("join Cy")
    expect(page.locator("dialog #toast")).to_have_text("Cy joins")
    page.get_by_role("button", name=re.compile("^Players")).click()
    tray.play("join Di")
    expect(page.locator(".latest")).to_contain_text("Di joins")
    assert page.locator("#toast").text_content() == ""


def test_a_toast_leaves_the_header_and_the_headline_in_sight(tray, page):
    page.goto(tray.web.url)
    expect(page.locator("#headline")).to_contain_text("Ann")
    for width, height in ((320, 568), (800, 360), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        tray.play(f"join {width}{'W' * 40}")
        expect(page.locator("#toast")).to_contain_text(str(width))
        toast, headline = (page.locator(each).bounding_box() for each in ("#toast", "#headline"))
        assert headline["y"] + headline["height"] <= toast["y"] <= height - toast["height"]


def test_the_history_is_closed_to_strangers_and_fixed_on_a_kiosk(serve, tmp_path):
    (tmp_path / "settings.toml").write_text("kiosk = true")
    tray = serve()
    tray.play("pass")
    assert {tray.ask(path, headers=PHONE)[0] for path in READS} == {403}
    changes = (
        "/page/history/delete",
        "/api/history/restore",
        "/page/history/new-dice",
        "/page/hints",
        "/api/history/1/resume",
    )
    assert {tray.ask(path, {})[0] for path in changes} == {403}


def test_hints_a_bot_and_the_history_in_the_browser(tray, page, tmp_path):
    finish_a_game(tray)
    with Coach(tray.loop, tmp_path):
        page.goto(tray.web.url)
        page.get_by_role("button", name="New game").click()
        page.get_by_label("Add a computer player").select_option("Easy Bot")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#standings")).to_contain_text("Easy Bot")
        page.get_by_role("button", name="More").click()
        page.get_by_label("Hints").check()
        page.get_by_role("button", name=re.compile("^History")).click()
        expect(page.locator(".history li")).to_contain_text("<b>Ann</b> 1,000")
        page.get_by_role("button", name="Dice", exact=True).click()
        expect(page.locator(".history")).to_contain_text("Too few throws")
        page.keyboard.press("Escape")
        tray.play("throw 1 2 3 4 5")
        expect(page.locator("#coach")).to_contain_text("Hint Bank")
        expect(page.locator("#odds polyline")).to_have_count(3)
    assert "hints = true" in (tmp_path / "settings.toml").read_text()


def test_the_history_ranks_a_game_in_which_the_lowest_score_wins(tray, page):
    settings = {"rounds": 1, "roll_off": False}
    tray.post("game", game="shut-the-box", players=["Ann", "Bo", "Cy"], settings=settings)
    for shut_first in ((), ("throw 4 5", "shut 9"), ("throw 1 2", "shut 3")):
        state = tray.play(*shut_first, "throw 1 1", "shut 2", "throw 1 1")
    assert state["winners"] == ["Bo"]
    page.goto(tray.web.url)
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name=re.compile("^History")).click()
    expect(page.locator("dialog .sides .name")).to_have_text(["Bo", "Cy", "Ann"])
    page.locator("dialog .opens").click()
    expect(page.get_by_role("table", name="Standings").locator(".name")).to_have_text(["Bo", "Cy", "Ann"])
