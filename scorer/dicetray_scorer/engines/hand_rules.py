"""The settings of a game of hands, and what a hand is worth."""

from collections.abc import Iterator
from functools import cached_property

from dicetray_scorer.combinations import Combination, Effect
from dicetray_scorer.dice import check_count, within
from dicetray_scorer.errors import ScorerError, listed
from dicetray_scorer.moves import Faces
from dicetray_scorer.outcome import Cue, Score
from dicetray_scorer.patterns import face_named
from dicetray_scorer.rules import Rules

_CUES = {
    Effect.WINS_ROUND: Cue.MOGUL,
    Effect.LOSES_ROUND: Cue.MAGIC_CARPET,
    Effect.DOUBLE_STAKE: Cue.VENUS,
    Effect.TAKES_POT: Cue.VENUS,
}


class HandRules(Rules):
    throws: int
    rounds: int
    chips: int
    stake: int
    needs_unequal_hands: bool
    """The game goes on until one hand beats another."""
    keep_order: Faces = ()

    def score(self, hand: Faces) -> Score:
        return self._judged(hand)[0]

    def effect(self, hand: Faces) -> Effect | None:
        return self._judged(hand)[1]

    def may_keep(self, faces: Faces) -> bool:
        """Each face of `keep_order` needs those before it, and other dice need them all."""
        order = tuple(face_named(word, self.face_values) for word in self.keep_order)
        return within(order[: len(faces)], self.named(faces))

    def sum_in_words(self, hand: Faces) -> str:
        values, names = self.face_values, self.named(hand)
        if self.handful.kind == "astragali" or all(name.isdigit() for name in values):
            return " + ".join(map(str, sorted((values[name] for name in names), reverse=True)))
        return " + ".join(sorted(names, key=list(values).index))

    def explain_hands(self) -> str:
        values = self.face_values
        sums = any(self._first_fit(hand) is None for hand in self.handful.throws())
        sentences = []
        if self.declared.face_names:
            sides = (f"{face} is {name}" for face, name in self.declared.face_names.items())
            sentences.append(f"On each die, {listed(sides)}.")
        if any(face != str(value) for face, value in values.items()) and (
            sums or self.handful.kind == "astragali"
        ):
            counts = ", ".join(f"{face} = {value}" for face, value in values.items())
            sentences.append(f"The sides count {counts}.")
        lines = [
            f"{each.title} ({each.pattern.text}), {each.points.in_words}"
            + (f", and it {each.effect}" if each.effect else "")
            for each in self._in_style
        ]
        if lines:
            sentences.append(f"A hand scores the first of these that it fits: {'; '.join(lines)}.")
        if sums:
            sentences.append(f"{'Any other' if lines else 'A'} hand is worth its sum.")
        return " ".join(sentences)

    def check_ending(self) -> None:
        chances = self.face_chances
        hands = [hand for hand in self.handful.throws() if all(chances[face] for face in hand)]
        all_tie = len({self.score(hand).points for hand in hands}) == 1 and not any(map(self.effect, hands))
        if all_tie and self.needs_unequal_hands:
            raise ScorerError("this game can never end, because every hand ties with every other")

    def lines_fitting(self, hand: Faces) -> Iterator[Combination]:
        """In the order of the definition. Only the first scores."""
        return (each for each in self._in_style if each.pattern.fits(self.named(hand), self.face_values))

    @cached_property
    def _in_style(self) -> tuple[Combination, ...]:
        style = vars(self).get("style")
        return tuple(each for each in self.combinations if style in (None, each.table))

    @cached_property
    def _known_hands(self) -> dict[Faces, tuple[Score, Effect | None]]:
        return {}

    def _first_fit(self, hand: Faces) -> Combination | None:
        return next(self.lines_fitting(hand), None)

    def _judged(self, hand: Faces) -> tuple[Score, Effect | None]:
        hand = tuple(sorted(hand))
        if hand not in self._known_hands:
            check_count(hand, [self.handful.count])
            names = self.named(hand)
            if fit := self._first_fit(hand):
                cue = _CUES[fit.effect] if fit.effect else Cue.VENUS if fit.fanfare else None
                # A line for "every 6" also fits a hand that has none.
                title = fit.title if any(fit.pattern.matches(names, self.face_values)) else f"no {fit.title}"
                judged = Score(fit.pay(names, self.face_values) or 0, title, cue), fit.effect
            else:
                judged = Score(sum(self.face_values[name] for name in names), self.sum_in_words(hand)), None
            self._known_hands[hand] = judged
        return self._known_hands[hand]
