"""The LED frame for a view at a time. Each of the three boards has one job: who, how much, and the dice."""

import numpy as np

from dicetray_core.languages import ENGLISH, Translator
from dicetray_core.table.view import BANK, View
from dicetray_firmware.devices.device import Leds
from dicetray_firmware.display import glyphs
from dicetray_firmware.display.glyphs import bitmap, text
from dicetray_messages import joined, say_in
from dicetray_scorer import Cue, Game, Pass, Score
from dicetray_scorer.displays import Offer
from dicetray_scorer.errors import listed

HEIGHT, WIDTH = 24, 32
TOP, MIDDLE, DICE = 0, 8, 17
FIVE_COLUMNS = (0, 7, 14, 21, 27)
SIX_COLUMNS = (1, 6, 11, 16, 21, 26)

BANNER_SECONDS = 1.2
RESULT_SECONDS = 2.0
"""How long a finished turn stays up before the next player's name."""
CARD_SECONDS = 2.0
WIN_SECONDS = 4.0
HINT_SECONDS = 2.8
WAKE_SECONDS, WAKE_PERIOD_SECONDS = 2.0, 5.0
"""A sleeping tray says how to wake it for so long, once in each period."""
_PAUSE_SECONDS = 0.8
_DOTS_A_SECOND = 22

_TROUBLES = {
    "camera": say_in("LEDs", "NO CAMERA"),
    "store": say_in("LEDs", "NOT SAVING"),
    "button": say_in("LEDs", "BAD BUTTON"),
    "wifi": say_in("LEDs", "NO WI-FI"),
    # Translators: the camera is being set up.
    "setup": say_in("LEDs", "SET-UP"),
}
# Translators: the name of a button, as a hint to keep the dice on show.
_KEEP = say_in("LEDs", "KEEP")
_ARROW = bitmap("..# .## ### .## ..#")
_POINTER = bitmap("..#.. .###. #####")

Card = str | tuple[str, int]
"""Words, or a name with its figure."""


def render(view: View, t: float) -> Leds:
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    _who(frame, view, t)
    if view.prompt and "\n" in view.prompt.short:
        _two_lines(frame, view.prompt.short.split("\n"), t - view.changed_at)
    else:
        _how_much(frame, view, t)
        _dice(frame, view, t)
    return frame


def notice(words: str) -> Leds:
    """A frame of a word or two alone, which cannot scroll."""
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    _two_lines(frame, [words] if text(words).shape[1] <= WIDTH else words.split(maxsplit=1), 0)
    return frame


def render_asleep(t: float, language: str = ENGLISH) -> Leds:
    frame = np.zeros((HEIGHT, WIDTH), dtype=bool)
    if t % WAKE_PERIOD_SECONDS < WAKE_SECONDS:
        # Translators: up to three words, one to a line, of seven letters at most. They do not scroll.
        words = Translator(language)(say_in("LEDs", "PRESS TO WAKE")).split(maxsplit=2)
        for top, word in zip((2, 9, 16), words, strict=False):
            _line(frame, top, text(word), 0)
    return frame


def _two_lines(frame: Leds, lines: list[str], since: float) -> None:
    for top, line in zip((MIDDLE + 1, DICE), lines, strict=False):
        _line(frame, top, text(line), since)


def _who(frame: Leds, view: View, t: float) -> None:
    game, since_play, since_change = view.game, t - view.played_at, t - view.changed_at
    last, translated = game.last if view.prompt is None else None, Translator(view.language)
    if view.prompt and view.prompt.title:
        _line(frame, TOP, text(translated(view.prompt.title)), since_change)
    elif (
        view.choosing_box
        and len(view.offers) > 1
        and not view.computer_plays
        and _second_of_two(since_change)
    ):
        # Translators: a box of a scorecard. It stands between two arrows, in five letters at most.
        _line(frame, TOP, text(translated(say_in("LEDs", "BOX") if game.card else game.bank_word)), 0)
        _arrows(frame, TOP)
    elif last and (banner := _banner(last.score, translated)) and since_play < BANNER_SECONDS:
        _line(frame, TOP, text(banner), 0)
        _chasing_lights(frame, TOP + 6, since_play)
    elif game.over:
        _figure(frame, TOP, translated(listed(game.winners)), game.scores[game.winners[0]], since_change)
        if since_play < WIN_SECONDS:
            _chasing_lights(frame, TOP + 6, since_play)
    elif last and not game.in_turn and since_play < RESULT_SECONDS and last.player in game.members:
        _figure(frame, TOP, *_standing(game, last.player), since_play)
    else:
        assert game.to_play
        width = _figure(frame, TOP, *_standing(game, game.to_play), since_change)
        frame[TOP + 6, :width] = True  # The name is underlined, to show whose turn it is.


