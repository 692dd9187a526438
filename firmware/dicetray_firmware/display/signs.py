"""Words for those at the table alone, such as the page's address and a pairing code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from dicetray_core.table.view import Prompt, View

CARD_SECONDS = 8.0


@dataclass(frozen=True)
class _Sign:
    prompts: list[Prompt]
    since: float
    until: float


class Signboard:
    """Any thread may show a sign. The next throw or press ends it; a question or message only hides it."""

    def __init__(self, clock: Callable[[], float], tell: Callable[[str], object] = lambda _: None) -> None:
        """`tell` gets each new sign's sentence."""
        self._clock, self._tell = clock, tell
        self._sign: _Sign | None = None

    def show(self, cards: Mapping[str, str], text: str, *, seconds: float) -> None:
        """`cards` has the words for the LEDs by their titles. If there are several, they take turns."""
        if self._sign is None or self._sign.prompts[0].text != text:
            self._tell(text)
        now = self._clock()
        self._sign = _Sign([Prompt(short, text, title) for title, short in cards.items()], now, now + seconds)

    def clear(self) -> None:
        self._sign = None

    def over(self, view: View, t: float) -> View:
        sign = self._sign
        if sign is None or t > sign.until or view.changed_at > sign.since:
            return view
        if view.question or (view.message and view.message_at > sign.since):
            return view
        turn = max(int((t - sign.since) / CARD_SECONDS), 0) if sign.prompts[1:] else 0
        prompt = sign.prompts[turn % len(sign.prompts)]
        return replace(view, prompt=prompt, message="", changed_at=sign.since + turn * CARD_SECONDS)
