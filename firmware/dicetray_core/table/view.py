"""All that there is to show at one moment. LEDs, terminal and any other screen draw this."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from dicetray_core.coach.coaching import Coaching
from dicetray_core.games.opponents import strength_of
from dicetray_core.languages import ENGLISH
from dicetray_core.table.counts import after_keeping, may_be_next_players, wanted
from dicetray_core.table.draft import Purpose
from dicetray_core.table.events import PLACES
from dicetray_core.table.hand import places_showing
from dicetray_core.table.histories import Question
from dicetray_core.table.turns import Turns
from dicetray_messages import joined, plural, say, say_in, uncapital
from dicetray_scorer import Game, Keep
from dicetray_scorer.displays import Offer
from dicetray_scorer.moves import Adjustment
from dicetray_scorer.odds import Option
from dicetray_vision.dice import NO_DIE, Die, Picture

# Translators: the name of a button. BANK, KEEP and UNDO in capitals are always the tray's three buttons.
BANK = say_in("LEDs", "BANK")
# Translators: was that a throw, or were the dice only moved?
THROWN = say_in("LEDs", "THROWN?")


@dataclass(frozen=True)
class Place:
    """A die on the display."""

    face: str
    kept: bool = False
    aside: bool = False
    """Whether the die was kept from an earlier throw of the turn."""
    blinking: bool = False
    choosable: bool = False
    die: int | None = field(default=None, compare=False)
    """The die's id, to find it in the camera's picture."""
    close_up: Picture | None = field(default=None, compare=False, repr=False)
    """A picture of a die that is asked about, which may be gone from the tray by now."""

    @property
    def is_held(self) -> bool:
        """Whether the die stays out of the next throw. In some games a die set aside may be let go again."""
        return self.kept or (self.aside and not self.choosable)


@dataclass(frozen=True)
class Prompt:
    """A question, a menu item or a step of teaching, in words for the LEDs and in a sentence."""

    short: str
    """A second line replaces the dice."""
    text: str
    title: str = ""
    """A title replaces the player and the total on the LEDs."""
    arrows: bool = False
    plain: str = ""
    """The text for the page and the caller, naming no buttons. Most questions have their own there."""


@dataclass(frozen=True)
class View:
    game: Game
    places: tuple[Place, ...] = ()
    points: int = 0
    """The turn's points, with the dice that are selected now."""
    last_place: int = len(PLACES) - 1
    """The place that the LEDs show last, if there are more than six dice."""
    die_buttons: int = 5
    language: str = ENGLISH
    """The language of the LEDs."""
    offers: tuple[Offer, ...] = ()
    """The boxes of a scorecard that the hand may go in, best first."""
    offer: Offer | None = None
    """The offer that BANK fills."""
    choosing_box: bool = False
    """Whether the die buttons step through the offers."""
    question: Question | None = None
    asked: tuple[Die, ...] = ()
    """The throw in question, while the places show the hand before it."""
    waiting: int = 0
    """The number of throws in line behind the question."""
    prompt: Prompt | None = None
    message: str = ""
    troubles: Mapping[str, str] = field(default_factory=dict)
    """What is wrong, by part of the tray."""
    played_at: float = -math.inf
    """When the last throw, bank or pass was made, for animations. Undo and resuming replay none."""
    changed_at: float = 0.0
    """When the players last did something. Scrolling and blinking count from here."""
    message_at: float = 0.0
    next_player: str | None = None
    """While the tray asks whose a throw is, who would get it from BANK."""
    adjustment: Adjustment | None = None
    """The last move, if it changed the players or the target."""
    coaching: Coaching | None = None
    """The coaching, if hints are on. For a moment after each move it is still about the game as it was."""

    @property
    def hint(self) -> Option | None:
        coaching = self.coaching
        current = coaching and coaching.game is self.game and not self.prompt
        return coaching.advice.best if coaching and coaching.advice and current else None

    @property
    def hinted(self) -> frozenset[int]:
        """The places of the dice that the hint would keep."""
        if self.hint is None or self.game.dice.count == 1:
            return frozenset()
        move = self.hint.move
        kept_first = sorted(range(len(self.game.choosing)), key=lambda place: not self.places[place].aside)
        faces = move.faces if isinstance(move, Keep) else ()
        return frozenset(places_showing(faces, self.game.choosing, kept_first))

    @property
    def hinted_offer(self) -> Offer | None:
        move = self.hint.move if self.hint else None
        return next((each for each in self.offers if move == each.move), None)

    @property
    def computer_plays(self) -> bool:
        return bool(strength_of(self.game.to_play))

    @property
    def again(self) -> bool:
        """Whether the player who has just finished has the next turn too."""
        game = self.game
        finished = game.last is not None and not game.in_turn and game.last.player == game.to_play
        return finished and len(game.seats) > 1

    def summary(self) -> dict[str, object]:
        """The game's state and what is holding it up, ready for JSON."""
        return {**self.game.summary(), "question": self.question, "waiting": self.waiting}