def _how_much(frame: Leds, view: View, t: float) -> None:
    game, since_play, translated = view.game, t - view.played_at, Translator(view.language)
    if (message := translated(view.message)) and t - view.message_at < _reading_time(text(message)):
        _line(frame, MIDDLE + 1, text(message), t - view.message_at)
    elif view.offer and view.choosing_box and _box_comes_first(view, t):
        _box(frame, view, view.offer)
    elif view.prompt:
        _words(frame, translated(view.prompt.short), t - view.changed_at)
    elif hint := _hint(view, t):
        _words(frame, translated(hint), 0)
    elif view.offer:
        _box(frame, view, view.offer)
    elif game.endless and game.last and view.places:
        _total(frame, view, game.last.score, t)
    elif game.in_turn and game.tiles:
        _words(frame, "".join(tile.label for tile in game.tiles if tile.is_open), t - view.changed_at)
    elif game.in_turn:
        _points(frame, view.points, game.par)
    elif game.over:
        _cycle(frame, _cards(view, translated), min(since_play, t - view.changed_at))
    elif game.last and since_play < RESULT_SECONDS:
        score = game.last.score
        points = f"+{score.points}" if score.cue is Cue.BANK else str(score.points)
        # Translators: the throw scores nothing, and the turn's points are lost. Seven letters at most.
        _words(frame, translated(say_in("LEDs", "BUST")) if score.cue is Cue.BUST else points, since_play)
    else:
        _cycle(frame, _cards(view, translated), min(since_play - RESULT_SECONDS, t - view.changed_at))


def _dice(frame: Leds, view: View, t: float) -> None:
    if view.prompt and view.prompt.arrows:
        _arrows(frame, DICE)
    since_play, last = t - view.played_at, view.game.last
    shaking = last and last.score.cue is Cue.BUST and since_play < BANNER_SECONDS / 2 and not view.prompt
    dark = (t - view.changed_at) % 0.7 > 0.45
    six = max(len(view.places), view.game.dice.count, view.die_buttons) > len(FIVE_COLUMNS)
    shown = [
        number for number in (*range(len(SIX_COLUMNS) - 1), view.last_place) if number < len(view.places)
    ]
    for number, left in zip(shown, SIX_COLUMNS if six else FIVE_COLUMNS, strict=False):
        place = view.places[number]
        if _hint(view, t) == _KEEP and number not in view.hinted:
            continue
        jolt = (number + int(since_play * 12)) % 2 if shaking else 0
        if not (place.blinking and dark):
            _put(frame, DICE + jolt, left, (glyphs.narrow_die if six else glyphs.die)(place.face))
        else:
            _put(frame, DICE + 4, left, _POINTER)
        line = frame[DICE + 6, left + six : left + 5 - six]
        if place.kept:
            line[:] = True
        elif place.aside:
            line[::2] = True
    if len(view.places) > len(SIX_COLUMNS):
        frame[DICE : DICE + 5 : 2, -1] = True


def _hint(view: View, t: float) -> str:
    """The hint's word while it is its turn to replace the points, or else nothing."""
    if view.hint is None or (t - view.changed_at) % HINT_SECONDS < HINT_SECONDS / 2:
        return ""
    if offer := view.hinted_offer:
        return BANK if offer == view.offer else joined("", [offer.short, "!"])
    if view.hinted:
        return _KEEP
    if view.hint.throws:
        # Translators: a hint to throw so many dice. It does not scroll, so the word has six letters at most.
        return say_in("LEDs", "ROLL {count}", count=int(view.hint.throws))
    # Translators: a hint to give up the turn. Seven letters at most.
    return say_in("LEDs", "PASS") if isinstance(view.hint.move, Pass) else BANK


