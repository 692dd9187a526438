"""The commands that need this host's devices or its server. Importing them enters them in the table.

Those that are coroutines run on the server's thread, and the others on the loop's.
"""

from dicetray_core import commands  # noqa: F401
from dicetray_firmware.web.commands import (  # noqa: F401
    cameras,
    checkup,
    frames,
    pairing,
    reports,
    settings,
    streams,
    system,
)
