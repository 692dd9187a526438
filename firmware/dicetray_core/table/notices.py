"""What the table has told the players, for as long as it stays on show."""

import math

from dicetray_core.table.events import Notice

MESSAGE_SECONDS = 15.0


class NoticeBoard:
    def __init__(self) -> None:
        self.message = ""
        self.message_at = -math.inf
        self.played_at = -math.inf
        """When the last throw, bank or pass was made, if nothing has been undone or begun since."""

    def post(self, notice: Notice, t: float) -> None:
        if notice.event in ("throw", "correction", "bank", "score", "shut", "choose", "pass"):
            self.played_at = t
        elif notice.event in ("undo", "redo", "start", "join", "leave", "rename", "order", "change"):
            self.played_at = -math.inf
        if "text" in notice.details and notice.event != "ignored":
            self.message, self.message_at = notice.text, t

    def clear(self) -> None:
        self.message = ""

    def age(self, t: float) -> None:
        if t - self.message_at > MESSAGE_SECONDS:
            self.message = ""
