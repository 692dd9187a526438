"""How much is written to the card, by everything on it and with the file system's own bookkeeping."""

import time

from hardware.checks.boot.evening import Evening

EVENING_MOVES = 500
IDLE_MINUTES = 10
MB = 1_000_000
# A cheap 16 GB card takes some thousands of gigabytes. These limits would use under 400 in ten years.
MOST_IN_AN_EVENING, MOST_IN_AN_IDLE_DAY = 150 * MB, 60 * MB


def test_an_evening_and_an_idle_day_write_little(pi):
    pi.power_on().await_tray()
    before = pi.bytes_written()
    Evening(3).play(pi, EVENING_MOVES)
    evening = pi.bytes_written() - before

    # A day cannot be waited for. So its timers are run at once, and the rest is scaled up from some minutes.
    before = pi.bytes_written()
    pi.run("systemctl list-timers --no-legend | grep -o '[^ ]*[.]service' | xargs systemctl start")
    # One that came due in those minutes would count as if it ran all day.
    pi.run("systemctl stop '*.timer'")
    time.sleep(60)
    timers = pi.bytes_written() - before
    before = pi.bytes_written()
    time.sleep(60 * IDLE_MINUTES)
    idle = (pi.bytes_written() - before) * 24 * 60 / IDLE_MINUTES

    print(f"\nAn evening of {EVENING_MOVES} moves writes {evening / MB:.0f} MB.")
    print(f"An idle day writes {idle / MB:.0f} MB, and the system's timers {timers / MB:.0f} MB more.")
    assert 0 < evening < MOST_IN_AN_EVENING and idle + timers < MOST_IN_AN_IDLE_DAY