def _banner(score: Score, translated: Translator) -> str:
    """The word that celebrates a hand. It is the hand's own name, since many hands share one cue."""
    if score.cue in (None, Cue.BANK, Cue.BUST):
        return ""
    # Translators: every die has scored. If this is over eight letters, only its last word is shown.
    name = translated(say_in("LEDs", "HOT DICE") if score.cue is Cue.HOT_DICE else score.name)
    return name if text(name).shape[1] <= WIDTH else name.split()[-1]


def _second_of_two(elapsed: float) -> bool:
    return elapsed % (2 * CARD_SECONDS) >= CARD_SECONDS


def _box_comes_first(view: View, t: float) -> bool:
    """Whether the offered box is shown now. It alternates with a question, and comes first after a step."""
    stepped = view.offer != view.offers[0]
    if view.prompt is None or view.prompt.title:
        return stepped and view.prompt is None and not _hint(view, t)
    return _second_of_two(t - view.changed_at) != stepped


def _box(frame: Leds, view: View, offer: Offer) -> None:
    """Draw the offer. Beneath it goes its place among the offers while choosing, or else the throws left."""
    name = Translator(view.language)(offer.short)
    if view.game.card:
        _figure(frame, MIDDLE, name, view.points, 0)
    else:
        _line(frame, MIDDLE, text(name), 0)
    row, game = frame[MIDDLE + 6], view.game
    if view.choosing_box:
        at, count = view.offers.index(offer), len(view.offers)
        row[::2] = row[WIDTH * at // count : WIDTH * (at + 1) // count + 1] = True
    else:
        for throw in range(min(game.throws_left or 0, WIDTH // 4)):
            frame[MIDDLE + 6 : MIDDLE + 8, WIDTH - 2 - 4 * throw : WIDTH - 4 * throw] = True


def _total(frame: Leds, view: View, score: Score, t: float) -> None:
    """Draw an endless game's total. It stays until the next throw, as the players move their pieces by it."""
    words: list[str] = [_TROUBLES[part] for part in view.troubles if part in _TROUBLES]
    are_alike = len(view.places) > 1 and len({place.face for place in view.places}) == 1
    if tally := view.game.tally:
        words += [f"{face}:{count}" for face, count in tally.items() if count]
    elif are_alike and not getattr(view.game.rules, "hits_on", None):
        # Translators: two dice show the same face. TRIPLE is for three.
        names = {2: say_in("LEDs", "DOUBLE"), 3: say_in("LEDs", "TRIPLE")}
        words.append(names.get(len(view.places), score.name))
    cards: list[Card] = [
        each for word in map(Translator(view.language), words) for each in (str(score.points), word)
    ]
    _cycle(frame, cards or [str(score.points)], t - view.changed_at)


def _arrows(frame: Leds, top: int) -> None:
    _put(frame, top, FIVE_COLUMNS[0] + 1, _ARROW)
    _put(frame, top, FIVE_COLUMNS[-1] + 1, _ARROW[:, ::-1])


def _cards(view: View, translated: Translator) -> list[Card]:
    """What takes turns in the middle while the tray waits for a throw."""
    game = view.game
    cards: list[Card] = [translated(_TROUBLES[part]) for part in view.troubles if part in _TROUBLES]
    if game.last and game.last.news:
        cards.append(translated(game.last.news).rstrip("."))
    cards += [] if game.over else [(translated(name), value) for name, value in game.status.items()]
    others = [standing for standing in game.scores.items() if standing[0] != game.to_play]
    cards += sorted(others, key=lambda standing: -standing[1])
    if game.over:
        # Translators: it follows the winner's name.
        verdict = say_in("LEDs", "WINS") if len(game.winners) == 1 else say_in("LEDs", "TIE")
        return [translated(verdict), *cards]
    # Translators: it tells the player to throw.
    throw = translated(say_in("LEDs", "THROW"))
    # Translators: the same player throws again.
    notice = translated(say_in("LEDs", "AGAIN") if view.again else game.phase)
    if notice:  # A notice changes who throws, or how many dice, so it is shown before every other card.
        return [each for card in cards or [throw] for each in (notice, card)]
    return [translated(say_in("LEDs", "WAIT")) if view.computer_plays else throw, *cards]


def _cycle(frame: Leds, cards: list[Card], elapsed: float) -> None:
    times = [
        max(CARD_SECONDS, _reading_time(text(card))) if isinstance(card, str) else CARD_SECONDS
        for card in cards
    ]
    elapsed %= sum(times)
    for card, time in zip(cards, times, strict=True):
        if elapsed < time:
            if isinstance(card, str):
                _words(frame, card, elapsed)
            else:
                _figure(frame, MIDDLE + 1, *card, elapsed)
            return
        elapsed -= time


def _points(frame: Leds, points: int, par: int) -> None:
    """Short of the par, what is missing stands beside the points, and a bar fills up beneath."""
    if points >= par:
        _words(frame, _short(points), 0)
        return
    large, missing = text(_short(points), large=True), text(_short(par - points))
    if large.shape[1] + missing.shape[1] + 2 <= WIDTH:
        _put(frame, MIDDLE, 0, large)
        _put(frame, MIDDLE, WIDTH - missing.shape[1], missing)
        gauge = frame[MIDDLE + 6, WIDTH - 11 :]
        gauge[::2] = gauge[: 11 * points // par] = True
    else:
        _words(frame, _short(points), 0)


def _standing(game: Game, member: str) -> tuple[str, int]:
    return member, next(seat.score for seat in game.seats if member in seat.members)


def _figure(frame: Leds, top: int, name: str, value: int, elapsed: float) -> int:
    """A name on the left and its figure on the right. Returns the width of the name."""
    figure = text(_short(value))
    room = WIDTH - figure.shape[1] - 2
    label = text(name if glyphs.latin(name) else "?")
    if label.shape[1] == room + 1:
        room += 1
    _put(frame, top, WIDTH - figure.shape[1], figure)
    _put(frame, top, 0, _window(label, room, elapsed))
    return min(int(label.shape[1]), room)


def _words(frame: Leds, words: str, elapsed: float) -> None:
    """Draw words on the middle board, in large letters if they fit."""
    large = text(words, large=True)
    if large.shape[1] <= WIDTH:
        _line(frame, MIDDLE, large, elapsed)
    else:
        _line(frame, MIDDLE + 1, text(words), elapsed)


def _line(frame: Leds, top: int, dots: Leds, elapsed: float) -> None:
    _put(frame, top, max(0, (WIDTH - dots.shape[1]) // 2), _window(dots, WIDTH, elapsed))


def _window(dots: Leds, width: int, elapsed: float) -> Leds:
    """The part of `dots` that shows now. Wide text waits, scrolls to its end, waits and begins again."""
    if dots.shape[1] <= width:
        return dots
    scrolled = (elapsed % _reading_time(dots, width) - _PAUSE_SECONDS) * _DOTS_A_SECOND
    left = min(max(int(scrolled), 0), dots.shape[1] - width)
    return dots[:, left : left + width]


def _reading_time(dots: Leds, width: int = WIDTH) -> float:
    return 2 * _PAUSE_SECONDS + max(int(dots.shape[1]) - width, 0) / _DOTS_A_SECOND


def _chasing_lights(frame: Leds, row: int, elapsed: float) -> None:
    frame[row] = (np.arange(WIDTH) - int(elapsed * 16)) % 4 < 2


def _put(frame: Leds, top: int, left: int, dots: Leds) -> None:
    frame[top : top + dots.shape[0], left : left + dots.shape[1]] |= dots


def _short(value: int) -> str:
    if value < 100_000:
        return str(value)
    return f"{value // 1000}K" if value < 10_000_000 else f"{value // 1_000_000}M"[:5]
