"""The parts of the monkey, which does everything at random to a whole tray."""
