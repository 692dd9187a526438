"""Telling the players that the game which has left the table was not finished."""

from dicetray_core.games.journal import Journal
from dicetray_scorer.errors import listed


def unfinished(journal: Journal | None) -> str:
    """Names the game, if it was begun and has an end still to come. Otherwise empty."""
    if not journal or not journal.played or journal.game.over or journal.game.endless:
        return ""
    return f"{journal.game.title} with {listed(journal.game.scores)} is unfinished"


def way_back(journal: Journal | None) -> str:
    news = unfinished(journal)
    return news and f"{news}: Last game, or the history, brings it back"
