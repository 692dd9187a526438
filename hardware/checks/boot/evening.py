"""Games of Pig, played over HTTP, and a note of every move that the tray acknowledged."""

import json
import random
import shlex
import time

from dicetray_scorer import new_game

RULES = {"target": "30", "roll_off": "false"}
PLAYERS = ["Ann", "Bo"]


class Evening:
    def __init__(self, seed):
        self._luck = random.Random(seed)
        self.games = []
        """The acknowledged moves of each game."""
        self._unanswered = None

    @property
    def moves(self):
        return sum(map(len, self.games))

    def play(self, pi, count):
        for _ in range(count):
            pi.ask(*self._next())
            self._take_as_played()

    def cut_power_in_a_move(self, pi, seconds):
        """Gives whether the tray had answered by then."""
        path, body = self._next()
        data = shlex.quote(json.dumps(body))
        pi.start(f"curl -s -o /dev/null -w '<%{{http_code}}>' 127.0.0.1:8080{path} -d {data}")
        pi.await_output("<200>", seconds)
        if answered := "<200>" in pi.cut_power():
            self._take_as_played()
        return answered

    def seconds_for_a_move(self, pi):
        began = time.monotonic()
        self.play(pi, 3)
        return (time.monotonic() - began) / 3

    def check(self, pi, last=2):
        """The one request that had no answer may have been carried out or not."""
        listed = pi.ask("/api/history")
        ids = [each["id"] for each in listed["games"]][:last][::-1]
        stored = [moves_of(pi.request(f"/api/history/{each}.txt")[1]) for each in ids]
        if self._unanswered and stored[-1:] == [[*self.games[-1], self._unanswered]]:
            self._take_as_played()
        begun = [moves for moves in self.games if moves]
        assert (listed["count"], stored) == (len(begun), begun[-min(last, 20) :])
        state = pi.ask("/api/state")
        assert not {"store"} & state["troubles"].keys()
        if self.games[-1] and not self._game().over:
            assert state["scores"] == self._game().scores, "the game on the table has been resumed"
        else:
            self.games = begun
        self._unanswered = None

    def _game(self):
        game = new_game("pig", PLAYERS, **RULES)
        for move in self.games[-1]:
            game = game.play(move)
        return game

    def _next(self):
        if not self.games or (game := self._game()).over:
            self._unanswered = ""
            return "/api/game", {"game": "pig", "players": PLAYERS, "settings": RULES}
        self._unanswered = "bank" if game.turn_points >= 10 else f"throw {self._luck.randint(1, 6)}"
        return "/api/move", {"move": self._unanswered}

    def _take_as_played(self):
        if self._unanswered:
            self.games[-1].append(self._unanswered)
        else:
            self.games.append([])
        self._unanswered = None


def moves_of(record):
    return [line for line in record.splitlines() if line.startswith(("throw", "bank"))]
