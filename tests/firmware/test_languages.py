"""No text for people bypasses the catalogues, and each catalogue has them all."""

import ast
import json
import random
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import islice
from string import Formatter

import numpy as np
import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po

from dicetray_core import languages
from dicetray_core.coach.coaching import coach
from dicetray_core.errors import DeviceError, Refusal
from dicetray_core.games.journal import Source
from dicetray_core.languages import LANGUAGES, Translator, as_json
from dicetray_core.settings import change_settings, load_settings, schema
from dicetray_core.store import StoreError
from dicetray_core.table import BUTTONS, Preferences
from dicetray_core.table.events import Coached, Trouble
from dicetray_core.view.calls import calls
from dicetray_core.view.house_rules import house_rules_of
from dicetray_core.view.moment import Moment
from dicetray_core.view.state import state_of
from dicetray_firmware.cli import main
from dicetray_firmware.cli import rules as rules_command
from dicetray_firmware.display import frames, glyphs
from dicetray_firmware.web import doctor_run
from dicetray_firmware.web.dispatch import CODED
from dicetray_messages import CONTEXT_END, capital, joined, plural, say, say_in
from dicetray_scorer import GAMES, ScorerError
from firmware.tools import catalogues
from tests.firmware.table.players import Players
from tests.firmware.web.served import Served

SOURCES = {
    path: ast.parse(path.read_bytes()) for path in sorted(catalogues.ROOT.glob("firmware/dicetray_*/**/*.py"))
}
FORMAT = re.compile(r",?(\.\df)?|\.\d%|capital")
GERMAN = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "{count} die"
msgid_plural "{count} dice"
msgstr[0] "ein Würfel"
msgstr[1] "{count} Würfel"

msgctxt "LEDs"
msgid "THROW"
msgstr "WIRF"

msgctxt "title"
msgid "Just roll"
msgstr "Nur würfeln"

msgid "Dice for a board game. Nobody wins, and it never ends."
msgstr "Würfel für ein Brettspiel. Niemand gewinnt."

msgid "how many are thrown; any is however many land"
msgstr "wie viele geworfen werden"

#, fuzzy
msgid "Undo"
msgstr "Vielleicht"
"""


@pytest.fixture(scope="module")
def uses():
    return [use for use in catalogues.uses() if catalogues.has_words("".join(use.template))]


@pytest.fixture
def german(tmp_path, monkeypatch):
    """The tray has this catalogue, and no other."""
    (path := tmp_path / "de.po").write_text(GERMAN, "utf-8")
    monkeypatch.setattr(languages, "files", lambda _: tmp_path)
    for module in (languages, schema, rules_command):
        monkeypatch.setattr(module, "LANGUAGES", ("en", "de"))
    languages.translations.cache_clear()
    yield path
    languages.translations.cache_clear()


def forms_of(texts):
    return (texts,) if isinstance(texts, str) else tuple(texts)


def code_of(context, template):
    return f"{context}{CONTEXT_END}{template}" if context else template


def fields_of(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


# The catalogues.


def faults_of(path, uses):
    with path.open("rb") as file:
        entries = {(each.context, forms_of(each.id)): each for each in read_po(file, path.stem) if each.id}
    wanted = {(use.context, forms_of(use.template)) for use in uses}
    faults = [("missing", key) for key in wanted - entries.keys()]
    faults += [("stale", key) for key in entries.keys() - wanted]
    for (context, templates), entry in entries.items():
        fields, texts = fields_of(templates[-1]), forms_of(entry.string)
        without_count = {field for field in fields if field[0] != "count"}
        for form, text in enumerate(texts):
            is_singular = entry.pluralizable and form == 0
            allowed = [fields, *([without_count, fields_of(templates[0])] if is_singular else [])]
            if not text or entry.fuzzy:
                faults.append(("untranslated", templates))
            elif fields_of(text) not in allowed:
                faults.append(("other fields", text))
            elif context == "LEDs" and not all(map(has_a_glyph, text)):
                faults.append(("not in the font", text))
    return faults


def has_a_glyph(char):
    """It may become two letters, as ß does, but not a symbol's whole name."""
    return char.isspace() or 1 <= len(glyphs.latin(char)) <= 2


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_is_complete_and_up_to_date(language, uses):
    assert faults_of(catalogues.FOLDER / f"{language}.po", uses) == [], "run make catalogues, and translate"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('msgid "THROW"', 'msgid "CAST"', {"missing", "stale"}),
        ('"WIRF"', '""', {"untranslated"}),
        ('msgctxt "LEDs"', '#, fuzzy\nmsgctxt "LEDs"', {"untranslated"}),
        ('"{count} Würfel"', '"{count:,} Würfel"', {"other fields"}),
        ('"{count} Würfel"', '"Würfel"', {"other fields"}),
        ('"WIRF"', '"WIRF 🎲"', {"not in the font"}),
        ('"WIRF"', '"GROß"', set()),
    ],
)
def test_each_kind_of_fault_in_a_catalogue_is_found(german, uses, old, new, fault):
    german.write_text(GERMAN.replace("#, fuzzy\n", "").replace(old, new), "utf-8")
    used = [use for use in uses if f'msgid "{forms_of(use.template)[0]}"' in GERMAN]
    used = [use for use in used if use.context in (None, "LEDs", "title")]
    assert {kind for kind, _ in faults_of(german, used)} == fault


