"""Reading a turn: from its start and all that has happened since, to its likely legal histories.

The best is played as far as its close rivals agree with it. Where they part, the players are asked.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from dicetray_core.table.hand import ids, in_places
from dicetray_core.table.happenings import Happening, Landing, is_plain
from dicetray_core.table.histories import Attempt, History, Question, Step
from dicetray_vision.dice import NO_DIE

CLOSE = 0.05
"""The tray asks when rivals with another outcome hold more than this share of the chances."""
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
    raised_at: int = 0
    """The happening since which the tray has been asking."""

    @property
    def best(self) -> History:
        return self.histories[0]


def read_turn(start: Step, happenings: Sequence[Happening]) -> Reading:
    histories = [History((start,))]
    reading = Reading(histories, (start,), (start,))
    for at, happening in enumerate(happenings):
        is_asking = reading.asked and reading.asked.question is not Question.COUNT
        if (is_asking and at > reading.raised_at + FURTHEST_LOOK) or all(
            each.waits_from is not None for each in histories
        ):
            break
        histories = _after(histories, happening, at)
        now = _judged(_merged(histories, _outcome), happenings)
        if now.asked:
            is_revised = len(_shared(now.agreed, reading.standing)) == len(now.agreed)
            is_new = not (reading.asked and reading.asked.span.start >= now.asked.span.start)
            now = replace(
                now,
                standing=reading.standing if is_revised else now.agreed,
                raised_at=at if is_new else reading.raised_at,
            )
        else:
            # Drop rivals that wait: they meet no more evidence, so would gain whenever the best lost.
            histories = [each for each in histories if each.waits_from in (None, now.best.waits_from)]
        reading = now
    return reading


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
    ranked = sorted(histories, key=lambda history: -history.chance)
    if len(ranked) == 1:
        return ranked
    groups: dict[Hashable, list[History]] = {}
    for history in ranked:
        groups.setdefault(key(history), []).append(history)
    merged = (replace(alike[0], chance=sum(each.chance for each in alike)) for alike in groups.values())
    return sorted(merged, key=lambda history: -history.chance)


def _judged(ranked: list[History], happenings: Sequence[Happening]) -> Reading:
    best, *rivals = ranked
    agreed, asked, differing = best.steps, best.attempt if best.question else None, frozenset[int]()
    if sum(each.chance for each in rivals) > CLOSE * sum(each.chance for each in ranked):
        agreed = _shared(best.steps, rivals[0].steps)
        asked, differing = _parting(best, rivals[0], happenings)
    if asked is None:
        return Reading(ranked, agreed, agreed)
    if asked.question in (Question.FACES, Question.COCKED):
        asked = _with_dice_left_out(asked, differing, happenings)
    doubted = differing | ids(die for die in asked.dice if not is_plain(die))
    doubted = doubted or ids(asked.dice if asked.landing.doubted else ())
    return Reading(ranked, agreed, agreed, asked, doubted)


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
    ours, theirs = (
        {(die.id, die.face) for each in one.attempts for die in each.dice} for one in (best, rival)
    )
    differing = frozenset(die for die, _ in ours ^ theirs)
    at = next((at for at, each in enumerate(happenings) if differing & _ids_in(each)), len(happenings) - 1)
    attempts = [each for history in (best, rival) for each in history.attempts if at in each.span]
    attempt = attempts[0] if attempts else (best.attempts or rival.attempts)[-1]
    question = Question.COCKED if attempt.question is Question.COCKED else Question.FACES
    return replace(attempt, question=question), differing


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
    accounts = happening.all_accounts if isinstance(happening, Landing) else ()
    return ids(die for account in accounts for die in account.landed)
