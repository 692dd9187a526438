"""The running tray: the loop that owns the table, and what feeds it and shows it."""
