"""Reading a turn: from its start and all that has happened since, to its likely legal histories.

The best is played as far as its close rivals agree with it. Where they part, the players are asked.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from dicetray_core.table.hand import ids, in_places
from dicetray_core.table.happenings import Happening, Landing, is_plain
from dicetray_core.table.histories import Attempt, History, Question, Step
from dicetray_vision.dice import NO_DIE

CLOSE = 0.05
"""The tray asks when rivals with another outcome hold more than this share of the chances."""
ANOTHERS_THROW = 20
"""A rival in which the turn may have passed before a throw counts so many times: no mistake is worse."""
NEGLIGIBLE = 1e-4
MOST_HISTORIES = 48
FURTHEST_LOOK = 12
"""The most happenings that are read past a question, in case they answer it. Any more only wait."""


@dataclass(frozen=True)
class Reading:
    histories: Sequence[History]
    """The histories, likeliest first. No two have the same outcome."""
    agreed: tuple[Step, ...]
    standing: tuple[Step, ...]
    """The steps in the journal. Unlike `agreed`, they keep a scored throw that is now in question."""
    asked: Attempt | None = None
    doubted: frozenset[int] = frozenset()
    """The ids of the dice to look at."""
    may_be_no_throw: bool = False
    """Whether the question is also if anything was thrown. Right faces alone must not answer that."""
    raised_at: int = 0
    """The happening since which the tray has been asking."""

    @property
    def best(self) -> History:
        return self.histories[0]


class _Stage(NamedTuple):
    """How the reading stands after one happening."""

    histories: list[History]
    reading: Reading


def read_turn(start: Step, happenings: Sequence[Happening]) -> Reading:
    return TurnReader().read(start, happenings)


class TurnReader:
    """It reads as `read_turn` does, but only from the first happening that differs from the last time."""

    def __init__(self) -> None:
        self._read: list[Step | Happening] = []
        """The start, and the happenings that have been read."""
        self._stages: list[_Stage] = []
        """One for each of those."""

    def read(self, start: Step, happenings: Sequence[Happening]) -> Reading:
        same = len(list(takewhile(bool, map(operator.is_, self._read, (start, *happenings)))))
        del self._read[same:], self._stages[same:]
        if not same:
            histories = [History((start,))]
            self._read, self._stages = [start], [_Stage(histories, Reading(histories, (start,), (start,)))]
        for at in range(len(self._read) - 1, len(happenings)):
            if _must_wait(self._stages[-1], at):
                break
            self._stages.append(_next_stage(self._stages[-1], happenings[: at + 1]))
            self._read.append(happenings[at])
        return self._stages[-1].reading


def _must_wait(stage: _Stage, at: int) -> bool:
    histories, reading = stage
    is_asking = reading.asked is not None and reading.asked.question is not Question.COUNT
    is_too_far = is_asking and at > reading.raised_at + FURTHEST_LOOK
    return is_too_far or all(each.waits_from is not None for each in histories)


def _next_stage(stage: _Stage, happenings: Sequence[Happening]) -> _Stage:
    """Read the last of these happenings."""
    before, at = stage.reading, len(happenings) - 1
    histories = _after(stage.histories, happenings[at], at)
    now = _judged(_grouped(histories, _outcome), happenings)
    if not now.asked:
        # Drop rivals that wait: they meet no more evidence, so would gain whenever the best lost.
        return _Stage([each for each in histories if each.waits_from in (None, now.best.waits_from)], now)
    is_revised = len(_shared(now.agreed, before.standing)) == len(now.agreed)
    is_new = not (before.asked and before.asked.span.start >= now.asked.span.start)
    standing = before.standing if is_revised else now.agreed
    return _Stage(histories, replace(now, standing=standing, raised_at=at if is_new else before.raised_at))


def _after(histories: list[History], happening: Happening, at: int) -> list[History]:
    if not isinstance(happening, Landing):
        return [history.after_stating(happening, at) for history in histories]
    histories = _merged((history.after_lifting(happening) for history in histories), _state)
    versions = list(happening.versions(histories[0].game.dice))
    total, least = sum(each.chance for each in versions), NEGLIGIBLE * histories[0].chance
    after = [history for history in histories if history.waits_from is not None]
    after += [
        history.after_landing(happening, replace(version, chance=version.chance / total), at)
        for history in histories
        for version in versions
        if history.waits_from is None and history.chance * version.chance / total > least
    ]
    after = _merged(after, _state)[:MOST_HISTORIES]
    return [replace(history, chance=history.chance / after[0].chance) for history in after]


def _outcome(history: History) -> Hashable:
    """Equal for histories that no score and no turn could tell apart."""
    attempt = history.attempt
    # A doubted landing's count is ignored, so that its likeliest version is shown, whatever its count.
    count = len(attempt.dice) if attempt and history.is_blocked and not attempt.landing.doubted else 0
    return history.game.prospects, history.question, count


def _state(history: History) -> Hashable:
    """Like `_outcome`, but with the latest throw's faces while a late die could still make them matter."""
    attempt = history.attempt
    is_open = attempt and (attempt.question or not attempt.disturbed)
    dice = attempt and is_open and tuple((die.id, die.face) for die in attempt.dice)
    return _outcome(history), history.waits_from, dice


def _merged(histories: Iterable[History], key: Callable[[History], Hashable]) -> list[History]:
    """Merge histories with the same key into the likeliest of them, adding up their chances."""
    return list(map(_summed, _grouped(histories, key)))


def _grouped(histories: Iterable[History], key: Callable[[History], Hashable]) -> list[list[History]]:
    """The likeliest group comes first, and in each the likeliest history."""
    ranked = sorted(histories, key=lambda history: -history.chance)
    if len(ranked) == 1:
        return [ranked]
    groups: dict[Hashable, list[History]] = {}
    for history in ranked:
        groups.setdefault(key(history), []).append(history)
    return sorted(groups.values(), key=lambda alike: -sum(each.chance for each in alike))


