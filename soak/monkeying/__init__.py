"""The parts of `soak.monkey`."""
