"""A simulated table: physics, a hand, a moody camera, and players with bad habits."""
