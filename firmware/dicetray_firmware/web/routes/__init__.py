"""One module a subject, each with a table of `routes`."""

from dicetray_firmware.web.routes import games, page, pairing, photos, play, streams

ROUTES = tuple(module.routes for module in (page, play, games, streams, photos, pairing))
