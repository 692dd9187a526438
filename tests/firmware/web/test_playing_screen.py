"""The playing screen in real Chromium: six dice, the scorecard, the totals, and what fits where."""

from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from dicetray_core.coach.coaching import coach
from dicetray_core.games.journal import Source
from dicetray_core.table import Tick
from dicetray_core.table.events import CameraChanged, Coached
from tests.firmware.web.served import SteppedTray
from tests.firmware.web.test_browser import button, click, shown, tap

UNCOVERED = """part => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const at = (x) => document.elementFromPoint(x, (top + bottom) / 2);
    return [left + 3, right - 3].every((x) => part.contains(at(x)));
}"""
# One call measures all the parts, since a call for each would take seconds.
MEASURED = f"""parts => parts.map((part) => {{
    const {{ left, right, bottom }} = part.getBoundingClientRect();
    const is_whole = part.scrollWidth <= part.clientWidth;
    return {{ text: part.textContent, left, right, bottom, is_whole, is_uncovered: ({UNCOVERED})(part) }};
}})"""


def measured(page, selector):
    parts = [SimpleNamespace(**each) for each in page.locator(selector).evaluate_all(MEASURED)]
    assert parts
    return parts


def start(tray, page, game, *moves, players=("Christopher", "Bo"), **settings):
    settings = settings if game == "roll" else {"roll_off": False, **settings}
    tray.post("game", game=game, players=list(players), settings=settings)
    if moves:
        tray.play(*moves)
    page.goto(tray.web.url)
    shown(page)


def test_the_sixth_die_is_entered_chosen_and_corrected_by_key(tray, page):
    start(tray, page, "farkle", on_board=0)
    page.keyboard.type("e123345")
    page.keyboard.press("Enter")
    expect(page.locator("#headline .stake b")).to_have_text("150")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("6")
    expect(page.locator("#headline .stake b")).to_have_text("100")
    assert tray.post("correct", place=6, face="3")["turn_points"] == 400


def test_the_card_says_what_each_box_would_pay_and_a_tap_fills_one(tray, page):
    page.set_viewport_size({"width": 800, "height": 1200})
    start(tray, page, "yahtzee", "throw 3 3 5 5 5")
    expect(button(page, "Score 25 in Full house")).to_be_visible()
    expect(page.locator("#card button")).to_have_text(
        list(map(str, [0, 0, 6, 0, 15, 0, 21, 0, 25, 0, 0, 0, 21]))
    )
    assert tap(page, "Fives for 15")["scores"] == {"Christopher": 15, "Bo": 0}
    expect(page.get_by_role("row", name="Fives")).to_have_text("Fives15")
    expect(page.locator("#card button")).to_have_count(0)


@pytest.mark.parametrize("players", [1, 4, 8])
@pytest.mark.parametrize("game", ["yahtzee", "yatzy"])
def test_a_whole_turn_of_a_scorecard_fits_a_phone_and_the_card_is_one_tap_away(serve, page, game, players):
    tray = serve("virtual", SteppedTray(1))
    names = ["Ann", "Robert", "Grandma Josephine", "Di", "Ed", "Flo", "Gus", "Hal"][:players]
    page.set_viewport_size({"width": 390, "height": 720})
    start(tray, page, game, "throw 3 3 5 5 5", players=names)
    expect(page.locator("#boxes button")).to_have_count({"yahtzee": 13, "yatzy": 15}[game])
    for part in measured(
        page, "#headline .who, #card-totals .sides b, #hand .die, #boxes button, #controls button"
    ):
        assert part.is_uncovered and part.left < part.right and part.bottom <= 720, part
    assert tap(page, "Fives for 15")["scores"]["Ann"] == 15
    assert page.evaluate("scrollY") == 0
    page.locator("#card-totals").click()
    expect(page.get_by_role("dialog").get_by_role("row", name="Fives")).to_have_text("Fives15")
    expect(page.get_by_role("dialog").get_by_role("columnheader")).to_have_text(["Box", *names])


def test_the_card_shows_the_column_of_whoever_is_playing_and_what_the_boxes_pay(tray, page):
    page.set_viewport_size({"width": 520, "height": 500})
    start(tray, page, "yahtzee", players=("Ann", "Robert", "Grandma Josephine", "Di", "Ed"))
    for name in ("Ann", "Robert", "Grandma Josephine", "Di", "Ed"):
        tray.play("throw 3 3 5 5 5")
        expect(page.locator("#card th.playing")).to_have_text(name)
        for head in page.locator("#card th:is(.playing, .offer)").all():
            head.evaluate("head => scrollTo(0, head.getBoundingClientRect().top + scrollY - 100)")
            assert head.evaluate(UNCOVERED), name
        page.locator("#card").evaluate("card => card.scrollLeft = 1000")
        tray.play("score chance")