def test_no_template_is_in_two_entries(uses):
    """A message's code is one template, so that cannot be both a plural's form and something else."""
    entries = defaultdict(set)
    for use in uses:
        for template in forms_of(use.template):
            entries[use.context, template].add(use.template)
    assert [each for each in entries.values() if len(each) > 1] == []


def test_every_template_is_a_literal_that_is_extracted_with_its_comment(uses):
    found = {(use.file, template) for use in uses for template in forms_of(use.template)}
    comments = " ".join(comment for use in uses for comment in use.comments)
    for path, tree in SOURCES.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            places = {"say": [0], "plural": [0, 1], "say_in": [1]}.get(name_of(call.func), [])
            for template in (ast.literal_eval(call.args[place]) for place in places):
                assert (path, template) in found or not catalogues.has_words(template)
                assert all(FORMAT.fullmatch(spec) for _, spec in fields_of(template)), template
        for comment in re.findall(r"# Translators: (.*)", path.read_text("utf-8")):
            assert comment in comments, f"{path}: it must be on the line above its template"


def test_a_call_among_the_arguments_of_another_is_extracted_from_a_script(tmp_path):
    script = 'say("a {b}", { b: sayIn("c", "d"), e: `${plural("{count} f", "{count} fs", g.length)}` });'
    (path := tmp_path / "page.js").write_text(script)
    found = {(use.context, use.template) for use in catalogues.uses_in_script(path)}
    assert found == {(None, "a {b}"), ("c", "d"), (None, ("{count} f", "{count} fs"))}


def test_updating_keeps_sound_translations_and_changes_nothing_the_second_time(german, uses):
    def update():
        with german.open("rb") as file:
            return catalogues.updated(read_po(file, "de"), uses)

    german.write_text(GERMAN + '\nmsgid "Gone"\nmsgstr "Fort"\n', "utf-8")
    german.write_text(text := update(), "utf-8")
    assert update() == text
    assert 'msgstr[1] "{count} Würfel"' in text and 'msgid "Score sheet"' in text
    assert not re.search(r"Vielleicht|Fort|fuzzy|\.py:\d", text)
    assert "msgstr[2]" in catalogues.updated(Catalog("pl"), uses)


# Texts that bypass them.

ONLY_FOR_THE_TERMINAL = {"cli", "playing_tray.py", "presses.py", "back_up", "find_or_read", "open_camera"}
"""Folders, files and functions."""
TEXT_PLACES = {
    "CameraLost": [0],
    "Finding": [0, 2],
    "Progress": [0],
    "Prompt": [0, 1, 2, 4],
    "Refusal": [1],
    "Said": [1],
    "Trouble": [2],
    "InvalidSetting": [1],
    "FileError": [1],
    "_tell": [1],
}
"""Which arguments are for people. Of any other error it is the first."""


