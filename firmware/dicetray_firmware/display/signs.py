"""Words for those at the table alone, such as the page's address and a pairing code."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dicetray_core.table.view import Prompt, View


@dataclass(frozen=True)
class _Sign:
    prompt: Prompt
    since: float
    until: float


class Signboard:
    """Any thread may show a sign. A question hides it, and so does the next throw, press or message."""

    def __init__(self, clock: Callable[[], float], tell: Callable[[str], object] = lambda _: None) -> None:
        """`tell` gets each new sign's sentence."""
        self._clock, self._tell = clock, tell
        self._sign: _Sign | None = None

    def show(self, title: str, short: str, text: str, *, seconds: float) -> None:
        if self._sign is None or self._sign.prompt.text != text:
            self._tell(text)
        now = self._clock()
        self._sign = _Sign(Prompt(short, text, title), now, now + seconds)

    def clear(self) -> None:
        self._sign = None

    def over(self, view: View, t: float) -> View:
        sign = self._sign
        if (
            sign is None
            or view.question
            or t > sign.until
            or max(view.changed_at, view.message_at) > sign.since
        ):
            return view
        return replace(view, prompt=sign.prompt, message="", changed_at=sign.since)
