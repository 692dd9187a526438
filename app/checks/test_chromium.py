"""The built app as people use it. A start takes seconds, so each check follows one story."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from app.checks.processes import renderer
from app.checks.site import PHONE, SUB_PATH, ask, start_game, state, visit, wait_until_kept
from app.tools.build import write_service_worker
from dicetray_core.games.journal import Entry, Journal
from dicetray_core.store import Store
from dicetray_scorer import new_game, parse_move
from firmware.tools import chromium

BONES = ["bones", "--players", "Ann,Bo", "--set", "roll_off=false"]
expect.set_options(timeout=40_000)


@contextmanager
def opened(folder):
    with chromium.with_profile(folder / "profile", **PHONE) as context:
        context.set_default_timeout(40_000)
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
        assert not errors


@pytest.fixture
def phone(tmp_path):
    with opened(tmp_path) as context:
        yield context


def faces(page):
    return "".join(place["face"] for place in state(page)["places"])


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def dicetray(data, *words):
    command = [sys.executable, "-m", "dicetray_firmware", *map(str, words), "--data", data]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_first_visit_and_then_an_evening_with_no_network(site, tmp_path):
    with opened(tmp_path) as phone:
        thrown = first_visit(site, phone)
    site.is_up = False
    with opened(tmp_path) as phone:
        visit(page := phone.new_page(), site.url)
        assert faces(page) == thrown
        play_on(page)


def first_visit(site, phone):
    """It ends with the tab killed, as soon as a throw shows."""
    asked = []
    phone.on("request", lambda request: asked.append(request.url))
    (page := phone.new_page()).goto(site.url)
    expect(page.locator("#first-screen")).to_contain_text("keeps the score")
    page.wait_for_selector("body.ready")
    tap(page, "No dice? Try a sample")
    expect(page.locator("dialog .mark")).to_have_count(5)
    page.keyboard.press("Escape")
    tap(page, "More")
    menu = page.locator("dialog .menu button")
    expect(menu).to_have_text([*map(starting, ("Players", "History", "Read a photo", "Teach"))])
    page.keyboard.press("Escape")
    wait_until_kept(page)
    assert all(url.startswith((site.url, "blob:", "data:")) for url in asked)
    assert all(path.startswith(SUB_PATH) for path in site.asked)
    process = int(renderer().name)
    page.set_input_files("#shutter", site.folder / "samples/pips-5-0.jpg")
    expect(page.locator("#hand .place")).to_have_count(5)
    thrown = faces(page)
    os.kill(process, signal.SIGKILL)
    return thrown


def play_on(page):
    text = ask(page, "/page/own-games")["starters"][-1]["text"].replace('"yacht"', '"mine"')
    own = ask(page, "/page/own-games", {"text": f"# Würfel\n{text}"})
    assert own["game"] in [game["name"] for game in ask(page, "/page/games")["games"]]
    start_game(page, ["pig", "--players", "Ann,Hard Bot", "--set", "roll_off=false"])
    ask(page, "/page/hints", {"on": True})
    tap(page, "Enter a throw")
    page.locator("dialog").get_by_role("button", name="4", exact=True).click()
    tap(page, "Score it")
    expect(page.locator("#coach")).to_contain_text("Throw")
    until(page, lambda: state(page)["coach"]["chances"]["exact"])
    tap(page, "Bank")
    until(page, lambda: len(state(page)["sheet"]) == 2)  # The computer has had its turn.


def starting(words):
    return re.compile(f"^{words}")


def until(page, holds):
    for _ in range(240):
        if holds():
            return
        page.wait_for_timeout(250)
    pytest.fail("it did not happen in a minute")


def test_a_store_that_is_full_cleared_taken_by_a_second_tab_or_refused(site, phone):
    visit(first := phone.new_page(), site.url)
    start_game(first, BONES)
    wait_until_kept(first)
    limits = phone.new_cdp_session(first)
    origin = site.url.removesuffix(SUB_PATH)
    limits.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    first.wait_for_timeout(31_000)  # Chromium trusts its last figure for the free room for this long.
    ask(first, "/api/move", {"move": "throw 1 2 3 4 5"})
    expect(first.locator("#alerts")).to_contain_text("this device is full")
    limits.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    expect(first.locator("#alerts")).to_be_empty()

    limits.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb"})
    assert ask(first, "/api/move", {"move": "join Cy"})["in_turn"]
    expect(first.locator("#alerts")).to_be_empty()

    visit(second := phone.new_page(), site.url)
    expect(first.locator("#first-screen")).to_contain_text("moved to another tab")
    assert faces(second) == "12345"
    tap(second, "Bank")
    until(second, lambda: state(second)["to_play"] == "Bo")
    tap(first, "Play here")
    first.wait_for_selector("body.ready:not(.stopped)")
    assert state(first)["scores"] == {"Ann": 1000, "Bo": 0, "Cy": 0}

    first.close()
    second.evaluate(
        f"new Promise((done) => indexedDB.open('dicetray:{SUB_PATH}', 99).onsuccess = () => done())"
    )
    visit(second, site.url)
    expect(second.locator("#alerts")).to_contain_text("refuses to store")
    assert ask(second, "/api/move", {"move": "throw 1 2 3 4 4"})["in_turn"]


def test_a_backup_moves_both_ways(site, phone, tmp_path):
    visit(page := phone.new_page(), site.url)
    start_game(page, BONES)
    for move in ("throw 1 2 3 4 5", "bank"):
        ask(page, "/api/move", {"move": move})
    with page.expect_download() as saving:
        page.locator("#keeping").get_by_role("button", name="Save a backup").click()
    saving.value.save_as(from_phone := tmp_path / saving.value.suggested_filename)
    tray = tmp_path / "tray"
    assert "Restored 1 game" in dicetray(tray, "history", "restore", from_phone)

    with Store(tray) as store:
        journal = Journal(new_game("pig", ["Cy", "Di"], roll_off=False))
        journal.play(Entry(parse_move("throw 5")))
        store.save(journal)
    dicetray(tray, "history", "backup", from_tray := tmp_path / "tray.sqlite")
    for name in ("More", "History", "Files"):
        tap(page, name)
    page.set_input_files("dialog input[type=file]", from_tray)
    expect(page.locator("dialog")).to_contain_text("Restored 1 game; 1 already here.")
    with page.expect_download() as saving:
        page.get_by_text("Results, for a spreadsheet").click()
    assert saving.value.suggested_filename == "results.csv"
    assert {game["game"] for game in ask(page, "/api/history")["games"]} == {"bones", "pig"}


def test_the_game_on_the_table_and_its_players_cannot_be_deleted(site, phone):
    visit(page := phone.new_page(), site.url)
    start_game(page, BONES)
    ask(page, "/api/move", {"move": "throw 1 2 3 4 5"})
    game = {"game": ask(page, "/api/history")["games"][0]["id"]}
    for doomed in (game, {"player": "Ann"}):
        assert "start another game first" in ask(page, "/page/history/delete", doomed).get("error", "")
    start_game(page, ["pig", "--players", "Cy,Di"])
    assert ask(page, "/page/history/delete", game) == {}
    assert ask(page, "/api/history")["count"] == 0


def test_a_new_version_waits_until_the_game_is_over(site, phone):
    visit(page := phone.new_page(), site.url)
    start_game(page, [*BONES, "--set", "target=1000"])
    ask(page, "/api/move", {"move": "throw 1 2 3 4 5"})
    wait_until_kept(page)
    index = site.folder / "index.html"
    index.write_text(index.read_text().replace("<body>", '<body id="new">'))
    write_service_worker(site.folder)
    site.asked.clear()
    page.evaluate("""async () => {
        const taken = new Promise((done) => navigator.serviceWorker.oncontrollerchange = done);
        await (await navigator.serviceWorker.ready).update();
        await taken;
    }""")
    assert set(site.asked) == {f"{SUB_PATH}service-worker.js", f"{SUB_PATH}index.html"}
    visit(page, site.url)
    assert faces(page) == "12345" and not page.locator("#new").count()
    assert ask(page, "/api/move", {"move": "bank"})["over"]
    site.is_up = False
    page.reload()
    page.wait_for_selector("#new.ready")
    assert state(page)["winners"] == ["Ann"]