def errors_of(kind):
    return {kind.__name__}.union(*map(errors_of, kind.__subclasses__()))


def texts_for_people(node, errors):
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return [value for key, value in pairs if getattr(key, "value", None) == "text"]
    if not isinstance(node, ast.Call):
        return []
    name = name_of(node.func)
    places = TEXT_PLACES.get(name, [0] if name in errors else [])
    named = (each.value for each in node.keywords if each.arg in ("text", "plain", "title", "short", "words"))
    return [
        *(each for at, each in enumerate(node.args) if at in places),
        *(named if places or name == "tell" else ()),
    ]


def is_plain(node, scope):
    """It has words of its own, or it has dropped the code of a message."""
    match node:
        case ast.Constant(str(text)):
            return catalogues.has_words(text)
        case ast.JoinedStr() | ast.BinOp():
            return True
        case ast.Call(ast.Name("str")) | ast.Call(ast.Attribute(attr="join" | "lower" | "capitalize")):
            return True
        case ast.IfExp(_, one, other) | ast.BoolOp(values=[one, other]):
            return is_plain(one, scope) or is_plain(other, scope)
        case ast.Name(name):
            assignments = (each for each in scope if isinstance(each, ast.Assign))
            return any(is_plain(each.value, ()) for each in assignments if name in map(name_of, each.targets))
    return False


def bypasses_in(tree, errors):
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    constants = [node for node in tree.body if isinstance(node, ast.Assign)]
    for part in (*constants, *(each for each in functions if each.name not in ONLY_FOR_THE_TERMINAL)):
        scope = [*constants, *(nodes := list(ast.walk(part)))]
        texts = (text for node in nodes for text in texts_for_people(node, errors))
        yield from (text.lineno for text in texts if is_plain(text, scope))


