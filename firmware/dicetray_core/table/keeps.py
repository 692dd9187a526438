"""Which dice were kept before a throw, by the marks on the display and by what the dice show."""

from dicetray_core.table.counts import fits
from dicetray_core.table.hand import Hand, faces_of, ids, places_showing
from dicetray_core.table.happenings import Landing
from dicetray_scorer import Game
from dicetray_scorer.moves import Faces
from dicetray_vision.dice import Die


def keeps_before(
    count: int, lying: frozenset[int], landing: Landing, hand: Hand, game: Game, *, was_parted: bool
) -> list[Faces]:
    """Every keep that may have come before the throw; none if it disagrees with a player's marks."""
    left, marks = tuple(sorted(hand.open_faces(lying))), landing.marks
    keeps = game.keeps(count, left)
    if marks is not None and fits(marks, count, game):
        contradicted = left and keeps == [left] != [tuple(sorted(marks))]
        return [] if contradicted and not landing.claimed else [marks]
    if marks is not None and count != game.dice.count:
        return []
    if was_parted and not lying & ids(hand.thrown):  # Either lot may have been kept, in place of held dice.
        return keeps
    # Held dice stay marked, and count as kept for as long as nobody is seen to take them up.
    in_view = lying if landing.is_whole and not lying else ids(hand.lying)
    held = hand.open_faces(lying | (ids(hand.aside) - in_view))
    return [held] if len(keeps) > 1 and fits(held, count, game) else keeps


def keep_shown_by(count: int, lying: frozenset[int], hand: Hand) -> Faces | None:
    """The keep that was really made, if the dice show that it is not the one confirmed with KEEP."""
    game, left = hand.game, tuple(sorted(hand.open_faces(lying)))
    if count == game.dice.count:
        real = next(iter(game.keeps(count)), None)
    else:
        all_there = len(lying & ids(hand.dice)) + count == game.dice.count
        real = left if all_there and game.keeps(count, left) == [left] else None
    return None if real is None or sorted(real) == sorted(hand.kept or ()) else real


def without_the_kept(photo: tuple[Die, ...], marks: Faces | None, hand: Hand) -> tuple[Die, ...]:
    """Take the kept dice out of a photo of all the dice. An unsure die is the last to be taken for one."""
    chosen = next(each for each in (hand.kept, marks, hand.game.preselected) if each is not None)
    kept = (chosen if hand.open else ()) + faces_of(hand.fixed)
    places = places_showing(
        kept, faces_of(photo), sorted(range(len(photo)), key=lambda at: not photo[at].sure)
    )
    is_found = len(photo) == hand.game.dice.count > len(places) == len(kept)
    return tuple(die for at, die in enumerate(photo) if not (is_found and at in places))


def dice_aside(faces: Faces, lying: frozenset[int], before: Hand | None) -> tuple[Die, ...]:
    """The dice behind these kept faces. For each, take the die that was most surely not thrown again."""
    if before is None:
        return ()
    left = sorted(
        before.dice, key=lambda die: (die not in before.fixed, die.id not in lying, die in before.thrown)
    )
    return tuple(left.pop(faces_of(left).index(face)) for face in faces)
