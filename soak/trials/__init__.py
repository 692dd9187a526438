"""A real tray, its disk and its devices, each with ways to fail."""
