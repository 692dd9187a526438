"""Writes each new reading of the turn into the journal, and gives notice of what has changed."""

from collections.abc import Sequence
from functools import reduce

from dicetray_core.games.journal import Entry, Journal
from dicetray_core.table.adjustment_news import news_of
from dicetray_core.table.events import Effect, Notice
from dicetray_core.table.hand import Hand, faces_of, ids
from dicetray_core.table.happenings import Landing, Stated
from dicetray_core.table.histories import Step
from dicetray_core.table.reading import Reading
from dicetray_messages import say, uncapital
from dicetray_scorer import Fill, Game, Keep, Pass, Throw
from dicetray_scorer.moves import Adjustment
from dicetray_vision.dice import NO_DIE

REMEMBERED_THROWS = 20
"""How many throws' dice are kept. An older throw can be corrected, but has no close-ups to learn from."""


class Announcer:
    def __init__(self, effects: list[Effect]) -> None:
        self.effects = effects
        self.hands: dict[Entry, Hand] = {}
        """The dice of the latest throws that have been scored."""
        self._dropped: Sequence[object] = ()

    def tell(self, event: str, **details: object) -> None:
        self.effects.append(Notice(event, details))

    def write(self, journal: Journal, was: Reading, reading: Reading, *, quietly: bool = False) -> None:
        start, *steps = reading.standing
        old = zip(journal.entries[start.played : journal.played], steps, strict=False)
        same = next((n for n, (entry, step) in enumerate(old) if not _is_same(entry, step)), None)
        first = min(start.played + len(steps), journal.played) if same is None else start.played + same
        told = [(journal.entries[n], journal.states[n + 1].last) for n in range(first, journal.played)]
        scored = ids(die for hand in self.hands.values() for die in hand.thrown)
        journal.rewrite(first, [step.entry for step in steps[first - start.played :] if step.entry])
        self._remember(journal, steps)
        if quietly:
            return
        landed = ids(die for step in steps if step.hand for die in step.hand.thrown)
        for entry, last in told:
            if (hand := self.hands.get(entry)) and last and landed.isdisjoint(ids(hand.thrown)):
                self.tell("correction", player=last.player, faces=[])
        for number, step in enumerate(steps[first - start.played :], first):
            entry, before, after = journal.entries[number], *journal.states[number : number + 2]
            is_adjustment = isinstance(entry.move, Adjustment)
            if not any(
                each.move == entry.move and (is_adjustment or last == after.last) for each, last in told
            ):
                self._announce(
                    entry, before, after, is_correction=bool(step.hand and scored & ids(step.hand.thrown))
                )
        self._tell_of_doubts(was, reading)

    def _remember(self, journal: Journal, steps: list[Step]) -> None:
        for step in steps:
            if step.hand and step.hand.number == step.played - 1:
                self.hands[journal.entries[step.hand.number]] = step.hand
        self.hands = dict(list(self.hands.items())[-REMEMBERED_THROWS:])

    def _announce(self, entry: Entry, before: Game, after: Game, *, is_correction: bool) -> None:
        move = entry.move
        details: dict[str, object] = (
            news_of(move, after) if isinstance(move, Adjustment) else {"player": before.to_play}
        )
        if isinstance(move, Throw | Keep):
            details["faces"] = list(move.faces)
        if entry.inferred:
            details["inferred"] = True
        if (last := after.last) and last is not before.last and not isinstance(move, Adjustment):
            details |= {"points": last.score.points, "name": last.score.name, "cue": last.score.cue}
        self.tell(
            "correction" if is_correction and isinstance(move, Throw) else str(move).split()[0], **details
        )
        if after.over and not before.over:
            self.tell("win", winners=list(after.winners))

    def _tell_of_doubts(self, was: Reading, reading: Reading) -> None:
        """Tell of a new question, or of what was dropped. This comes last, or a move's news would hide it."""
        asked, before = reading.asked, was.asked
        if asked and not (
            before and before.question is asked.question and ids(before.dice) & ids(asked.dice)
        ):
            self.tell(
                "question",
                about=asked.question,
                faces=[each for each in faces_of(asked.dice) if each != NO_DIE],
            )
        if asked:
            return
        dropped = [each for each in reading.best.dropped if each not in self._dropped]
        self._dropped = reading.best.dropped
        if reasons := list(filter(None, (_why(*each, reading.agreed[-1].game) for each in dropped))):
            text = reduce(
                lambda news, more: say("{news}, and {more_news}", news=news, more_news=more), reasons
            )
            is_corrected = any(each.moment for each, _ in dropped)
            self.tell(
                "message", text=say("after that correction, {news}", news=text) if is_corrected else text
            )


def _is_same(entry: Entry, step: Step) -> bool:
    other = step.entry
    return bool(
        other and (entry.move, entry.source, entry.inferred) == (other.move, other.source, other.inferred)
    )


def _why(happening: Stated | Landing, reason: str, game: Game) -> str:
    if happening.moment is None:
        return reason
    if isinstance(happening, Landing):
        return say("the throw that followed does not count")
    move = happening.entry.move
    if isinstance(move, Adjustment | Keep):
        return "" if isinstance(move, Keep) else say('"{move}" cannot stand', move=str(move))
    if isinstance(move, Pass):
        return say("the pass that followed does not count")
    if isinstance(move, Fill):
        return say("the box that followed does not count")
    # Translators: {move} is the verb for ending a turn, such as "bank" or "stand".
    return say("the {move} that followed does not count", move=uncapital(game.bank_word))
