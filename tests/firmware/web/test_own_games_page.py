"""The text box for own games, and its routes."""

import re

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
    box = open_starter(tray, page, "Yacht")
    box.fill(box.input_value().replace('"yacht"', '"our-boat"'))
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


def open_editor(tray, page, title="Porch"):
    page.goto(tray.web.url)
    for name in ("New game", "Your own games", title):
        page.get_by_role("button", name=re.compile(f"^{name}")).last.click()
    return page.get_by_label("Definition")


def test_a_draft_outlives_a_reload_and_never_overwrites_another_devices_save(tray, page, tmp_path):
    tray.post(ROUTE, text=PORCH)
    open_editor(tray, page).fill(PORCH.replace("70", "71"))
    tray.post(ROUTE, file="porch.toml", was=PORCH, text=PORCH.replace("70", "72"))
    expect(open_editor(tray, page)).to_have_value(PORCH.replace("70", "71"))
    assert "changed elsewhere" in click(page, "Save$")["conflict"]["code"]
    assert click(page, "Save mine as a copy")["game"] == "porch-2"
    saved = [(tmp_path / f"games/{name}.toml").read_text() for name in ("porch", "porch-2")]
    assert saved == [PORCH.replace("70", "72"), PORCH.replace("70", "71").replace("porch", "porch-2")]


def test_one_game_is_exported_and_imported_however_it_was_saved(tray, page, tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/porch.toml").write_text(PORCH.partition("\n")[2])
    open_editor(tray, page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("porch.toml", PORCH)
    tray.post(ROUTE, file="porch.toml", text=None)
    for told in ("Porch is added, named porch", "Porch is here already"):
        assert tray.ask(f"{ROUTE}/import", PORCH.replace("\n", "\r\n").encode("utf-16"))[1]["text"] == told


def test_a_freed_name_is_free_and_no_file_has_a_name_that_windows_reserves(tray, tmp_path):
    tray.post(ROUTE, text=PORCH)
    tray.post(ROUTE, file="porch.toml", text=PORCH.replace("porch", "veranda"))
    for name in ("porch", "con", "NUL", "com1"):
        assert tray.post(ROUTE, text=PORCH.replace("porch", name))["game"] == name.lower()
    files = {path.stem for path in (tmp_path / "games").iterdir()}
    assert files == {"porch", "porch-2", "con-game", "nul-game", "com1-game"}


def test_a_line_that_is_given_twice_is_named(tray):
    _, answer = tray.ask(ROUTE, {"text": PORCH + 'one = { dice = "5", points = 5 }'})
    assert answer["error"] == "line 6: 'one' is given twice, here and on line 5"


def test_a_fault_in_the_presets_names_its_line(tray, tmp_path):
    tray.post("/page/presets", name="Friday", setup={"game": "pig", "players": ["Ann"]})
    text = (tmp_path / "presets.json").read_text()
    for spoilt, fault in (
        ("pig,", "line 5: expecting value"),
        ("7,", "line 5: 'game': input should be a valid"),
    ):
        (tmp_path / "presets.json").write_text(text.replace('"pig",', spoilt))
        assert fault in tray.ask("/page/presets")[1]["error"]


def test_a_preset_follows_a_renamed_game_and_says_when_its_game_is_gone(tray, page):
    tray.post(ROUTE, text=PORCH)
    tray.post("/page/presets", name="Friday", setup={"game": "porch", "players": ["Zed"]})
    tray.post(ROUTE, file="porch.toml", text=PORCH.replace("porch", "veranda"))
    assert tray.ask("/page/presets")[1]["presets"][0]["setup"]["game"] == "veranda"
    tray.post(ROUTE, file="porch.toml", text=None)
    page.goto(tray.web.url)
    button(page, "New game").click()
    button(page, "Friday").click()
    expect(page.get_by_role("dialog")).to_contain_text("There is no game named “veranda” any more")


def test_editing_a_game_keeps_its_house_rules(tray, page):
    tray.post(ROUTE, text=PORCH)
    tray.post("game", game="porch", players=["Ann"], settings={"target": 500})
    page.goto(tray.web.url)
    button(page, "New game").click()
    button(page, "Your own games…").click()
    page.get_by_role("button", name="porch.toml").click()
    page.get_by_label("Definition").fill(PORCH.replace("70", "80"))
    click(page, "Save")
    settings = click(page, "Start")["settings"]
    assert (settings["one"], settings["target"]) == ("80", "500")
