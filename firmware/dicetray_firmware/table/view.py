"""All that there is to show at one moment. LEDs, terminal and any other screen draw this."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from dicetray_firmware.coach.coaching import Coaching
from dicetray_firmware.opponents import strength_of
from dicetray_firmware.table.held import Question, fits, wanted
from dicetray_firmware.table.turns import Turns
from dicetray_scorer import Game, Keep
from dicetray_scorer.odds import Option


@dataclass(frozen=True)
class Place:
    """A die above its button."""

    face: str
    kept: bool = False
    aside: bool = False
    """Kept from an earlier throw of the turn."""
    blinking: bool = False
    die: int | None = field(default=None, compare=False)
    """Its id, to find it in the camera's picture."""


@dataclass(frozen=True)
class Prompt:
    """A question, a menu item or a step of teaching, in words for the LEDs and in a sentence."""

    short: str
    text: str
    title: str = ""
    """If given, it replaces the player and total."""
    arrows: bool = False


@dataclass(frozen=True)
class View:
    game: Game
    places: tuple[Place, ...] = ()
    points: int = 0
    """The turn's, with the dice that are selected now."""
    question: Question | None = None
    waiting: int = 0
    """Throws in line behind the question."""
    prompt: Prompt | None = None
    message: str = ""
    troubles: Mapping[str, str] = field(default_factory=dict)
    """What is wrong, by part of the tray."""
    played_at: float = -math.inf
    """When the last throw, bank or pass was made, for animations. Undo and resuming replay none."""
    changed_at: float = 0.0
    """When the players last did something. Scrolling and blinking count from here."""
    message_at: float = 0.0
    coaching: Coaching | None = None
    """With hints on. For a moment after each move it is still about the game as it was."""

    @property
    def hint(self) -> Option | None:
        coaching = self.coaching
        current = coaching and coaching.game is self.game and not self.prompt
        return coaching.advice.best if coaching and coaching.advice and current else None

    @property
    def hinted(self) -> frozenset[int]:
        """The places of the dice that the hint would keep."""
        move = self.hint and self.hint.move
        wanted, places = Counter(move.faces if isinstance(move, Keep) else ()), set()
        for place, face in enumerate(self.game.choosing):
            if wanted[face]:
                wanted[face] -= 1
                places.add(place)
        return frozenset(places)

    @property
    def computer_plays(self) -> bool:
        return bool(strength_of(self.game.to_play))

    @property
    def again(self) -> bool:
        """The player who has just finished has the next turn too."""
        game = self.game
        finished = game.last is not None and not game.in_turn and game.last.player == game.to_play
        return finished and len(game.seats) > 1

    def summary(self) -> dict[str, object]:
        """The game's state and what is holding it up, ready for JSON."""
        return {**self.game.summary(), "question": self.question, "waiting": self.waiting}


def places_of(turns: Turns) -> tuple[Place, ...]:
    held, game = turns.line.held, turns.game
    if held and turns.line.question is not Question.WHICH:
        changed = frozenset() if held.being_entered else held.touched
        return tuple(
            Place(die.face, blinking=die.id in changed or held.doubts(die, game), die=die.id)
            for die in held.dice
        )
    hand = game.last.hand if game.last else ()
    shown, selection = turns.sheet.shown(), turns.sheet.selection()
    thrown = len(shown.dice) if shown else len(hand)
    ids = {place: die.id for place, die in enumerate(shown.dice if shown else ())}
    return tuple(
        Place(face, place in selection, aside=place >= thrown, die=ids.get(place))
        for place, face in enumerate(hand)
    )


def points_of(turns: Turns) -> int:
    game, selected = turns.game, turns.sheet.selected_faces()
    if any(fits(selected, count, game) for count in game.counts):
        return game.play(Keep(selected)).turn_points
    return game.turn_points


def prompt_of(turns: Turns) -> Prompt | None:
    held, game = turns.line.held, turns.game
    if held is None:
        return None
    count = len(held.faces)
    match turns.line.question:
        case Question.COUNT:
            fewest, most = min(game.counts, default=0), max(game.counts, default=0)
            short = "BANK" if not most else f"NEED {most}" if fewest == most else f"NEED {fewest}-{most}"
            return Prompt(short, f"{count} landed: {wanted(game)}. A die's button corrects or adds one.")
        case Question.COCKED:
            return Prompt("COCKED", "The blinking die is cocked: throw it again, or KEEP accepts it.")
        case Question.WHICH:
            return Prompt("KEPT?", f"Which were kept? Choose {len(game.choosing) - count}, then KEEP.")
        case Question.WHOSE if count in game.counts:
            return Prompt("WHOSE?", f"Whose throw? KEEP if {game.to_play}'s, BANK if the next player's.")
        case Question.WHOSE:
            return Prompt("BANK?", f"{game.to_play} has not banked. BANK hands this throw on; UNDO drops it.")
    if held.being_entered:
        return Prompt("ENTER", "Each die's button steps through its faces. KEEP accepts.")
    return Prompt("RIGHT?", "Is the blinking die right? Its button changes it. KEEP accepts.")
