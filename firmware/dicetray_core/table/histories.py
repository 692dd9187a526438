"""One way in which a turn may have gone, and what each happening makes of it under the rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from typing import Self

from dicetray_core.games.journal import Entry, Source
from dicetray_core.games.opponents import strength_of
from dicetray_core.games.recent_moves import after_move
from dicetray_core.table.counts import (
    expected_counts,
    fits,
    may_be_next_players,
    may_have_had,
    may_have_passed_the_turn,
)
from dicetray_core.table.hand import Hand, faces_of, ids, in_places
from dicetray_core.table.happenings import Happening, Landing, Moment, Stated
from dicetray_core.table.keeps import dice_aside, keep_shown_by, keeps_before, without_the_kept
from dicetray_messages import message_of, say
from dicetray_scorer import Bank, Game, IllegalMove, Keep, Pass, Rename, ScorerError, Throw
from dicetray_scorer.moves import Adjustment, Faces
from dicetray_scorer.odds.advisors import ranked_offers
from dicetray_vision.dice import Die
from dicetray_vision.sights import Account


class Question(StrEnum):
    """What the players are asked. These words are in the state that other programs read."""

    FACES = "faces"
    COCKED = "cocked"
    COUNT = "count"
    WHOSE = "whose"
    WHICH = "which"


ODDS = {Question.COUNT: 0.03, Question.WHOSE: 0.15, Question.WHICH: 0.15}
"""How likely a throw is to raise each question, relative to a throw that raises none."""
LATE = 0.1
"""How likely a die is to land after the others, on the scale of `ODDS`."""
OVERRULED = 0.01
QUICKEST_THROW = 0.7
"""Seconds after a throw within which more dice can only be part of it, even if they make it too many."""


@dataclass(frozen=True)
class Step:
    """A move, and how things stand after it."""

    entry: Entry | None
    played: int
    game: Game
    hand: Hand | None


@dataclass(frozen=True)
class Attempt:
    """Dice that are taken for one throw."""

    landing: Landing
    """The first landing, if the dice came in several."""
    span: range
    """The indexes of the happenings that make up the throw."""
    dice: tuple[Die, ...]
    lying: tuple[Die, ...]
    before: "History"
    question: Question | None = None
    """The question that keeps the throw from being scored."""
    disturbed: bool = False
    """Whether a die has been lifted since. If so, one that lands now is not a late die of this throw."""
    was_parted: bool = False
    """Whether some of its dice were taken out while others stayed, as when they are kept."""
    since: tuple[Stated, ...] = ()
    as_asked: Faces = ()
    """The faces when the question came. Those of a miscount leave `dice` as they are picked up."""

    @property
    def gaps(self) -> tuple[Die, ...]:
        """The place for a die that may have been missed, unless it has come or would be one too many."""
        gap, has_room = self.landing.gap, len(self.dice) + 1 in expected_counts(self.before.game)
        return (gap,) if gap and has_room and len(self.dice) == len(self.landing.dice) else ()


@dataclass(frozen=True)
class History:
    steps: tuple[Step, ...]
    """The first step is the start, and each later one is a move."""
    chance: float = 1
    share: float = 1
    """Of the chance, the part that is this very history's. The rest is of others with the same outcome."""
    attempts: tuple[Attempt, ...] = ()
    attempt: Attempt | None = None
    """The latest throw, for as long as more dice could belong to it."""
    waits_from: int | None = None
    """The first happening that cannot be read until someone answers, or the computer has played."""
    given_up: tuple[Attempt, ...] = ()
    """The miscounted throws that nobody has answered for, since the last move."""
    dropped: tuple[tuple[Happening, str], ...] = ()
    """What does not count, and why."""

    @property
    def game(self) -> Game:
        return self.steps[-1].game

    @property
    def hand(self) -> Hand | None:
        return self.steps[-1].hand

    @property
    def question(self) -> Question | None:
        return self.attempt.question if self.attempt else None

    @property
    def is_blocked(self) -> bool:
        """Whether later happenings must wait. They never do for a miscount, which they mend or replace."""
        return self.waits_from is not None or self.question not in (None, Question.COUNT)

    def has_a_throw_at(self, at: int) -> bool:
        """A miscount that has been given up is none."""
        attempts = (each for each in self.attempts if at in each.span)
        return any(each.question is not Question.COUNT or each is self.attempt for each in attempts)

    def after_stating(self, stated: Stated, at: int) -> Self:
        attempt = self.attempt
        if self.waits_from is not None:
            return self
        if attempt and (
            stated.as_dice_fell or (isinstance(stated.entry.move, Adjustment) and not attempt.question)
        ):
            return self._with(replace(attempt, since=(*attempt.since, stated)))._applying(stated)
        history = self._giving_up(unseen=stated.moment is None)
        if history.is_blocked:
            return replace(history, waits_from=at)
        move, after = stated.entry.move, replace(history, attempt=None)._applying(stated)
        # A move shows that the players are following the tray. A change within one player's turn does not.
        is_same_player = isinstance(move, Rename) or after.game.to_play == history.game.to_play
        return after if isinstance(move, Adjustment) and is_same_player else replace(after, given_up=())

    def after_lifting(self, landing: Landing) -> Self:
        """Take account of the dice that left the tray before this landing's dice arrived."""
        if self.waits_from is not None or (attempt := self.attempt) is None:
            return self
        left = tuple(die for die in attempt.dice if die.id in ids(landing.lying) or die.id < 0)
        if len(left) == len(attempt.dice) and not landing.is_whole:
            return self._with(replace(attempt, disturbed=True)) if landing.lifted else self
        if attempt.question is not Question.COUNT:
            was_parted = attempt.was_parted or 0 < len(left) < len(attempt.dice)
            return self._with(replace(attempt, disturbed=True, was_parted=was_parted))
        # What is left when dice are picked out one by one is no throw, even if the number is right.
        unseen = landing.unseen or (attempt.landing.glimpsed and not landing.is_whole)
        if unseen or landing.is_whole or len(left) in (0, *expected_counts(self.game)):
            return self._giving_up(unseen=unseen)
        return self._with(replace(attempt, dice=left, disturbed=True))

    def after_landing(self, landing: Landing, version: Account, at: int) -> "History":
        history, attempt = replace(self, chance=self.chance * version.chance), self.attempt
        if self.waits_from is not None or not version.landed:
            return history
        if attempt and not landing.is_whole and (dice := self._completed(attempt, version, landing.t)):
            chance = history.chance * LATE / (ODDS.get(attempt.question, 1) if attempt.question else 1)
            span, was_rethrown = (
                range(attempt.span.start, at + 1),
                attempt.question is Question.COCKED and attempt.disturbed,
            )
            joined = replace(attempt, span=span, dice=in_places(dice), question=None, disturbed=was_rethrown)
            return reduce(
                History._applying, attempt.since, replace(attempt.before, chance=chance)._judging(joined)
            )
        history = history._giving_up(unseen=landing.unseen)
        if history.is_blocked or (strength_of(history.game.to_play) and not landing.moment):
            return replace(history, waits_from=at)
        dice = version.landed if landing.confirmed else in_places(version.landed)
        history = replace(history, attempt=None)
        return history._judging(Attempt(landing, range(at, at + 1), dice, version.lying, history))

    # Whether dice that have landed belong to the latest throw.

    def _completed(self, attempt: Attempt, version: Account, t: float) -> tuple[Die, ...]:
        """The throw with the new dice added and any turned faces updated, or () if they are no part of it."""
        now, game, landed = {die.id: die for die in version.lying}, attempt.before.game, version.landed
        stayed = [die for die in attempt.dice if die.id in now or die.id < 0]
        gone, count = [die for die in attempt.dice if die not in stayed], len(stayed) + len(landed)
        counts, marks = expected_counts(game), attempt.landing.marks
        if attempt.landing.moment or attempt.landing.source is Source.TYPED:
            belong = False
        elif not (gone or attempt.disturbed) and t - attempt.landing.t < QUICKEST_THROW:
            belong = True
        elif attempt.question is Question.COUNT:
            starts_over = len(landed) in counts and (attempt.disturbed or count not in counts)
            belong = not starts_over and count <= max(counts, default=0)
        elif gone:  # A cocked die is thrown again, and so may any be where the count is free.
            is_due = all(die.cocked for die in gone) and len(landed) == len(gone) and attempt.question
            belong = bool(is_due or (stayed and game.takes_any_count and len(landed) <= len(gone)))
        elif marks is not None and (count != game.dice.count or attempt.landing.claimed):
            belong = not attempt.disturbed and fits(marks, count, game)
        else:
            may_be_next = not attempt.lying and (len(landed) == 1 or self.game.in_turn)
            belong = not attempt.disturbed and may_have_had(count, game, or_next_players=may_be_next)
        turned = (
            now[die.id] if die.id in now and _has_turned(die, now[die.id], attempt) else die for die in stayed
        )
        return (*turned, *landed) if belong else ()

    def _giving_up(self, *, unseen: bool) -> Self:
        """Drop a miscounted throw. If nobody saw it, ask about it instead: the tray may have missed a die."""
        if self.attempt is None or self.attempt.question is not Question.COUNT:
            return self
        if unseen and not self.attempt.landing.confirmed:
            landing = replace(self.attempt.landing, unproven=True)
            return self._with(replace(self.attempt, landing=landing, question=Question.FACES, disturbed=True))
        return replace(self, attempt=None, given_up=(*self.given_up, self.attempt))

    def _may_have_lost_the_turn(self) -> bool:
        """Whether the players may have played on without the tray, so that the turn is another's by now."""
        # The throw may be of a player who has left since, so it counts who was there at the miscount.
        if all(len(each.before.game.members) == 1 for each in self.given_up):
            return False
        if len(self.given_up) > 1:
            return True
        (attempt,) = self.given_up
        if attempt.landing.is_whole:  # Whoever took the photo or set the faces has seen the tray's answer.
            return False
        return attempt.landing.banked or may_have_passed_the_turn(attempt.as_asked, attempt.before.game)

    # What the game makes of a throw.

    def _judging(self, attempt: Attempt) -> "History":
        landing, hand, lying = attempt.landing, self.hand, ids(attempt.lying)
        if landing.pictured and hand and self.game.in_turn:
            attempt = replace(attempt, dice=without_the_kept(attempt.dice, landing.marks, hand))
        history, count = self._with(attempt), len(attempt.dice)
        if landing.moment:
            return self._if_legal(landing, lambda: history._scoring(landing.marks))
        if self.game.over:
            return self._dropping(landing, say("the game is over: KEEP for a rematch"))
        if hand and hand.kept is not None and self.game.in_turn:
            is_suggested = sorted(hand.kept) == sorted(hand.game.preselected)
            shown = keep_shown_by(count, lying, hand)
            if landing.claimed or (shown is not None and (is_suggested or count != self.game.dice.count)):
                history = history._without_keep()
                if not landing.claimed:
                    landing = replace(
                        landing, marks=shown if is_suggested else hand.kept, claimed=is_suggested
                    )
        if question := history._obstacle(attempt, landing):
            return history._asking(question)
        if not (hand and history.game.choosing):
            return history._scoring(None)
        was_parted = any(each.was_parted for each in self.attempts[-1:])
        keeps = keeps_before(count, lying, landing, hand, history.game, was_parted=was_parted)
        outcomes = [history._scoring(keep) for keep in keeps]
        is_clear = len({each.game.prospects for each in outcomes}) == 1 if outcomes[1:] else bool(outcomes)
        return outcomes[0] if is_clear else history._asking(Question.WHICH)

    def _obstacle(self, attempt: Attempt, landing: Landing) -> Question | None:
        game, count = self.game, len(attempt.dice)
        if count not in expected_counts(game):
            return Question.COUNT
        if game.dice.faces_matter and any(die.cocked for die in attempt.dice):
            return Question.COCKED
        if landing.doubted or attempt.gaps:
            return Question.FACES
        may_be_anyones = landing.source is Source.REAL and count == game.dice.count
        is_unclaimed = may_be_next_players(count, game) or (may_be_anyones and self._may_have_lost_the_turn())
        return Question.WHOSE if is_unclaimed and not (landing.claimed and count in game.counts) else None

    def _asking(self, question: Question) -> Self:
        assert self.attempt
        history = self._with(replace(self.attempt, question=question, as_asked=faces_of(self.attempt.dice)))
        return replace(history, chance=self.chance * ODDS.get(question, 1))

    def _scoring(self, keep: Faces | None) -> Self:
        attempt, before = self.attempt, self.hand
        assert attempt
        history = self if keep is None else self._playing(Entry(Keep(keep), inferred=True))
        history = history._playing(Entry(Throw(faces_of(attempt.dice)), attempt.landing.source))
        *steps, last = history.steps
        faces = last.game.last.hand[len(attempt.dice) :] if last.game.last else ()
        aside = dice_aside(faces, ids(attempt.lying), before)
        hand = Hand(attempt.dice, aside, attempt.landing.source, attempt.lying, last.played - 1, last.game)
        return replace(history, steps=(*steps, replace(last, hand=hand)), given_up=())

    def _without_keep(self) -> Self:
        """Take back the last keep, but no later adjustment. A keep from before the start stays."""
        entries = [step.entry for step in self.steps[1:] if step.entry]
        at = max(
            (at for at, each in enumerate(entries) if not isinstance(each.move, Adjustment)), default=None
        )
        if at is None:
            return self
        return reduce(type(self)._playing, entries[at + 1 :], replace(self, steps=self.steps[: at + 1]))

    # Moves.

    def _applying(self, stated: Stated) -> Self:
        game, entry = self.game, stated.entry
        if stated.moment is None and isinstance(entry.move, Bank) and game.offers:
            entry = Entry(ranked_offers(game)[0])
        if self.question:
            return self
        if stated.as_dice_fell and not game.in_turn:
            why = say("BANK came as the dice fell, and was not counted") if game.bank_move else ""
            return self._dropping(stated, why)
        if stated.moment is None and strength_of(game.to_play):
            return self._dropping(stated, say("wait: {player} is playing", player=game.to_play))
        return self._if_legal(stated, lambda: self._playing(entry))

    def _if_legal(self, happening: Happening, play: Callable[[], Self]) -> Self:
        """Drop an illegal move. If it was legal when it was made, this history also becomes less likely."""
        is_anyones = isinstance(happening, Stated) and isinstance(happening.entry.move, Adjustment)
        try:
            if not is_anyones and happening.moment not in (None, Moment.of(self.game)):
                raise IllegalMove(say("that turn is over"))
            return play()
        except ScorerError as error:
            history = self._dropping(happening, message_of(error))
            return replace(history, chance=self.chance * (OVERRULED if happening.moment else 1))

    def _dropping(self, happening: Happening, why: str) -> Self:
        return replace(self, dropped=(*self.dropped, (happening, why)))

    def _playing(self, entry: Entry) -> Self:
        before, move = self.steps[-1], entry.move
        hand = (
            replace(before.hand, kept=move.faces) if before.hand and isinstance(move, Keep) else before.hand
        )
        if not before.game.in_turn:  # A turn without any throw leaves nothing on show.
            hand = None if isinstance(move, Bank | Pass) else before.hand
        return replace(
            self, steps=(*self.steps, Step(entry, before.played + 1, after_move(before.game, move), hand))
        )

    def _with(self, attempt: Attempt) -> Self:
        earlier = (each for each in self.attempts if each.span.start < attempt.span.start)
        return replace(self, attempt=attempt, attempts=(*earlier, attempt))


def _has_turned(die: Die, now: Die, attempt: Attempt) -> bool:
    """Whether a new look changes a die's face. It cannot if the throw is confirmed, or both are unsure."""
    return now.face != die.face and not attempt.landing.confirmed and (die.sure or now.sure)
