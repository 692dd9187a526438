"""The settings of a game of hands, what a hand pays, and how it ranks."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

from dicetray_messages import Message, faces_in_words, joined, say
from dicetray_scorer.combinations import Combination
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.dice import check_count, number_in_words
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Effect, Result, Score
from dicetray_scorer.patterns import Pattern
from dicetray_scorer.rules import Rules
from dicetray_scorer.turns.keeping import Hold
from dicetray_scorer.turns.run import Until

EQUAL_HANDS = ("tie", "by faces", "by throws")
MOST_REMEMBERED = 512
"""Every hand of six dice fits. Some games judge a hand anew in each round, so there has to be a limit."""
_CUES = {Effect.WINS_ROUND: Cue.MOGUL, Effect.LOSES_ROUND: Cue.MAGIC_CARPET, Effect.CANNOT_WIN: None}


class HandRules(Rules):
    throws: int
    """0 is no limit."""
    throw_until: Until | None
    leave: Pattern | None
    equal_hands: str

    def judged(
        self, hand: Faces, occasion: Occasion | None = None, otherwise: Result | None = None
    ) -> Result:
        """By the first line that it fits. With none it is worth its sum, unless `otherwise` is given."""
        fits, result = self._judged(tuple(sorted(hand)), occasion or Occasion())
        return result if fits else otherwise or result

    def lines_fitting(self, hand: Faces, occasion: Occasion) -> Iterator[Combination]:
        """In the order of the definition. Only the first scores."""
        return (each for each in self._in_style if each.matches(self.named(hand), self.face_values, occasion))

    def round_that_counts(self, number: int) -> int:
        """All rounds are the first, unless a line tells them apart. That leaves fewer turns to solve."""
        return number if self.mentions("round") else 1

    def first_that_counts(self, faces: Faces) -> int | None:
        return sum(map(self.value_of, faces)) if self.mentions("first") else None

    def mentions(self, word: str) -> bool:
        conditions = (condition for each in self._in_style for condition in each.conditions)
        in_dice = word == "round" and word not in self.face_values
        return any(each.mentions(word) for each in conditions) or (
            in_dice and any(each.pattern.names_the_round for each in self._in_style)
        )

    @cached_property
    def counts_throws(self) -> bool:
        is_limited = self.throws and not (
            self.declared.keeping.runs_out and self.throws >= self.handful.count
        )
        return bool(is_limited) or self.mentions("throw") or self.equal_hands == "by throws"

    @cached_property
    def ranks(self) -> bool:  # type: ignore[override]
        return self.equal_hands != "tie" or any(each.rank for each in self._in_style)

    def sum_in_words(self, hand: Faces) -> Message:
        values, names = self.face_values, self.named(hand)
        if self.handful.kind == "astragali" or all(name.isdigit() for name in values):
            return joined(" + ", sorted((values[name] for name in names), reverse=True))
        return joined(" + ", map(self.face_in_words, sorted(names, key=list(values).index)))

    def explain_turn(self) -> list[Message]:
        until = self.throw_until
        lines = [self._explain_run(until) if until else self._explain_throws(), self._explain_hands()]
        if self.handful.kind == "moguls":
            sides = faces_in_words(self.faces, ", ")
            lines.append(say("Virtual dice are assumed to have the sides {faces}.", faces=sides))
        return lines

    def _explain_run(self, until: Until) -> Message:
        end = {
            Until.A_HAND: say("Throw until the dice make a hand"),
            Until.NOTHING: say("Throw until nothing scores"),
            Until.NO_DICE: say("Throw until no dice are left"),
        }[until]
        run = self._limited(end)
        if until is not Until.A_HAND:
            run = say("{sentence}, and add up what the throws score", sentence=run)
        leaving = say("After each throw, {dice} leaves the turn.", dice=self.leave.text) if self.leave else ""
        return joined(" ", [joined("", [run, "."]), leaving])

    def _explain_throws(self) -> Message:
        keeping = self.declared.keeping
        if self.throws == 1:
            return say("A turn is one throw.")
        if keeping.is_forced:
            turn = say("Of the dice, {rule}, and the others are thrown again", rule=keeping.in_words)
            return joined("", [self._limited(turn), "."])
        dice = say("all the dice") if keeping.hold is Hold.NONE else say("any of the dice")
        turn = self._limited(say("Throw, then either stand or throw {dice} again", dice=dice))
        if self.throws == 2:
            turn = say("Throw, then either stand or throw {dice} one more time", dice=dice)
        return joined(" ", [joined("", [turn, "."]), keeping.caveat])

    def _limited(self, sentence: Message) -> Message:
        """The sentence is whole but for its full stop, so that any language can add the limit after it."""
        if not (self.throws and self.counts_throws):
            return sentence
        return say(
            "{sentence}, for {number} throws at most", sentence=sentence, number=number_in_words(self.throws)
        )

    def _explain_hands(self) -> Message:
        values, sentences = self.face_values, []
        sums = any(not any(self.lines_fitting(hand, Occasion())) for hand in self.handful.throws())
        if names := self.declared.face_names:
            sides = (
                say("{side} is {face}", side=side, face=self.face_in_words(names[side])) for side in names
            )
            sentences.append(say("On each die, {sides}.", sides=listed(sides)))
        if any(face != str(value) for face, value in values.items()) and (
            sums or self.handful.kind == "astragali"
        ):
            counts = (joined(" = ", [self.face_in_words(face), value]) for face, value in values.items())
            sentences.append(say("The sides count {values}.", values=joined(", ", counts)))
        if lines := joined("; ", (each.in_words for each in self._in_style)):
            sentences.append(say("A hand scores the first of these that it fits: {lines}.", lines=lines))
        if sums and self.throw_until is not Until.A_HAND:
            sentences.append(
                say("Any other hand is worth its sum.") if lines else say("A hand is worth its sum.")
            )
        if any(each.rank for each in self._in_style):
            ranked = listed(each.title for each in sorted(self._in_style, key=lambda each: -each.rank))
            sentences.append(say("From the top they rank {hands}, and then by points.", hands=ranked))
        equal = {
            "by faces": say("Equal hands go by their faces: larger groups first, and higher faces first."),
            "by throws": say("Of equal hands, the one made in fewer throws is the better."),
        }
        return joined(" ", [*sentences, equal.get(self.equal_hands, "")])

    @cached_property
    def _in_style(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.table in ("hands", self.by_name.get("style")))

    @lru_cache(maxsize=MOST_REMEMBERED)  # noqa: B019
    def _judged(self, hand: Faces, occasion: Occasion) -> tuple[bool, Result]:
        check_count(hand, range(1, self.handful.count + 1) if self.leave else [self.handful.count])
        names, values = self.named(hand), self.face_values
        if fit := next(self.lines_fitting(hand, occasion), None):
            cue = _CUES.get(fit.effect, Cue.VENUS) if fit.effect else Cue.VENUS if fit.fanfare else None
            # A line for "every 6" also fits a hand that has none.
            title = (
                fit.title if any(fit.matches(names, values, occasion)) else say("no {title}", title=fit.title)
            )
            score = Score(fit.pay(names, values, occasion) or 0, title, cue)
        else:
            score = Score(sum(values[name] for name in names), self.sum_in_words(hand))
        groups = sorted(
            ((count, list(values).index(name)) for name, count in Counter(names).items()), reverse=True
        )
        tie_break = {"by faces": [face for _, face in groups], "by throws": [-occasion.throw]}.get(
            self.equal_hands, []
        )
        rank = (fit.rank if fit else 0, *self.rank(score.points), *tie_break)
        return bool(fit), Result(score, rank, fit.effect if fit else None)
