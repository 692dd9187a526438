"""The text box for own games, and its routes."""

from playwright.sync_api import expect

from tests.firmware.web.test_browser import button, click, shown
from tests.firmware.web.test_evening import answering
from tests.firmware.web.test_playing_screen import UNCOVERED

PORCH = 'name = "porch"\nengine = "push your luck"\ndice = 2\n[scores]\none = { dice = "1", points = 70 }\n'
ROUTE = "/page/own-games"


def test_a_game_is_saved_changed_and_deleted_without_touching_the_one_in_play(tray, tmp_path):
    tray.post(ROUTE, text=PORCH)
    tray.post("game", game="porch", players=["Ann"])
    tray.post(ROUTE, file="porch.toml", text=PORCH.replace("70", "80"))
    assert "80" in (tmp_path / "games/porch.toml").read_text()
    assert tray.play("throw 1 2")["turn_points"] == 70
    tray.post(ROUTE, file="porch.toml", text=None)
    assert not list((tmp_path / "games").iterdir())
    assert tray.post("game", game="porch", players=["Bo"])["to_play"] == "Bo"  # A rematch still works.


def test_a_refused_change_leaves_the_files_alone(tray, tmp_path):
    tray.post(ROUTE, text=PORCH)
    (tmp_path / "settings.toml").write_text("")
    for change, status, reason in [
        ({"text": PORCH}, 400, "named porch already"),
        ({"file": "porch.toml", "text": PORCH.replace("2", "9")}, 400, "line 3: dice must be"),
        ({"text": PORCH.replace("porch", "../settings")}, 400, "line 1: the name"),
        ({"file": "../settings.toml", "text": None}, 404, "no such game"),
    ]:
        answered, answer = tray.ask(ROUTE, change)
        assert (answered, reason in answer["error"]) == (status, True)
    assert [path.read_text() for path in tmp_path.rglob("*.toml")] == ["", PORCH]


def open_starter(tray, page, title):
    page.goto(tray.web.url)
    shown(page)
    button(page, "New game").click()
    button(page, "Your own games").click()
    page.get_by_label("Start a new game from").select_option(title)
    return page.get_by_label("Definition")


def test_a_draft_is_not_lost_to_a_starter_and_goes_by_its_new_name(tray, page):
    box = open_starter(tray, page, "Ship, Captain, Crew")
    box.fill(box.input_value().replace('"ship-captain-crew"', '"our-boat"'))
    button(page, "Back").click()
    answering(page, "Discard the new game that is not saved yet?", accept=False)
    page.get_by_label("Start a new game from").select_option("Pig")
    button(page, "A new game").click()
    click(page, "Save")
    expect(page.get_by_role("radio", name="Our boat")).to_be_checked()


def test_a_long_message_and_the_help_leave_the_buttons_in_sight(tray, page):
    open_starter(tray, page, "Pig").fill(PORCH.replace('"1"', '"a pair of anything at all"'))
    button(page, "Save").click()
    expect(page.locator("dialog .problem")).to_contain_text("cannot tell which dice")
    button(page, "Help").click()
    expect(page.get_by_label("Help")).to_contain_text("3 alike + 2 alike")
    for width, height in [(320, 568), (390, 800), (568, 320), (667, 375)]:
        page.set_viewport_size({"width": width, "height": height})
        for name in ("Back", "Save"):
            assert button(page, name).evaluate(UNCOVERED), (name, width)


def test_from_the_text_box_to_the_table(tray, page):
    box = open_starter(tray, page, "Pig")
    text = box.input_value().replace('"my-pig"', '"hog"\ntitle = "<b>Hog</b>"')
    box.fill(text.replace("target", "traget"))
    button(page, "Save").click()
    expect(page.locator("dialog .problem")).to_contain_text("did you mean target?")
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "traget = 100"
    box.fill(text.replace("100", "30"))
    click(page, "Save")
    expect(page.get_by_role("radio", name="<b>Hog</b>")).to_be_checked()
    state = click(page, "Start")
    assert (state["game"], state["settings"]["target"]) == ("hog", "30")
