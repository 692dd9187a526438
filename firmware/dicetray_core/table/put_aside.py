"""Telling the players that the game which has left the table was not finished."""

from dicetray_core.games.journal import Journal
from dicetray_messages import say
from dicetray_scorer.errors import listed


def unfinished(journal: Journal | None) -> str:
    """Names the game, if it was begun and has an end still to come. Otherwise empty."""
    if not journal or not journal.played or journal.game.over or journal.game.endless:
        return ""
    return say(
        "{game} with {players} is unfinished", game=journal.game.title, players=listed(journal.game.scores)
    )


def way_back(journal: Journal | None) -> str:
    news = unfinished(journal)
    # Translators: {news} says that a game is unfinished. "Last game" is an item of the menu.
    return news and say("{news}: Last game, or the history, brings it back", news=news)