def _summed(alike: list[History]) -> History:
    first, total = alike[0], sum(each.chance for each in alike)
    return replace(first, chance=total, share=first.share * first.chance / total) if alike[1:] else first


def _judged(by_outcome: list[list[History]], happenings: Sequence[Happening]) -> Reading:
    ranked = list(map(_summed, by_outcome))
    best, total = ranked[0], sum(each.chance for each in ranked)
    agreed, asked, differing = best.steps, best.attempt if best.question else None, frozenset[int]()
    # Rivals are taken one by one, since two with the same outcome may part from the best at different throws.
    rivals = [history for alike in by_outcome[1:] for history in alike]
    if rival := _first_rival(best, rivals, happenings, CLOSE * total):
        agreed = _shared(best.steps, rival.steps)
        asked, differing = _parting(best, rival, happenings)
        # A later throw with the same faces must not be scored in place of the one in question.
        agreed = agreed[: len(asked.before.steps)]
    if asked is None:
        return Reading(ranked, agreed, agreed)
    if asked.question in (Question.FACES, Question.COCKED):
        gaps, asked = asked.gaps, _with_dice_left_out(asked, differing, happenings)
        asked, differing = replace(asked, dice=asked.dice + gaps), differing | ids(gaps)
    doubted = differing | ids(die for die in asked.dice if not is_plain(die))
    doubted = doubted or ids(asked.dice if asked.landing.doubted else ())
    without = sum(each.chance for each in ranked if not each.has_a_throw_at(asked.span.start))
    may_be_no_throw = asked.landing.unproven or without > CLOSE / 2 * total
    return Reading(ranked, agreed, agreed, asked, doubted, may_be_no_throw)


def _first_rival(
    best: History, rivals: list[History], happenings: Sequence[Happening], enough: float
) -> History | None:
    """The riskiest of those that part from the best soonest, once they have `enough` risk together."""
    partings = [_first_with(_differing(best, each), happenings) for each in rivals]
    for latest in sorted(set(partings)):
        parted = [each for each, at in zip(rivals, partings, strict=True) if at <= latest]
        if sum(_risk(each, best) for each in parted) > enough:
            return max(parted, key=lambda each: _risk(each, best))
    return None


def _risk(rival: History, best: History) -> float:
    """Its chance, weighed by the harm of ignoring it."""
    if not (rival.attempt and rival.question is Question.WHOSE):
        return rival.chance
    same_throw = (each for each in best.attempts if rival.attempt.span.start in each.span)
    turn_goes_on = any(each.before.game.in_turn and not each.question for each in same_throw)
    return rival.chance * (ANOTHERS_THROW if turn_goes_on else 1)


def _shared(steps: tuple[Step, ...], others: tuple[Step, ...]) -> tuple[Step, ...]:
    """The first steps that both have. An inferred keep is left out if its throw is not shared."""
    pairs = takewhile(lambda pair: _move(pair[0]) == _move(pair[1]), zip(steps, others, strict=False))
    shared = tuple(step for step, _ in pairs)
    return shared[:-1] if len(shared) > 1 and shared[-1].entry and shared[-1].entry.inferred else shared


def _move(step: Step) -> object:
    return step.entry and step.entry.move


def _parting(
    best: History, rival: History, happenings: Sequence[Happening]
) -> tuple[Attempt, frozenset[int]]:
    """The first throw that the two read differently, and the ids of the dice that it turns on."""
    differing = _differing(best, rival)
    at = _first_with(differing, happenings)
    # Many unlikely faces may add up to the best outcome, but the likeliest faces are the ones to show.
    by_faces = sorted((best, rival), key=lambda history: -history.chance * history.share)
    attempts = [each for history in by_faces for each in history.attempts if at in each.span]
    attempt = attempts[0] if attempts else (best.attempts or rival.attempts)[-1]
    question = Question.COCKED if attempt.question is Question.COCKED else Question.FACES
    return replace(attempt, question=question), differing


def _differing(one: History, other: History) -> frozenset[int]:
    """The ids of the dice that the two read differently."""
    ours, theirs = (
        {(die.id, die.face) for each in history.attempts for die in each.dice} for history in (one, other)
    )
    return frozenset(die for die, _ in ours ^ theirs)


def _first_with(dice: frozenset[int], happenings: Sequence[Happening]) -> int:
    return next((at for at, each in enumerate(happenings) if dice & _ids_in(each)), len(happenings) - 1)


def _with_dice_left_out(
    attempt: Attempt, differing: frozenset[int], happenings: Sequence[Happening]
) -> Attempt:
    """Add whatever may be one more die of the throw, shown as "no die", so that a player can set it."""
    landings = (
        each for each in happenings[attempt.span.start : attempt.span.stop] if isinstance(each, Landing)
    )
    dice = {die.id: die for each in landings for account in each.all_accounts[::-1] for die in account.landed}
    left_out = [
        replace(die, face=NO_DIE, guesses=(NO_DIE, die.face, *die.guesses))
        for die in dice.values()
        if (die.id in differing or not die.sure) and not die.cocked and die.id not in ids(attempt.dice)
    ]
    return replace(attempt, dice=in_places((*attempt.dice, *left_out))) if left_out else attempt


def _ids_in(happening: Happening) -> frozenset[int]:
    """Of its dice, unless a player has vouched for them. To ask again would settle nothing."""
    accounts = happening.all_accounts if isinstance(happening, Landing) and not happening.confirmed else ()
    return ids(die for account in accounts for die in account.landed)
