"""The coach's part of the state."""

from dicetray_core.coach.coaching import Coaching
from dicetray_core.table import View


def coach_of(view: View) -> dict[str, object] | None:
    coaching = view.coaching
    if coaching is None:
        return None
    return {
        "hint": coaching.hint if view.hint else "",
        "places": sorted(place + 1 for place in view.hinted),
        "chances": _chances(coaching),
        "review": coaching.review,
        "note": coaching.note,
    }


def _chances(coaching: Coaching) -> dict[str, object] | None:
    """Each seat with its percentages, at the start of each turn since it joined, and now."""
    if not coaching.chances:
        return None
    shares = [
        (
            seat,
            [round(100 * turn.shares[seat], 1) if seat in turn.shares else None for turn in coaching.chances],
        )
        for seat in coaching.game.scores
    ]
    return {"exact": all(turn.exact for turn in coaching.chances), "shares": shares}
