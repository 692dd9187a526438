"""What follows the game on every host. The host gives their slow work a place to run."""
