"""No text on the page may bypass the catalogues, and the page speaks the language that is wanted."""

import re

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.jslexer import tokenize
from playwright.sync_api import expect

from dicetray_firmware.checkup import software
from dicetray_firmware.web.page_files import STATIC
from dicetray_scorer import GAMES, define_game
from dicetray_scorer.games import built_in_games, examples
from tests.firmware.web.served import PHONE
from tests.firmware.web.test_browser import button, is_a_tap, shown

pytestmark = pytest.mark.filterwarnings("ignore:`babel.messages.jslexer.tokenize`")

SCRIPTS = sorted([*STATIC.glob("*.js"), *STATIC.parents[3].glob("app/static/*.js")])
KEYWORDS = {"say": (1,), "plural": (1, 2), "sayIn": ((1, "c"), 2)}
LITERAL = r"""(?:"[^"\n]*"|'[^'\n]*')"""
CALL_WITH_LITERALS = re.compile(rf"\b(?:say\(|(?:sayIn|plural)\(\s*{LITERAL},)\s*{LITERAL}(?=[,)])")

FIRST_CHILD_AT = {"el": 2, "svg": 2, "fill": 1}
TAKE_A_TEXT_FIRST = {"button", "toast", "complain", "confirm", "openDialog", "labelled"}
TAKE_CODE = {"$", "querySelector", "querySelectorAll", "closest", "matches", "matchMedia", "includes"}
BEFORE_CODE = re.compile(r'([=!]==|(class|"aria-keyshortcuts"|"data-news") ?:.*)$')
PROSE = re.compile(r"\b[A-Z][a-z]+\b|[a-z]{2},? \S|\S [a-z]{2}")
CODE = re.compile(r"\S*/\S*|\w+ =.*|(order|join|leave|rename|change|throw|score|draft) .*")
"""A path, a line of a game's definition, a move, or the key of a draft."""


def literals(source):
    """Each string, with the function that it is given to, its place there, and what stands round it."""
    tokens = [each for each in tokenize(source, jsx=False, dotted=False) if "comment" not in each.type]
    values = [*(each.value for each in tokens), ""]
    brackets = [{"function": "", "place": 0, "start": 0}]
    for at, (kind, value, _) in enumerate(tokens):
        inside = brackets[-1]
        if value in ("(", "[", "{"):
            brackets.append({"function": values[at - 1] if value == "(" else "", "place": 0, "start": at + 1})
        elif value in (")", "]", "}"):
            brackets.pop()
        elif value == ",":
            inside |= {"place": inside["place"] + 1, "start": at + 1}
        elif kind in ("string", "template_string"):
            before, text = "".join(values[inside["start"] : at]), value[1:-1]
            is_key = values[at + 1] == "in" or (values[at + 1] == ":" and not before)
            if not (is_key or BEFORE_CODE.search(before)):
                yield re.sub(r"\${.*?}", "0", text), inside["function"], inside["place"]
            for expression in re.findall(r"\${(.*?)}", text):
                yield from literals(expression)


def bypasses(source):
    """Prose anywhere, and even a single word where it is put straight on the page."""
    for text, function, place in literals(source):
        is_shown = place >= FIRST_CHILD_AT.get(function, 99) or (function in TAKE_A_TEXT_FIRST and not place)
        has_words = PROSE.search(text) or (is_shown and re.search("[a-z]{2}", text))
        if has_words and function not in {*KEYWORDS, *TAKE_CODE} and not CODE.fullmatch(text):
            yield text


