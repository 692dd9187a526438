"""From a camera's frames to events for the table. The host supplies the frames."""