def places_of(turns: Turns) -> tuple[Place, ...]:
    throw, hand, selection = turns.dice.in_question, turns.log.hand, turns.dice.selection
    thrown = len(hand.thrown) if hand else 0
    if throw and turns.question is not Question.WHICH:
        return tuple(
            Place(
                die.face,
                aside=throw.purpose is Purpose.KEPT_DIE and at >= thrown,
                blinking=at in throw.blinking,
                die=die.id,
                close_up=die.crop if die.id in throw.doubted else None,
            )
            for at, die in enumerate(throw.dice)
        )
    chosen = selection.places if selection and turns.game.dice.count > 1 else ()
    choosable = () if turns.boxes.is_open else turns.dice.choosable_places
    return tuple(
        Place(die.face, at in chosen, at >= thrown, choosable=at in choosable, die=die.id)
        for at, die in enumerate(hand.dice if hand else ())
    )


def last_place_of(turns: Turns) -> int:
    throw, last = turns.dice.in_question, len(PLACES) - 1
    return min(throw.focus(last), max(last, len(throw.dice) - 1)) if throw else last


def points_of(turns: Turns) -> int:
    game, marked = turns.game, turns.marked
    if offer := turns.boxes.offer:
        return offer.points + offer.bonus
    after = after_keeping(marked, game) if game.choosing else None
    return after.turn_points if after and not set(after.counts).isdisjoint(game.counts) else game.turn_points


def prompt_of(turns: Turns) -> Prompt | None:
    throw, game = turns.dice.in_question, turns.game
    if throw is None:
        return None
    count = len(throw.accepted)
    is_untouched = turns.dice.draft is None
    match turns.question:
        case Question.FACES | Question.COCKED if is_untouched and turns.log.may_be_no_throw:
            text = say("Was this a throw? KEEP scores it, UNDO drops it. A die's button changes it.")
            return Prompt(THROWN, text, plain=say("Was this a throw? Tap a die to change it."))
        case Question.FACES | Question.COCKED if is_untouched and any(die.covered for die in throw.dice):
            text = say("A hand hides the blinking die: take it away. KEEP accepts the guess.")
            plain = say("A hand hides the marked die. Take it away, and the tray will look again.")
            # Translators: a hand hides a die from the camera.
            return Prompt(say_in("LEDs", "HAND"), text, plain=plain)
        case Question.FACES if is_untouched and any(die.id < 0 and die.face == NO_DIE for die in throw.dice):
            text = say("Are these all the dice? The blinking place's button adds one. KEEP accepts.")
            plain = say("Are these all the dice? Tap the empty place to add one.")
            # Translators: is the die read correctly?
            return Prompt(say_in("LEDs", "RIGHT?"), text, plain=plain)
        case Question.COUNT:
            fewest, most = min(game.counts, default=0), max(game.counts, default=0)
            needed = most if fewest == most else f"{fewest}-{most}"
            # Translators: the wrong number of dice landed, and so many are needed.
            short = say_in("LEDs", "NEED {dice}", dice=needed)
            plain = plural(
                "{count} landed: {wanted}.", "{count} landed: {wanted}.", count, wanted=wanted(game)
            )
            text = joined(" ", [plain, say("A die's button corrects or adds one.")])
            return Prompt(short if most else BANK, text, plain=plain)
        case Question.COCKED:
            text = say("The blinking die is cocked: throw it again, or KEEP accepts it.")
            # Translators: a die is not lying flat.
            return Prompt(say_in("LEDs", "COCKED"), text)
        case Question.WHICH:
            text = say("Which were kept? Choose {count}, then KEEP.", count=len(game.choosing) - count)
            # Translators: which dice were kept?
            return Prompt(say_in("LEDs", "KEPT?"), text)
        case Question.WHOSE:
            return _whose_prompt(turns, count)
        case _ if throw.purpose is Purpose.ENTRY:
            text = say("Each die's button steps through its faces. KEEP accepts.")
            # Translators: enter the dice with the buttons.
            return Prompt(say_in("LEDs", "ENTER"), text)
    text = say("Is the blinking die right? Its button changes it. KEEP accepts.")
    # Translators: is the die read correctly?
    return Prompt(say_in("LEDs", "RIGHT?"), text)


def _whose_prompt(turns: Turns, count: int) -> Prompt:
    game, offer, other = turns.game, turns.boxes.offer, turns.next_player
    # Translators: whose throw is it?
    short, names = say_in("LEDs", "WHOSE?"), {"player": game.to_play, "other": other or ""}
    if not may_be_next_players(count, game):
        if other:
            text = say("Throws went unscored. KEEP if this one is {player}'s, BANK if {other}'s.", **names)
        else:
            text = say("Throws went unscored. KEEP if this one is {player}'s, UNDO if not.", **names)
        return Prompt(short, text)
    if count in game.counts:
        if other:
            return Prompt(short, say("Whose throw? KEEP if {player}'s, BANK if {other}'s.", **names))
        return Prompt(short, say("Whose throw? KEEP if {player}'s, BANK if the next player's.", **names))
    if offer and not game.card:
        move = str(offer.move)
        text = say("{player} has not chosen. BANK plays “{move}”; UNDO drops this throw.", move=move, **names)
    elif offer:
        names["box"] = offer.title
        text = say(
            "{player} has not scored. BANK fills {box} and hands this throw on; UNDO drops it.", **names
        )
    else:
        move = uncapital(game.bank_word)
        # Translators: {move} is the verb for ending a turn, such as "bank" or "stand".
        text = say("{player} has yet to {move}. BANK hands this throw on; UNDO drops it.", move=move, **names)
    # Translators: it asks for a press of the BANK button.
    return Prompt(say_in("LEDs", "BANK?"), text)