def test_no_script_has_words_outside_the_catalogue():
    assert [(path.name, text) for path in SCRIPTS for text in bypasses(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    ['const title = "Games";', 'el("b", {}, "winner");', "label = `${count} found`;", 'x = `${"no turn"}`;'],
)
def test_words_outside_the_catalogue_are_noticed(source):
    assert list(bypasses(source))


def test_every_template_is_a_literal_that_babel_finds():
    """Babel misses a call that is inside another, or inside a template literal."""
    for path in SCRIPTS:
        source = path.read_text("utf-8")
        calls = len(re.findall(rf"\b({'|'.join(KEYWORDS)})\(", source))
        assert len(CALL_WITH_LITERALS.findall(source)) == calls, path.name
        assert len(extract_from_file("javascript", path, KEYWORDS)) == calls, path.name


def said(page, template):
    return page.evaluate("text => import('/static/language.js').then(({ say }) => say(text))", template)


def press(page, label, then=""):
    """The button with this English label, in whatever language the page speaks."""
    within = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
    name = re.compile(f"^{re.escape(said(page, label))}")
    within.get_by_role("button", name=name).first.click()
    page.locator(then or f'dialog[open][aria-label="{said(page, label)}"]').first.wait_for()


MOVES = {
    "pig": ("throw 6", "throw 5", "bank"),
    "yahtzee": ("throw 1 1 2 2 4", "score large_straight", "throw 1 1 2 2 4", "keep 1 1", "throw 1 2 3"),
    "shut-the-box": ("throw 3 5",),
    "roll": ("throw 3 5", "pass"),
    "astragali": ("throw convex flat concave sinuous",),
    "moguls": ("throw green blue black",),
    "bones": ("throw 2 3 4 6 6", "pass", "join Cy", "leave Bo", "throw 1 2 3 4 5"),
}
SETTINGS = {"pig": {"target": 10, "roll_off": False}, "roll": {}, "astragali": {}, "moguls": {}}
SECTIONS = {
    "Calibrate": "",
    "Doctor": "dialog .group:not([hidden]) details",
    "Paired devices": "",
    "Network": "",
    "LED boards": "",
    "Pins": "",
    "Kiosk": "",
}


def screens(tray, page):
    """Opens each screen in turn, in any language, and yields its name. `tray` is new and has no camera."""
    page.goto(tray.web.url)
    shown(page)
    yield "first turn"
    for part in (_games, _dialogs_of_play, _history, _tray, _camera, _for_others):
        yield from part(tray, page)
        page.keyboard.press("Escape")


def _games(tray, page):
    for game, moves in MOVES.items():
        tray.post("game", game=game, players=["Ann", "Bo"], settings=SETTINGS.get(game, {"roll_off": False}))
        shown(page, f"state.version === {tray.play(*moves)['version']!r}")
        yield game


def _from_more(page, label, then=""):
    page.keyboard.press("Escape")
    press(page, "More")
    press(page, label, then)


def _dialogs_of_play(tray, page):
    press(page, "Correct", "dialog .gallery")
    yield "which die"
    page.locator("dialog .gallery button").first.click()
    yield "which face"
    page.keyboard.press("Escape")
    press(page, "Enter a throw")
    yield "enter a throw"
    page.keyboard.press("Escape")
    press(page, "Rules")
    yield "rules"
    page.keyboard.press("Escape")
    press(page, "New game")
    yield "new game"
    press(page, "Your own games…", "dialog input[type=file]")
    yield "own games"
    page.locator("dialog[open] select").select_option(index=1)
    press(page, "Help", "dialog .syntax")
    yield "editor"
    page.keyboard.press("Escape")
    press(page, "More")
    yield "more"
    for label in ("Players and target", "Read a photo", "That was wrong"):
        _from_more(page, label)
        yield label.lower()


def _history(tray, page):
    _from_more(page, "History")
    yield "history"
    page.locator(".history .opens").nth(1).click()
    page.locator(".history .sheet").wait_for()
    yield "saved game"
    press(page, "‹ All games", ".history")  # noqa: RUF001
    for tab in ("Players", "Dice", "Files"):
        press(page, tab, ".history")
        yield f"history of {tab.lower()}"


def _tray(tray, page):
    _from_more(page, "The tray")
    yield "the tray"
    for section, ready in SECTIONS.items():
        press(page, section, ready)
        yield section.lower()
        press(page, "Back", "dialog[open] .menu.two-columns")


def _camera(tray, page):
    _from_more(page, "Camera")
    yield "camera"
    tray.post("/page/cameras", source="phone")
    page.keyboard.press("Escape")
    page.locator("#invitation").wait_for()
    yield "invitation"
    _from_more(page, "Teach your dice", "dialog .content p")
    yield "teach"
    page.evaluate("import('/static/sending.js').then(({ aim }) => aim())")
    yield "aim"


def _for_others(tray, page):
    page.goto(f"{tray.web.url.rstrip('/')}/overlay")
    page.locator("#overlay").wait_for()
    yield "overlay"
    page.set_extra_http_headers(PHONE)
    page.goto(tray.web.url)
    shown(page)
    yield "watching"
    press(page, "Pair", "dialog[open]")
    yield "pairing"


WIDE_LETTERS = """
    // This catalogue has every code, the tray's too. Its letters are full-width, so English stands out.
    const widened = (piece) => (piece.length > 1 ? piece : String.fromCharCode(piece.charCodeAt(0) + 0xfee0));
    const translations = new Proxy({}, {
        getOwnPropertyDescriptor: () => ({ configurable: true }),
        get: (_, code) => code.split("\\x04").at(-1).replace(/{{|{\\w+(:[^}]*)?}|[a-z]/gi, widened),
    });
    const [real, json] = [fetch, async () => ({ language: "de", offered: ["en", "de"], translations })];
    fetch = async (path, options) => (path.startsWith("/page/language") ? { json } : real(path, options));
"""
TEXTS = """(untranslated) => [...document.querySelectorAll("title, body *")]
    .filter((element) => !element.closest(untranslated))
    .flatMap((element) => [
        ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...["aria-label", "aria-valuetext", "alt", "placeholder", "title"]
            .map((name) => element.getAttribute(name)),
    ])
    .filter(Boolean)
"""
UNTRANSLATED = "noscript, textarea, .syntax dt, .rules input, .findings + .group details p"
"""Definitions and settings, which are typed in English, and the versions for a bug report."""
ADDRESS_OR_ROW = re.compile(r"\S*/\S*|\w+([.,]\w+)+")
NAMES = {"dicetray", "Ann", "Bo", "Cy", "English", "Deutsch", "und"}
"""The browser itself supplies the languages' names, and the last word of a list."""
OTHER_NAMES = [name for game in built_in_games() for name in game.other_names]
OWN_TITLES = [define_game(text).title for name, text in examples().items() if name not in GAMES]


def is_english(text):
    for name in sorted(OTHER_NAMES + OWN_TITLES, key=len, reverse=True):
        text = text.replace(name, "")
    return bool(set(re.findall("[A-Za-z]{2,}", ADDRESS_OR_ROW.sub("", text))) - NAMES)


def test_every_screen_is_translated(tray, page, monkeypatch):
    monkeypatch.setattr(software, "check_model", lambda _: [])
    page.add_init_script(WIDE_LETTERS)
    english = {}
    for screen in screens(tray, page):
        for text in filter(is_english, page.evaluate(TEXTS, UNTRANSLATED)):
            english.setdefault(text, screen)
    assert english == {}


def test_the_page_follows_the_browser_until_a_language_is_chosen(tray, page):
    words_for_more = {"en": "More", "de": "Mehr", "fr": "Plus"}

    def catalogue(route):
        language = route.request.url.partition("wanted=")[2][:2]
        translations = {"More": words_for_more[language]}
        route.fulfill(json={"language": language, "offered": [*words_for_more], "translations": translations})

    page.add_init_script("Object.defineProperty(navigator, 'languages', { value: ['de-AT', 'en'] })")
    page.route("**/page/language?*", catalogue)
    page.goto(tray.web.url)
    for language, choice in (("de", "Français"), ("fr", "Automatic")):
        expect(page.locator("html")).to_have_attribute("lang", language)
        button(page, words_for_more[language]).click()
        page.get_by_label("Language").select_option(label=choice)
    expect(button(page, "Mehr")).to_be_visible()


def test_the_language_of_the_leds_is_saved(tray, page):
    offered = {"language": "en", "offered": ["en", "de"], "translations": {}}
    page.route("**/page/language?*", lambda route: route.fulfill(json=offered))
    page.goto(tray.web.url)
    shown(page)
    _from_more(page, "The tray")
    with page.expect_request(is_a_tap) as sent:
        page.get_by_label("Language of the LEDs").select_option(label="Deutsch")
    assert sent.value.post_data_json == {"changes": {"language": "de"}}