def test_no_text_for_people_is_a_plain_string():
    errors = {name for kind in (DeviceError, Refusal, ScorerError, StoreError) for name in errors_of(kind)}
    # Some are defined in modules that nothing here imports.
    classes = [node for tree in SOURCES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    errors |= {each.name for each in classes if errors & set(map(name_of, each.bases))}
    assert {"IllegalMove", "PresetError", "DiskError", "WebError", "LoginRefused"} <= errors
    files = (path for path in SOURCES if ONLY_FOR_THE_TERMINAL.isdisjoint(path.parts[-2:]))
    assert [f"{path}:{line}" for path in files for line in bypasses_in(SOURCES[path], errors)] == []


# Games in a made-up language, in which every letter is a ж.

NAMES = r"\b(Ann|Bo|Cy|Di|P\d+|Red|Blue|(Easy|Medium|Hard) Bot)\b"
AS_TYPED = r"""["“][a-z]+ .*?["”]|'(keep|bank|pass)' .*"""
"""The scorer's refusals give moves as a record has them, which is in English in any language."""
FOR_PROGRAMS = {
    *("game", "version", "question", "camera", "changeable", "settings", "kind", "names", "asked", "tally"),
    *("key", "command", "arguments", "dialog", "dialog_if_refused", "look", "value", "close_up"),
    *("face", "faces", "kept", "box", "move", "cue"),
}


@pytest.fixture
def made_up(uses, monkeypatch):
    def translation(template):
        return re.sub(r"{[^}]*}|([^\W\d_])", lambda found: "ж" if found[1] else found[0], template)

    known = {code_of(use.context, each): translation(each) for use in uses for each in forms_of(use.template)}
    monkeypatch.setattr(languages, "translations", lambda _: known)
    return Translator("de")


def texts_in(value, key=""):
    if isinstance(value, dict):
        for name, each in value.items():
            if name not in FOR_PROGRAMS and (key, name) != ("house_rules", "name"):
                yield from texts_in(each, name)
    elif isinstance(value, list | tuple):
        yield from (text for each in value for text in texts_in(each, key))
    elif isinstance(value, str):
        yield value


def left_in_english(texts, game):
    names = re.compile(rf"{NAMES}|{AS_TYPED}|(?<= ){game}\b")
    return {text for text in texts if re.search("[A-Za-z]", names.sub("", text))}


def play_a_step(players, luck):
    game = players.game
    count = luck.choice([*game.counts * 4, luck.randint(1, 6)])
    marks = luck.choices(["", "?", "/"], [30, 1, 1], k=count)
    faces = " ".join(luck.choice(game.dice.faces) + mark for mark in marks)
    match luck.choices(range(4), [4, 3, 5, 0.4])[0]:
        case 0:
            players.press(luck.choice(BUTTONS) + luck.choice(["", "", "", "!"]))
        case 1:
            players.press(luck.choice(["keep", "bank"]))
        case 2:
            players.throw(faces, leave=[at + 1 for at in range(len(players.last)) if luck.random() < 0.3])
        case 3:
            players.type(luck.choice(["pass", "join Di", "leave Cy", f"change {game.lengths[0]}=9"]))


@pytest.fixture
def shown(made_up, monkeypatch):
    """Every text that is handed to the LEDs' font."""
    texts = set()

    def text(words, **size):
        texts.add(words)
        return glyphs.text(words, **size)

    monkeypatch.setattr(frames, "text", text)
    return texts


def look_at(players, translated, shown):
    table, notices = players.table, [each for each in players.effects if hasattr(each, "details")]
    moment = Moment.of(table, table.view()).with_history(table.journal)
    players.effects.clear()
    for seconds in (0.1, 1.5, 2.5, 20):
        frames.render(moment.view, players.t + seconds)
    frames.render(replace(moment.view, message=""), players.t + 1.5)
    as_json(state := state_of(moment), with_codes=True)
    shown |= set(map(translated, texts_in([state, calls(notices, moment), [each.text for each in notices]])))


@pytest.mark.parametrize("name", GAMES)
def test_all_that_is_shown_in_a_game_is_translated(name, made_up, shown):
    luck = random.Random(name)
    players = Players(name, "Ann, Bo, Cy", Source.REAL, Preferences(language="de"))
    for _ in range(25):
        play_a_step(players, luck)
        look_at(players, made_up, shown)
    assert "ж" in "".join(shown)
    assert left_in_english(shown, players.game.name) == set()


def test_the_menu_teaching_and_troubles_are_translated(made_up, shown):
    players = Players("bones", "Ann, Bo, Cy", preferences=Preferences(language="de")).throw("1 1 1 2 3")
    for part in ("store", "button", "setup"):
        players.send(Trouble(players.t, part, say("the disk is full")))
    for item in range(16):
        look_at(players.press("undo! " + "5 " * item), made_up, shown)
        if players.view.prompt.short not in ("Rematch", "Join", "Calibrate", "Was wrong"):
            players.press("keep")
            for _ in range(len(GAMES) + 1 if players.view.prompt.title == "Game" else 3):
                look_at(players.press("5"), made_up, shown)
        players.press("bank")
    look_at(players.choose("Teach", "Begin"), made_up, shown)
    frames.render_asleep(0, "de")
    assert left_in_english(shown, players.game.name) == set()


def test_hints_the_review_and_the_end_are_translated(made_up, shown):
    players = Players("pig", preferences=Preferences(hints=True, language="de"), target=12, roll_off=True)
    for line in ("throw 6", "throw 2", "throw 2", "bank", "throw 1", "throw 6", "throw 6", "bank"):
        journal = players.type(line).table.journal
        players.send(Coached(players.t, coach(journal.states, journal.record().moves, None)))
        look_at(players, made_up, shown)
    assert "Better" in players.view.coaching.review[0]
    assert left_in_english(shown, players.game.name) == set()


# The translator, and what uses it.


def test_plurals_and_numbers_follow_the_language(german):
    translated = Translator("de")
    dice = [translated(plural("{count} die", "{count} dice", count)) for count in (0, 1, 2)]
    assert dice == ["0 Würfel", "ein Würfel", "2 Würfel"]
    figures = say("{n} {a:,} {b:.1f} {c:,.0f} {d:.1%}", n=1500, a=12500, b=0.26, c=1234.6, d=0.125)
    assert translated(figures) == "1500 12.500 0,3 1.235 12,5\N{NO-BREAK SPACE}%"
    nested = joined(
        ": ", ["THROW", capital(plural("{count} die", "{count} dice", 1)), say_in("LEDs", "THROW")]
    )
    assert translated(nested) == "THROW: Ein Würfel: WIRF"
    assert [translated(say("Undo")), translated(say("THROW"))] == ["Undo", "THROW"]


def test_the_language_is_a_setting_that_is_checked(german, tmp_path):
    assert change_settings(tmp_path, {"language": " DE"}).language == load_settings(tmp_path).language == "de"
    with pytest.raises(schema.InvalidSetting, match="'language': should be en or de"):
        change_settings(tmp_path, {"language": "tlh"})


def shows(frame, word):
    dots = glyphs.text(word, large=True)
    middle = frame[frames.MIDDLE :, (frames.WIDTH - dots.shape[1]) // 2 :]
    return np.array_equal(middle[: len(dots), : dots.shape[1]], dots)


def test_the_leds_keep_a_language_that_was_chosen_while_the_menu_was_open(german):
    players = Players().choose("Sound")
    players.table.preferences = Preferences(language="de")
    assert shows(frames.render(players.press("keep").view, players.t), "WIRF")


def test_the_rules_are_printed_in_a_language(german, tmp_path, capsys):
    def printed(*words):
        return main(["rules", *words, "--data", str(tmp_path)]), "".join(capsys.readouterr())

    status, text = printed("roll", "--language", "de")
    assert status == 0 and text.startswith("Nur würfeln\n\nWürfel für ein Brettspiel. Niemand gewinnt.")
    assert re.search(r"dice=2 +wie viele geworfen werden\n", text)
    assert re.search(r"\nroll +Würfel für ein Brettspiel\n", printed("--language", "de")[1])
    assert printed("--language", "xx") == (2, "dicetray: there is no language 'xx': choose from en, de\n")


@pytest.fixture
def tray(german, tmp_path):
    with closing(Served(tmp_path)) as served:
        yield served


def test_the_pages_picture_of_the_leds_follows_the_setting(tray):
    tray.post("/page/settings", changes={"language": "de"})
    with tray.open("/api/events?page=scores") as stream:
        pictures = (json.loads(next(stream)[6:]) for line in stream if line == b"event: leds\n")
        frames_shown = (np.unpackbits(np.frombuffer(bytes.fromhex(each), np.uint8)) for each in pictures)
        assert any(shows(each.reshape(frames.HEIGHT, -1), "WIRF") for each in islice(frames_shown, 4))


def test_only_a_page_is_sent_a_cheer(tray):
    def next_event(stream):
        return next(json.loads(line[6:]) for line in stream if line.startswith(b'data: {"event"'))

    with tray.open("/api/events?page=scores") as page, tray.open("/api/events") as program:
        tray.play("throw 1 2 3 4 5")
        cheer = next_event(page)["cheer"]
        assert cheer["arguments"]["cheer"]["arguments"]["text"]["code"] == code_of("cue", "hot dice")
        assert "cheer" not in next_event(program)


@pytest.mark.parametrize("photo", [b"no picture", b"P6 9 9 255 cut short"])
def test_the_fault_of_a_photo_is_a_message(tray, photo):
    status, answer = tray.ask("/api/read", photo, {"Accept": CODED})
    assert status == 400 and answer["error"]["code"].startswith("{file}: ")
    assert answer["error"]["arguments"]["file"]["code"] == "the picture"


def test_the_doctor_takes_an_answer_by_the_key_of_its_question_which_is_never_translated(monkeypatch):
    monkeypatch.setattr(doctor_run.DoctorRun, "_run", lambda _: None)
    doctor = doctor_run.DoctorRun(None, guided=True)
    doctor.answer("an earlier question", False)
    doctor.answer("THROW", True)
    assert doctor.confirms(say_in("LEDs", "THROW"))
    assert type(doctor.report()["question_key"]) is str


def test_a_house_rule_is_named_by_its_setting():
    rules = GAMES["yatzy"].defaults.changed({"roll_off": False, "three_kind": 1500})
    assert {each["text"] for each in house_rules_of(rules)} == {"no roll off", "three kind 1,500"}
