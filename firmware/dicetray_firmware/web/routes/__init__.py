"""One module a subject, each with a table of `routes`."""

from dicetray_firmware.web.routes import (
    cameras,
    checkup,
    frames,
    games,
    history,
    page,
    pairing,
    photos,
    play,
    reports,
    settings,
    streams,
    taught,
)

_PLAYING = (page, play, games, history, streams, photos, frames)
_SETTING_UP = (pairing, cameras, settings, checkup, taught, reports)
ROUTES = tuple(route for module in (*_PLAYING, *_SETTING_UP) for route in module.routes)