def test_a_phone_shows_the_throws_left_in_a_game_of_hands(tray, page):
    page.set_viewport_size({"width": 320, "height": 568})
    tray.post("game", game="moguls", players=["Ann", "Bo"])
    page.goto(tray.web.url)
    tray.play("throw green blue black")
    expect(page.locator("#caption")).to_have_text("1 throw left. Tap dice to keep or drop.")


def test_a_first_start_says_how_to_begin(tray, page):
    tray.loop.call(tray.loop.table.offer_games).result()
    tray.loop.call(partial(tray.loop.apply, Tick(tray.loop.table.now))).result()
    page.goto(tray.web.url)
    expect(page.locator("#prompt")).to_have_text("Choose a new game, or throw to play Bones.")
    assert click(page, "Play Bones")["prompt"] is None


def test_rolled_totals_are_charted_against_their_odds(tray, page):
    start(tray, page, "roll", "throw 3 4", "throw 6 1", "throw 4 4")
    expect(page.locator("#headline")).to_contain_text("double 4s 8")
    expect(page.locator("#totals rect")).to_have_count(11)
    expect(page.locator("#totals .count")).to_have_text(["2", "1"])
    expect(page.locator("#totals svg")).to_have_attribute(
        "aria-label", "Times thrown against times expected. 7: 2 against 0.5; 8: 1 against 0.4"
    )


def test_a_second_tap_falls_on_nothing_new(tray, page):
    start(tray, page, "bones", "throw 1 2 3 4 5", target=1000)
    undo = button(page, "Undo").bounding_box()
    tap(page, "Undo")
    assert button(page, "Undo").bounding_box() == pytest.approx(undo, abs=0.5)
    tap(page, "Redo")
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    page.evaluate(
        """async () => {
            const { on } = await import("/static/link.js");
            const [first, second] = [0, 1].map(() => new MouseEvent("click", { detail: 1 }));
            const over = new Promise((done) => on("change", (state) => state.over && done()));
            document.querySelector("#controls .gold").dispatchEvent(first);
            await over;
            document.querySelector("#controls .primary").dispatchEvent(second);
        }"""
    )
    assert not tap(page, "Undo")["over"]
    assert "game" not in asked


def test_the_computer_waits_while_a_bust_is_corrected(tray, page):
    start(tray, page, "bones", players=("Ann", "Easy Bot"))
    tray.loop.call(lambda: setattr(tray.loop, "clock", lambda: tray.loop.table.now)).result()
    tray.play("throw 2 2 3 4 6")
    shown(page, "state.computer_plays")
    click(page, "Die 1")
    tray.loop.call(partial(tray.loop.apply, Tick(tray.loop.table.now + 10))).result()
    assert click(page, "1")["to_play"] == "Ann"


@pytest.mark.parametrize(
    ("game", "throw", "hints"),
    [("farkle", "1 2 3 3 4 5", False), ("yatzy", "1 2 3 3 4", False), ("bones", "1 2 3 3 5", True)],
)
def test_the_name_the_dice_and_the_main_buttons_fit_every_screen(serve, page, game, throw, hints):
    tray = serve("virtual" if hints else "0", SteppedTray(1))
    start(tray, page, game, f"throw {throw}")
    if hints:
        tray.post("/page/hints", on=True)
        note = "Working out the odds. Until then, hints look less far ahead, and chances are estimates."
        tray.loop.post(Coached(tray.loop.clock(), coach([tray.loop.table.game], [], None, note)))
        expect(page.locator("#coach")).to_contain_text("Keep a 1, then throw 4 dice")
        expect(page.locator("#hand .hinted .die")).to_have_attribute(
            "aria-label", "Die 1: 1, the hint keeps it"
        )
        expect(page.locator("#tray .hinted")).to_have_text("✓ 1")
    for width, height in [(320, 568), (375, 553), (667, 375), (844, 390), (960, 540), (1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        for part in measured(page, "#hand .die, #controls :is(.primary, .gold)"):
            assert 0 <= part.left < part.right <= width, (width, height, part)
            assert part.bottom <= height and part.is_whole, (width, height, part)
        page_size = page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        )
        assert page_size[0] == width
        assert page_size[1] == height or width < 960
        cut = page.locator("#headline .who .name").evaluate("name => name.scrollWidth > name.clientWidth")
        assert not cut


def test_pentelitha_says_what_to_enter_and_gives_no_free_catch_on_the_virtual_tray(tray, page):
    tray.post("game", game="pentelitha", players=["Ann", "Bo"])
    page.goto(tray.web.url)
    expect(page.locator("#hand")).to_contain_text("enter those that dropped")
    expect(page.locator("#controls :is(.primary, .gold)")).to_contain_text(
        ["Enter the dropped", "Caught all"]
    )
    tray.loop.post(CameraChanged(tray.loop.clock(), Source.VIRTUAL))
    expect(page.locator("#controls :is(.primary, .gold)")).to_have_text(["ThrowSpace"])
