"""Keeps the tray within a phone's reach: on a network that it knows, or else on its own.

Debian's comitup does this too, but as a root service that takes orders from any local user, and with one
password in /etc, which every card from an image would share.
"""

import math
import queue
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import Any

from dicetray_core.errors import Refusal
from dicetray_firmware.system.network_manager import NetworkManager, network_manager
from dicetray_firmware.system.networks import Hotspot, Joining, Link, Network
from dicetray_messages import message_of, say
from dicetray_scorer.errors import quoted

LOOK_SECONDS = 5
PATIENCE_SECONDS = 30
"""For how long NetworkManager may look for a known network before the tray makes its own."""
ALONE_SECONDS = 300
"""A hotspot that no device has been on for so long closes for a moment, to look for a known network."""
ANSWER_SECONDS = 1.5
"""A change waits this long, so that its answer reaches the phone that it will cut off."""

Job = Callable[[NetworkManager], object]


@dataclass(frozen=True)
class Status:
    link: Link | None = None
    known: tuple[str, ...] = ()
    in_range: tuple[Network, ...] = ()
    """As of the last scan."""
    busy: bool = False
    failure: str = ""
    """Why the owner's last change failed. The phone that asked can be told only when it is back."""
    fault: str = ""
    """Why the tray is on no network, not even its own."""


class Wifi:
    """`run` needs a thread of its own. Any other may read `status` and ask for a change."""

    def __init__(
        self,
        hotspot: Hotspot,
        connect: Callable[[], AbstractContextManager[NetworkManager]] = network_manager,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.hotspot, self.status = hotspot, Status()
        self._connect, self._clock = connect, clock
        self._jobs: queue.Queue[Job] = queue.Queue(1)
        self._offline_since = self._alone_since = math.inf

    def run(self) -> None:
        job = None
        while True:
            self.step(job)
            job = None
            with suppress(queue.Empty):
                job = self._jobs.get(timeout=LOOK_SECONDS)
                time.sleep(ANSWER_SECONDS)

    def ask(self, job: Job) -> None:
        """Queue one of the four methods below. One may wait while another is under way."""
        if not (self.status.link and self.status.link.radio):
            raise Refusal(409, self.status.fault or say("this tray has no Wi-Fi, or it is switched off"))
        try:
            self._jobs.put_nowait(job)
        except queue.Full:
            raise Refusal(409, say("the Wi-Fi is busy: try again in a moment")) from None
        self._update(busy=True)

    def join(self, name: str, password: str, manager: NetworkManager) -> None:
        """After a failure, the tray goes back to where it was, since the phone that asked is there."""
        self._update(failure="")
        was_hotspot = manager.link().hotspot
        self._scan(manager)
        network = next((each for each in self.status.in_range if each.name == name), Network(name))
        outcome = manager.join(network, password)
        if outcome is not Joining.JOINED:
            self._update(failure=_why_not(network, outcome))
            if was_hotspot or not self._rejoin(manager):
                self._start_hotspot(manager)

    def forget(self, name: str, manager: NetworkManager) -> None:
        self._update(failure="")
        manager.forget(name)

    def search(self, manager: NetworkManager) -> None:
        was_hotspot = manager.link().hotspot
        self._scan(manager)
        if was_hotspot:
            self._start_hotspot(manager)

    def use_hotspot(self, manager: NetworkManager) -> None:
        """This is the way in when a network keeps its devices from reaching each other."""
        self._update(failure="")
        if not manager.link().hotspot:
            self._scan(manager)
            self._start_hotspot(manager)

    def step(self, job: Job | None = None) -> None:
        try:
            with self._connect() as manager:
                if job:
                    self._update(busy=True)
                    job(manager)
                self._look(manager)
                if self._is_time_to_move(manager):
                    self._update(busy=True)
                    self._find_a_network(manager)
                    self._look(manager)
        except Exception as error:  # A radio can vanish in mid-step, and the next step must still come.
            self._update(fault=message_of(error), failure=message_of(error) if job else self.status.failure)
        self._update(busy=self._jobs.full())

    def _update(self, **changes: Any) -> None:
        self.status = replace(self.status, **changes)

    def _look(self, manager: NetworkManager) -> None:
        link = manager.link()
        self._update(link=link, known=tuple(manager.known()), fault=self.status.fault if link.is_lost else "")

    def _is_time_to_move(self, manager: NetworkManager) -> bool:
        link, known, now = self.status.link, self.status.known, self._clock()
        assert link
        is_spare = link.hotspot and (link.cable or bool(known)) and not manager.has_guests()
        self._offline_since = min(self._offline_since, now) if link.is_lost else math.inf
        self._alone_since = min(self._alone_since, now) if is_spare else math.inf
        patience = PATIENCE_SECONDS if known else 0
        return now - self._offline_since >= patience or now - self._alone_since >= ALONE_SECONDS

    def _find_a_network(self, manager: NetworkManager) -> None:
        self._scan(manager)
        if not (self._rejoin(manager) or manager.link().cable):
            self._start_hotspot(manager)

    def _rejoin(self, manager: NetworkManager) -> bool:
        """Left to itself, NetworkManager would spend a minute on a hidden network that is far away."""
        return any(each.name in self.status.known for each in self.status.in_range) and manager.rejoin()

    def _scan(self, manager: NetworkManager) -> None:
        manager.stop_hotspot()
        found = tuple(each for each in manager.scan() if each.name != self.hotspot.name)
        self._update(in_range=found)

    def _start_hotspot(self, manager: NetworkManager) -> None:
        self._offline_since = self._alone_since = math.inf
        manager.start_hotspot(self.hotspot)


def _why_not(network: Network, outcome: Joining) -> str:
    name = quoted(network.name)
    if outcome is Joining.NO_ADDRESS:
        return say("{name} let the tray in, but gave it no address: restart its router", name=name)
    if not network.strength:
        # A hidden network is never seen, so a wrong password looks the same as a wrong name.
        return say(
            "{name} could not be joined: check its name and password, and that it is in range", name=name
        )
    return say("{name} did not let the tray in: check the password", name=name)
