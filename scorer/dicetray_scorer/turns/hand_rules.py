"""The settings of a game of hands, what a hand pays, and how it ranks."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from dicetray_scorer.combinations import Combination
from dicetray_scorer.conditions import Occasion
from dicetray_scorer.dice import NUMBER_WORDS, check_count
from dicetray_scorer.errors import listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Effect, Result, Score
from dicetray_scorer.rules import Rules
from dicetray_scorer.turns.keeping import Hold

EQUAL_HANDS = ("tie", "by faces", "by throws")
_CUES = {Effect.WINS_ROUND: Cue.MOGUL, Effect.LOSES_ROUND: Cue.MAGIC_CARPET, Effect.CANNOT_WIN: None}


class HandRules(Rules):
    throws: int
    """0 is no limit."""
    equal_hands = "tie"

    def judged(
        self, hand: Faces, occasion: Occasion | None = None, otherwise: Result | None = None
    ) -> Result:
        """By the first line that it fits. With none it is worth its sum, unless `otherwise` is given."""
        key = tuple(sorted(hand)), occasion or Occasion()
        if key not in self._known:
            self._known[key] = self._judged(*key)
        fits, result = self._known[key]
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
        runs_out_of_dice = (
            self.declared.keeping.is_for_good and self.declared.keeping.hold is not Hold.FOR_GOOD
        )
        is_limited = self.throws and not (runs_out_of_dice and self.throws >= self.handful.count)
        return bool(is_limited) or self.mentions("throw") or self.equal_hands == "by throws"

    @cached_property
    def ranks(self) -> bool:  # type: ignore[override]
        return self.equal_hands != "tie" or any(each.rank for each in self._in_style)

    def sum_in_words(self, hand: Faces) -> str:
        values, names = self.face_values, self.named(hand)
        if self.handful.kind == "astragali" or all(name.isdigit() for name in values):
            return " + ".join(map(str, sorted((values[name] for name in names), reverse=True)))
        return " + ".join(sorted(names, key=list(values).index))

    def explain_turn(self) -> list[str]:
        moguls = (
            [f"Virtual dice are assumed to have the sides {', '.join(self.faces)}."]
            if self.handful.kind == "moguls"
            else []
        )
        return [self._explain_throws(), self._explain_hands(), *moguls]

    def _explain_throws(self) -> str:
        keeping, until, leave = (
            self.declared.keeping,
            self.declared.fixed["throw_until"],
            self.declared.fixed["leave"],
        )
        limit = (
            f", for {NUMBER_WORDS[self.throws]} throws at most" if self.throws and self.counts_throws else ""
        )
        if until:
            leaving = f" After each throw, {leave.text} leaves the turn." if leave else ""
            adding = ", and add up what the throws score" * (until != "a line fits")
            return (
                f"Throw until {until.replace('a line fits', 'the dice make a hand')}{limit}{adding}.{leaving}"
            )
        if self.throws == 1:
            return "A turn is one throw."
        if keeping.is_forced:
            return f"Of the dice, {keeping.in_words}, and the others are thrown again{limit}."
        again = "one more time" if self.throws == 2 else f"again{limit}"
        which = "all" if keeping.hold is Hold.NONE else "any of"
        limits = "" if keeping.is_free else f" But {keeping.in_words}."
        return f"Throw, then either stand or throw {which} the dice {again}.{limits}"

    def _explain_hands(self) -> str:
        values, sentences = self.face_values, []
        sums = any(not self._judged(hand, Occasion())[0] for hand in self.handful.throws())
        if self.declared.face_names:
            sides = (f"{face} is {name}" for face, name in self.declared.face_names.items())
            sentences.append(f"On each die, {listed(sides)}.")
        if any(face != str(value) for face, value in values.items()) and (
            sums or self.handful.kind == "astragali"
        ):
            sentences.append(
                f"The sides count {', '.join(f'{face} = {value}' for face, value in values.items())}."
            )
        if lines := "; ".join(each.in_words for each in self._in_style):
            sentences.append(f"A hand scores the first of these that it fits: {lines}.")
        if sums and self.declared.fixed["throw_until"] != "a line fits":
            sentences.append(f"{'Any other' if lines else 'A'} hand is worth its sum.")
        if any(each.rank for each in self._in_style):
            ranked = sorted(self._in_style, key=lambda each: -each.rank)
            sentences.append(
                f"From the top they rank {listed(each.title for each in ranked)}, and then by points."
            )
        equal = {
            "by faces": "Equal hands go by their faces: larger groups first, and higher faces first.",
            "by throws": "Of equal hands, the one made in fewer throws is the better.",
        }
        return " ".join([*sentences, equal.get(self.equal_hands, "")]).strip()

    @cached_property
    def _in_style(self) -> tuple[Combination, ...]:
        return tuple(each for each in self.combinations if each.table in ("hands", self.by_name.get("style")))

    @cached_property
    def _known(self) -> dict[tuple[Faces, Occasion], tuple[bool, Result]]:
        return {}

    def _judged(self, hand: Faces, occasion: Occasion) -> tuple[bool, Result]:
        check_count(
            hand, range(1, self.handful.count + 1) if self.declared.fixed["leave"] else [self.handful.count]
        )
        names, values = self.named(hand), self.face_values
        score = Score(sum(values[name] for name in names), self.sum_in_words(hand))
        if fit := next(self.lines_fitting(hand, occasion), None):
            cue = _CUES.get(fit.effect, Cue.VENUS) if fit.effect else Cue.VENUS if fit.fanfare else None
            # A line for "every 6" also fits a hand that has none.
            title = fit.title if any(fit.matches(names, values, occasion)) else f"no {fit.title}"
            score = Score(fit.pay(names, values, occasion) or 0, title, cue)
        groups = sorted(
            ((count, list(values).index(name)) for name, count in Counter(names).items()), reverse=True
        )
        tie_break = {"by faces": [face for _, face in groups], "by throws": [-occasion.throw]}.get(
            self.equal_hands, []
        )
        rank = (fit.rank if fit else 0, *self.rank(score.points), *tie_break)
        return bool(fit), Result(score, rank, fit.effect if fit else None)
